"""The lexicon's text files: `word: card share, card share`, some under a `[Topic]` line."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from matchme_embeddings.spelling import key_of

LEXICON = Path(__file__).with_name("lexicon")
_ENTRY = re.compile(r"(?P<word>\S.{0,59}): (?P<shares>\w+ \d+(?:, \w+ \d+)*)")


class LexiconError(ValueError):
    """One line for each fault, with its file and line."""


@dataclass(frozen=True, slots=True)
class Entry:
    word: str
    topic: str
    """Empty for the word's general sense."""
    spread: tuple[float, ...]
    """The share of people expected to play each card."""


def read_cards(deck: str, folder: Path = LEXICON) -> tuple[str, ...]:
    return tuple(line.partition(":")[0] for _, _, line in _lines([folder / f"{deck}.cards"]))


def read_lookalikes(deck: str, folder: Path = LEXICON) -> list[Entry]:
    """For each card, what people play in its place."""
    cards = read_cards(deck, folder)
    return [_parse(line, "", cards) for _, _, line in _lines([folder / f"{deck}.cards"])]


def read_entries(deck: str, folder: Path = LEXICON) -> list[Entry]:
    """Every entry, in file order. A word may stand once in general and once under each topic."""
    cards = read_cards(deck, folder)
    entries, faults = [], []
    places: dict[tuple[str, str], str] = {}
    for place, topic, line in _lines(sorted((folder / deck).glob("*.txt"))):
        try:
            entry = _parse(line, topic, cards)
        except LexiconError as fault:
            faults.append(f"{place}: {fault}")
            continue
        first = places.setdefault((key_of(topic), key_of(entry.word)), place)
        if first != place:
            faults.append(f"{place}: {entry.word!r} is a duplicate of {first}")
        entries.append(entry)
    if faults:
        raise LexiconError("\n".join(faults))
    return entries


def hash_of(deck: str, entries: Sequence[Entry]) -> str:
    """Tells whether a fitted lexicon is that of these entries."""
    return hashlib.sha256(repr([*read_lookalikes(deck), *entries]).encode()).hexdigest()


def _lines(paths: Sequence[Path]) -> Iterator[tuple[str, str, str]]:
    for path in paths:
        topic = ""
        try:
            text = path.read_text("utf-8-sig")
        except UnicodeError:
            raise LexiconError(f"{path}: save it as UTF-8") from None
        for number, raw in enumerate(text.splitlines(), 1):
            line = " ".join(raw.split())
            if line.startswith("[") and line.endswith("]"):
                topic = line[1:-1]
            elif line and not line.startswith("# "):
                yield f"{path.parent.name}/{path.name}:{number}", topic, line


def _parse(line: str, topic: str, cards: Sequence[str]) -> Entry:
    match = _ENTRY.fullmatch(line)
    if not match:
        raise LexiconError("expected `word: card share, card share`")
    pairs = [part.split() for part in match["shares"].split(", ")]
    shares = {card: int(share) for card, share in pairs}
    if unknown := shares.keys() - cards:
        raise LexiconError(f"no such card: {', '.join(sorted(unknown))}")
    if len(shares) < len(pairs):
        raise LexiconError("a card is named twice")
    if sum(shares.values()) != 100:
        raise LexiconError(f"the shares add up to {sum(shares.values())}, not 100")
    return Entry(match["word"], topic, tuple(shares.get(card, 0) / 100 for card in cards))
