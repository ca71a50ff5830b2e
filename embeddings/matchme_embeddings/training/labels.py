"""The labels' text files: `word: card share, card share`, some under a `[Topic]` line."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from matchme.game.language import Language
from matchme.languages import DEFAULT_LANGUAGE
from matchme_embeddings.lexicon.index import language_of

LABELS = Path(__file__).parents[1] / "labels"
INDIRECT = "indirect"
"""The folder of clues that take a step of thought. They are filed by theme."""

_ENTRY = re.compile(r"(?P<word>\S.{0,79}): (?P<shares>\w+ \d+(?:, \w+ \d+)*)")
_BETWEEN_SPELLINGS = re.compile(r"(?<=[^|])\|(?=[^|])")


class LabelError(ValueError):
    """One line for each fault, with its file and line."""


@dataclass(frozen=True, slots=True)
class Entry:
    language: str
    spellings: tuple[str, ...]
    """The usual one first."""
    topic: str
    """Empty for the word's general sense."""
    shares: tuple[tuple[str, int], ...]
    """Of 100 people, how many are expected to play each card."""
    theme: str = ""
    """For an indirect clue, its kind."""

    @property
    def word(self) -> str:
        return self.spellings[0]

    def probabilities(self, cards: Sequence[str]) -> list[float]:
        shares = dict(self.shares)
        return [shares.get(card, 0) / 100 for card in cards]

    def __str__(self) -> str:
        return f"{'|'.join(self.spellings)}: {', '.join(f'{c} {n}' for c, n in self.shares)}"


@dataclass(frozen=True, slots=True)
class Category:
    """Things of one kind, for every deck. Its members need no labels."""

    language: str
    names: tuple[str, ...]
    members: tuple[str, ...]
    """The best known first."""


def labelled_decks(folder: Path = LABELS) -> list[str]:
    return sorted(path.parent.name for path in folder.glob("*/lookalikes.txt"))


def read_lookalikes(deck: str, folder: Path = LABELS) -> list[Entry]:
    """For each card in the deck's order, what people play in its place."""
    lines = [line for _, _, line in read_lines(folder / deck / "lookalikes.txt")]
    return [parse_entry(line, [line.partition(":")[0] for line in lines]) for line in lines]


def read_entries(deck: str, folder: Path = LABELS) -> list[Entry]:
    """Every entry, in file order. A word may stand once in general and once under each topic."""
    cards = [card.word for card in read_lookalikes(deck, folder)]
    entries, faults = [], []
    places: dict[tuple[str, str, str], str] = {}
    present = (path.name for path in (folder / deck).iterdir() if path.is_dir())
    for language in map(language_of, sorted(present, key=lambda n: (n != DEFAULT_LANGUAGE, n))):
        for path in sorted((folder / deck / language.id).glob("*/*.txt")):
            theme = path.stem if path.parent.name == INDIRECT else ""
            for number, topic, line in read_lines(path):
                place = f"{path.relative_to(folder).as_posix()}:{number}"
                try:
                    entry = parse_entry(line, cards, language.id, topic, theme)
                except LabelError as fault:
                    faults.append(f"{place}: {fault}")
                    continue
                first = places.setdefault(identity(entry, language), place)
                if first != place:
                    faults.append(f"{place}: {entry.word!r} is a duplicate of {first}")
                entries.append(entry)
    if faults:
        raise LabelError("\n".join(faults))
    return entries


def identity(entry: Entry, language: Language) -> tuple[str, str, str]:
    return language.id, language.key(entry.topic), language.key(entry.word)


def read_categories(folder: Path = LABELS) -> list[Category]:
    """Lines of `name | other name: member; member`."""
    categories = []
    for path in sorted(folder.glob("categories/*/*.txt")):
        for number, _, line in read_lines(path):
            names, _, members = line.partition(": ")
            if not members:
                raise LabelError(f"{path}:{number}: expected `name | other name: member; member`")
            categories.append(Category(path.parent.name, _split(names, "|"), _split(members, ";")))
    return categories


def read_plain_words(folder: Path = LABELS) -> dict[str, dict[str, str]]:
    """Under a `[language]` line, `plain word: the words that come to it`."""
    plain: dict[str, dict[str, str]] = {}
    for _, language, line in read_lines(folder / "categories" / "plain-words.txt"):
        meaning, _, words = line.partition(":")
        plain.setdefault(language, {}).update(dict.fromkeys(words.split(), meaning))
    return plain


def hash_of(*sources: Sequence[Entry] | Sequence[Category]) -> str:
    """Tells whether a fit is that of these labels."""
    return hashlib.sha256(repr(sources).encode()).hexdigest()


def read_lines(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each line that holds an entry, after its number and its topic."""
    topic = ""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise LabelError(f"{path}: save it as UTF-8") from None
    for number, raw in enumerate(text.splitlines(), 1):
        line = " ".join(raw.split())
        if line.startswith("[") and line.endswith("]"):
            topic = line[1:-1]
        elif line and not line.startswith("# "):
            yield number, topic, line


def parse_entry(
    line: str, cards: Sequence[str], language: str = "", topic: str = "", theme: str = ""
) -> Entry:
    match = _ENTRY.fullmatch(line)
    if not match:
        raise LabelError("expected `word: card share, card share`")
    pairs = [part.split() for part in match["shares"].split(", ")]
    shares = {card: int(share) for card, share in pairs}
    if unknown := shares.keys() - cards:
        raise LabelError(f"no such card: {', '.join(sorted(unknown))}")
    if len(shares) < len(pairs):
        raise LabelError("a card is named twice")
    if sum(shares.values()) != 100:
        raise LabelError(f"the shares add up to {sum(shares.values())}, not 100")
    spellings = tuple(part.strip() for part in _BETWEEN_SPELLINGS.split(match["word"]))
    return Entry(language, spellings, topic, tuple(shares.items()), theme)


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(separator)))))
