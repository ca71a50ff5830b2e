"""A card's picture, as an SVG that is safe to serve and to embed."""

import re
from html import escape
from pathlib import Path
from xml.etree import ElementTree

from matchme.game.errors import InvalidDeck

_SVG = "http://www.w3.org/2000/svg"
_PAPER = "#fffaf0"
_MAX_CHARACTERS = 200_000
# Each of these can run a script, or turn a link into one.
_ACTIVE = {"script", "foreignobject", "handler", "listener", "a", "set", "animate", "iframe"}
_INERT_LINK = re.compile(r"#|data:image/(png|jpeg|gif|webp);")

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def plain_picture(color: str, name: str, looks: str) -> str:
    return _square(f'<rect width="100" height="100" fill="{color}"/>', name, looks)


def emoji_picture(emoji: str, name: str, looks: str) -> str:
    drawing = (
        f'<rect width="100" height="100" fill="{_PAPER}"/>'
        f'<text x="50" y="72" font-size="62" text-anchor="middle">{escape(emoji)}</text>'
    )
    return _square(drawing, name, looks)


def drawn_picture(path: Path, svg: str, name: str, looks: str) -> str:
    """The drawing with its title. Raises `InvalidDeck` if it could do more than be looked at."""
    if len(svg) > _MAX_CHARACTERS:
        raise InvalidDeck(f"{path}: keep a picture under {_MAX_CHARACTERS // 1000} KB.")
    try:
        root = ElementTree.fromstring(svg)
    except ElementTree.ParseError as error:
        raise InvalidDeck(f"{path} is not an SVG: {error}.") from None
    if root.tag != f"{{{_SVG}}}svg":
        raise InvalidDeck(f'{path} must begin with <svg xmlns="{_SVG}">.')
    for element in root.iter():
        if active := _active_part(element):
            raise InvalidDeck(f"{path}: a picture may hold no script or link. Take out {active}.")
    root.set("role", "img")
    for tag, text in (("desc", looks), ("title", name)):
        label = ElementTree.Element(f"{{{_SVG}}}{tag}")
        label.text = text
        root.insert(0, label)
    return ElementTree.tostring(root, "unicode")


def _active_part(element: ElementTree.Element) -> str | None:
    tag = element.tag.rpartition("}")[2]
    if tag.lower() in _ACTIVE or "xhtml" in element.tag:
        return f"<{tag}>"
    for attribute, value in element.items():
        name = attribute.rpartition("}")[2].lower()
        if name.startswith("on") or (name == "href" and not _INERT_LINK.match(value)):
            return name
    return None


def _square(drawing: str, name: str, looks: str) -> str:
    return (
        f'<svg xmlns="{_SVG}" viewBox="0 0 100 100" role="img">'
        f"<title>{escape(name)}</title><desc>{escape(looks)}</desc>{drawing}</svg>"
    )
