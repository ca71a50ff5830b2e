"""The prompt files: ours in each language, or the operator's own in their place."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from string import Template
from typing import NamedTuple

from matchme import languages
from matchme.decks import Catalog
from matchme.game.cards import Deck
from matchme.game.errors import UnknownDeck
from matchme_prompts.errors import Misconfigured, NoAnswer
from matchme_prompts.practice import Practice

SHIPPED = Path(__file__).with_name("templates")
"""The English prompts. Those of another language are in `prompts/` in its folder."""

_EVERYWHERE = {"noun", "cards", "language"}
_MAY_USE = {
    "card": set(),
    "spread": set(),
    "word": {"word", "topic", "hand", "examples"},
    "choose": set(),
    "options": {"options", "hand"},
    "clue": set(),
    "topic": {"topic", "hand", "said", "count"},
}
_MAY_BE_EMPTY = {"topic", "examples", "said", "count", "language"}
# Servers read <|im_end|> or [INST] in a message as the end of that message.
_CHAT_MARKUP = re.compile(r"<(?=[^\s\"])|\[(?=[^\s\"])")


class _File(NamedTuple):
    path: Path
    sha256: str
    content: Template | Practice


_Folder = dict[str, _File]
"""By name, without `.txt`."""


def quoted(text: str) -> str:
    """A player's text as one JSON string, which it cannot break out of."""
    string = json.dumps(text, ensure_ascii=False)
    return _CHAT_MARKUP.sub(lambda match: f"\\u{ord(match[0]):04x}", string)


class Templates:
    def __init__(self, own: Path | None = None) -> None:
        """Reads every file at once, and raises `Misconfigured` for a faulty one."""
        self._english = _read_folder(SHIPPED)
        self._translated = {
            folder.parent.name: _read_folder(folder)
            for folder in languages.FOLDER.glob("*/prompts")
        }
        self._own = _read_folder(own) if own else {}
        self._own_translated = {
            folder.name: _read_folder(folder)
            for language in languages.shipped_languages()
            if own and (folder := own / language).is_dir()
        }
        if own and not (self._own or any(self._own_translated.values())):
            raise Misconfigured(f"{own} holds no .txt file. Start from a copy of {SHIPPED}.")
        self._used: dict[str, str] = {}

    @property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each own file, and of each of ours that has gone into a question."""
        own = {"": self._own} | {f"{k}/": files for k, files in self._own_translated.items()}
        return dict(sorted(self._used.items())) | {
            f"{prefix}{file.path.name}": file.sha256
            for prefix, files in own.items()
            for file in files.values()
        }

    def fill(self, name: str, deck: Deck, values: Mapping[str, str]) -> str:
        """A line is left out when one of its values is empty."""
        file = self._find(name, deck)
        assert file and isinstance(file.content, Template)
        lines = map(Template, file.content.template.splitlines())
        return "\n".join(
            line.substitute(values)
            for line in lines
            if all(map(values.get, line.get_identifiers()))
        ).strip()

    def practice(self, deck: Deck) -> Practice:
        """Raises `NoAnswer` if it does not fit an own deck, which was unknown when it was read."""
        if (file := self._find("practice", deck)) is None:
            return Practice()
        assert isinstance(file.content, Practice)
        try:
            file.content.check(deck)
        except ValueError as error:
            detail = f"{file.path}: {error}."
            raise NoAnswer("The model's prompts do not fit this deck.", detail) from None
        return file.content

    def _find(self, name: str, deck: Deck) -> _File | None:
        language = deck.language.id
        is_english = language == languages.DEFAULT_LANGUAGE
        # An unchanged copy of an English file must not displace its translation.
        changed = {
            stem: file
            for stem, file in self._own.items()
            if stem not in self._english or file.sha256 != self._english[stem].sha256
        }
        folders = [
            (self._own_translated.get(language, {}), None),
            (changed, None),
            (self._translated.get(language, {}), f"shipped/{language}"),
            # English worked turns would teach the model to give English clues.
            (self._english if is_english or name != "practice" else {}, "shipped"),
        ]
        for folder, shipped in folders:
            if file := folder.get(f"{deck.id}-{name}") or folder.get(name):
                if shipped:
                    self._used[f"{shipped}/{file.path.name}"] = file.sha256
                return file
        return None


def _read_folder(folder: Path) -> _Folder:
    return {path.stem: _read(path) for path in sorted(folder.glob("*.txt"))}


def _read(path: Path) -> _File:
    deck_id, _, name = path.stem.rpartition("-")
    with _faults_of(path):
        written = path.read_bytes()
        text, deck = written.decode("utf-8-sig"), _shipped_deck(deck_id, name)
        if "\0" in text:
            raise UnicodeError
        content = Practice(text) if name == "practice" else _template(name, text)
        if deck and isinstance(content, Practice):
            content.check(deck)
    return _File(path, hashlib.sha256(written).hexdigest(), content)


@contextmanager
def _faults_of(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise Misconfigured(f"{path}: save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise Misconfigured(f"{path}: {error}.") from None


def _shipped_deck(deck_id: str, name: str) -> Deck | None:
    """None for a file that is for every deck, or for an own one."""
    if not deck_id:
        if name == "practice":
            raise ValueError("no deck would use it. Name it as color-practice.txt is")
        return None
    with suppress(UnknownDeck):
        deck = Catalog().deck(deck_id)
        if deck.id != deck_id:
            raise ValueError(f"no deck would use it. Name it {deck.id}-{name}.txt")
        return deck
    return None


def _template(name: str, text: str) -> Template:
    template = Template(text)
    if name not in _MAY_USE:
        raise ValueError(f"no prompt has this name. They are {', '.join(_MAY_USE)} and practice")
    if not text.strip():
        raise ValueError("it is empty")
    if not template.is_valid():
        raise ValueError("write a dollar sign as $$")
    used, allowed = set(template.get_identifiers()), _MAY_USE[name] | _EVERYWHERE
    if unknown := used - allowed:
        raise ValueError(f"${min(unknown)} is unknown here. Use ${', $'.join(sorted(allowed))}")
    if name in allowed:
        lines = (set(Template(line).get_identifiers()) for line in text.splitlines())
        if not any(name in line and not line & (_MAY_BE_EMPTY - {name}) for line in lines):
            raise ValueError(f"it must use ${name}, on a line with no value that can be empty")
    return template
