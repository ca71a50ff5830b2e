"""A pick log in memory: a column of small numbers for each field, so that millions fit."""

import math
import re
from array import array
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from matchme.game.cards import Deck
from matchme.game.decks import DECKS, deck_named
from matchme.game.errors import Invalid
from matchme.game.text import clean_text, fold
from matchme.tables.picklog import HAND_SEPARATOR
from matchme_eval.errors import BadLog
from matchme_eval.hashes import sha256_of
from matchme_eval.logfile import LogFile

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

WIDTH = max(len(deck.cards) for deck in DECKS.values())
"""Arrays over cards are this wide for every deck; a smaller deck leaves the last places empty."""
_MAX_WEIGHT = 1e9


class Clue(NamedTuple):
    """What a teammate is told."""

    deck: str
    text: str
    topic: str | None


class Word(NamedTuple):
    """What counts equally in every measure: clues that differ only in case, accents or topic."""

    deck: str
    key: str


@dataclass(frozen=True)
class Column(Generic[T]):
    """Each distinct value once, and for each pick the place of its value."""

    values: Sequence[T]
    codes: Ints

    def __getitem__(self, rows: Mask | Ints) -> "Column[T]":
        return Column(self.values, self.codes[rows])

    def at(self, row: int) -> T:
        return self.values[int(self.codes[row])]

    def map(self, convert: Callable[[T], U]) -> "Column[U]":
        places: dict[U, int] = {}
        recoded = [places.setdefault(convert(value), len(places)) for value in self.values]
        return Column(list(places), np.array(recoded, np.int32)[self.codes])

    def test(self, holds: Callable[[T], object]) -> Mask:
        passed: Mask = np.array([bool(holds(value)) for value in self.values])[self.codes]
        return passed

    def present(self) -> list[T]:
        return [self.values[code] for code in np.flatnonzero(np.bincount(self.codes))]


@dataclass(frozen=True)
class Picks:
    line: Ints
    clue: Column[Clue]
    card: Ints
    """The card's place in its deck."""
    hand: Column[tuple[str, tuple[str, ...]]]
    """The deck, and the cards that the person could choose from."""
    weight: Floats
    player: Column[str]
    language: Column[str]
    level: Column[str]

    def __len__(self) -> int:
        return len(self.card)

    def where(self, rows: Mask | Ints) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[rows] for f in fields(self)})

    @cached_property
    def word(self) -> Column[Word]:
        return self.clue.map(lambda clue: Word(clue.deck, fold(clue.text)))

    @cached_property
    def deck(self) -> Column[str]:
        return self.clue.map(lambda clue: clue.deck)

    @cached_property
    def holds(self) -> Mask:
        """For each of `hand.values`, which cards it holds."""
        table = np.zeros((len(self.hand.values), WIDTH), bool)
        for row, (deck, hand) in zip(table, self.hand.values, strict=True):
            row[[DECKS[deck].card_ids.index(card) for card in hand]] = True
        return table

    @cached_property
    def word_weight(self) -> Floats:
        return sum_by(self.word.codes, self.weight, len(self.word.values))

    @cached_property
    def share_of_word(self) -> Floats:
        """Weights under which each word counts equally."""
        return self.weight / self.word_weight[self.word.codes]

    @cached_property
    def votes(self) -> Floats:
        """The weight on each card, for each word."""
        return self.tally(self.word.codes, len(self.word.values), self.weight)

    def tally(self, group: Ints, groups: int, weight: Floats) -> Floats:
        """The weight on each card, for each group of picks."""
        cells = group.astype(np.int64) * WIDTH + self.card
        return sum_by(cells, weight, groups * WIDTH).reshape(groups, WIDTH)


@dataclass(frozen=True)
class Log:
    name: str
    path: Path
    picks: Picks
    ignored_columns: tuple[str, ...]
    sha256: str


