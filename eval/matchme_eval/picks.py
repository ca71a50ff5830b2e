"""A pick log in memory: a column of small numbers for each field, so that millions fit."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from matchme.decks import Catalog, load_deck
from matchme.game.text import fold

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

WIDTH = max(len(deck.cards) for deck in Catalog().decks())
"""Arrays over cards are this wide for every deck; a smaller deck leaves the last places empty."""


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
        return [self.values[code] for code in np.flatnonzero(np.bincount(self.codes)).tolist()]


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
            row[[load_deck(deck).card_ids.index(card) for card in hand]] = True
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
    warnings: list[str]
    sha256: str


def sum_by(group: Ints, values: Floats, groups: int = 0) -> Floats:
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def group_by(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The first row with each distinct pair of codes, and for each row the number of its pair."""
    pairs = first.astype(np.int64) << 32 | second
    _, first_rows, groups = np.unique(pairs, return_index=True, return_inverse=True)
    return first_rows, groups
