"""The card that people would call a colour."""

import re
from collections.abc import Mapping
from functools import cache

import numpy as np
from coloraide import Color

_CODE = re.compile(r"(?:#|0x)?([0-9a-f]{6})|#([0-9a-f]{6})ff|#([0-9a-f]{3})")
_CHANNELS = re.compile(r"(?:rgb)?[(\[] *(\d{1,3}) *[, ] *(\d{1,3}) *[, ] *(\d{1,3}) *[)\]]")
_NEIGHBOURS = 7
_SAME_COLOR = 4.0
"""The distance in CIELAB below which a colour is taken for the card's own."""
_STEP = 5
"""Channels are rounded to this, so that a picker's million colours need few look-ups."""

Rgb = tuple[int, ...]


def parse_color(text: str) -> Rgb | None:
    """From "#f00", "FF0000", "(255, 0, 0)" or a CSS function such as "hsl(0, 100%, 50%)"."""
    text = text.strip().lower()
    if code := _CODE.fullmatch(text):
        return tuple(bytes.fromhex(code[1] or code[2] or "".join(2 * c for c in code[3])))
    if channels := _CHANNELS.fullmatch(text):
        rgb = tuple(map(int, channels.groups()))
        return rgb if max(rgb) <= 255 else None
    return css_color(text) if "(" in text else None


def css_color(text: str) -> Rgb | None:
    """None for one that is at all transparent, since it depends on what lay behind it."""
    found = Color.match(text, fullmatch=True)
    if not found or found.color.alpha() < 1:
        return None
    return tuple(round(255 * c) for c in found.color.convert("srgb").clip().coords(nans=False))


class Palette:
    def __init__(self, inks: Mapping[str, str], examples: Mapping[str, str]) -> None:
        """`inks` has each card's colour, and `examples` the card that people call a colour."""
        # The nearest ink is a poor guide, since navy is nearer to Purple's than to Blue's. But a
        # vote is fair only if every card has examples.
        self._votes = set(examples.values()) >= set(inks)
        anchors = [(ink, card) for card, ink in inks.items()]
        anchors += [pair for pair in examples.items() if self._votes and pair[1] in inks]
        self._ink_count, self._cards = len(inks), [card for _, card in anchors]
        self._points = np.array([_lab(Color(code)) for code, _ in anchors])
        self._nearest = cache(self._find)

    def card_for(self, rgb: Rgb) -> str:
        return self._nearest(tuple([round(channel / _STEP) * _STEP for channel in rgb]))

    def _find(self, rgb: Rgb) -> str:
        point = _lab(Color("srgb", [channel / 255 for channel in rgb]))
        distances = np.linalg.norm(self._points - point, axis=1)
        nearest_ink = int(distances[: self._ink_count].argmin())
        if not self._votes or distances[nearest_ink] < _SAME_COLOR:
            return self._cards[nearest_ink]
        votes: dict[str, float] = {}
        for at in distances.argsort()[:_NEIGHBOURS].tolist():
            votes[self._cards[at]] = votes.get(self._cards[at], 0) + 1 / (1 + distances[at]) ** 2
        return max(votes, key=votes.__getitem__)


def _lab(color: Color) -> list[float]:
    return list(color.convert("lab-d65").coords())