def sum_by(group: Ints, values: Floats, groups: int = 0) -> Floats:
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def group_by(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The first row with each distinct pair of codes, and for each row the number of its pair."""
    pairs = first.astype(np.int64) << 32 | second
    _, first_rows, groups = np.unique(pairs, return_index=True, return_inverse=True)
    return first_rows, groups


class _ColumnBuilder(dict[Any, int], Generic[T]):
    """Maps raw text to a code, parsing each distinct text once."""

    def __init__(self, parse: Callable[[Any], T]) -> None:
        self._parse = parse
        self._places: dict[T, int] = {}

    def __missing__(self, raw: Hashable) -> int:
        code = self[raw] = self._places.setdefault(self._parse(raw), len(self._places))
        return code

    def column(self, codes: Ints) -> Column[T]:
        return Column(list(self._places), codes)


def read_logs(paths: Sequence[Path]) -> list[Log]:
    """Each file once. A log is named by its file, or by its whole path where two would clash."""
    distinct = list({path.resolve(): path for path in paths}.values())
    stems = [path.stem for path in distinct]
    return [
        read_log(path, path.stem if stems.count(path.stem) == 1 else str(path)) for path in distinct
    ]


def read_log(path: Path, name: str) -> Log:
    """Raises `BadLog`, naming each bad row by file and line."""
    file = LogFile(path)
    clues, hands = _ColumnBuilder(_clue), _ColumnBuilder(_hand)
    players, languages = _ColumnBuilder(str.strip), _ColumnBuilder(_label)
    levels = _ColumnBuilder(_label)
    place_of, weight_of = cache(_place), cache(_weight)
    numbers, weights = array("i"), array("d")
    for line, (deck, word, pick, hand, weight, player, language, _, _, topic, level) in file:
        try:
            clue, (card, card_id) = clues[deck, word, topic], place_of(deck, pick)
            held = hands[deck, hand]
            if card_id not in _cards_in(deck, hand):
                raise BadLog(f"The pick, {card_id}, is not in the hand.")
            row = (line, clue, card, held, players[player], languages[language], levels[level])
            weights.append(weight_of(weight))
            numbers.extend(row)
        except Invalid as problem:
            file.fault(line, problem)
    _cards_in.cache_clear()
    if not weights:
        raise BadLog(f"{path} holds no picks.")
    column = np.frombuffer(numbers, np.int32).reshape(len(weights), -1).T.copy()
    picks = Picks(
        line=column[0],
        clue=clues.column(column[1]),
        card=column[2],
        hand=hands.column(column[3]),
        weight=np.array(weights),
        player=players.column(column[4]),
        language=languages.column(column[5]),
        level=levels.column(column[6]),
    )
    return Log(name, path, picks, tuple(sorted(file.ignored_columns)), sha256_of([path]))


@cache
def _deck(name: str) -> Deck:
    return deck_named(name)


def _clue(cells: tuple[str, str, str]) -> Clue:
    deck, word, topic = cells
    return Clue(
        _deck(deck).id, clean_text(word), clean_text(topic, "topic") if topic.strip() else None
    )


def _place(deck: str, pick: str) -> tuple[int, str]:
    if not pick.strip():
        raise BadLog("The pick is empty.")
    card = _deck(deck).card(pick).id
    return _deck(deck).card_ids.index(card), card


@cache
def _cards_in(deck: str, hand: str) -> tuple[str, ...]:
    names = [name for name in hand.split(HAND_SEPARATOR) if name.strip()]
    return _deck(deck).hand(names) or _deck(deck).card_ids


def _hand(cells: tuple[str, str]) -> tuple[str, tuple[str, ...]]:
    return _deck(cells[0]).id, _cards_in(*cells)


def _label(cell: str) -> str:
    # A data frame with a gap in a column of whole numbers writes them as 2.0.
    return clean_text(cell, "language or level").lower().removesuffix(".0") if cell.strip() else ""


def _weight(cell: str) -> float:
    text = cell.strip() or "1"
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise BadLog(
            f"The weight {text} could be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Write the one you mean."
        )
    try:
        weight = float(text.replace(",", "."))
    except ValueError:
        weight = math.nan
    if not 0 < weight <= _MAX_WEIGHT:
        raise BadLog(f"The weight {text[:20]!r} is not a number above 0 and up to a billion.")
    return weight
