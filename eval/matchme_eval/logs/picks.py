"""A pick log in memory: a column of small numbers for each field, so that millions fit."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from matchme.game.cards import Deck
from matchme.game.text import fold

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)


class Prompt(NamedTuple):
    """What a person was told, and what a teammate is told in their place."""

    deck: Deck
    """In the word's language."""
    text: str
    topic: str | None


class Word(NamedTuple):
    """What counts equally in every measure. Case, width, spacing and topic make no difference."""

    deck: str
    language: str
    folded: str


class Hand(NamedTuple):
    """The cards that a person could choose from."""

    deck: str
    cards: tuple[str, ...]
    stated: bool
    """If not, it is taken to be the whole deck."""


@dataclass(frozen=True)
class Column(Generic[T]):
    """Each distinct value once, and for each pick the index of its value."""

    values: Sequence[T]
    codes: Ints

    def __getitem__(self, rows: Mask | Ints | slice) -> "Column[T]":
        return Column(self.values, self.codes[rows])

    def at(self, row: int) -> T:
        return self.values[int(self.codes[row])]

    def to_list(self) -> list[T]:
        return [self.values[code] for code in self.codes.tolist()]

    def map(self, convert: Callable[[T], U]) -> "Column[U]":
        indexes: dict[U, int] = {}
        recoded = [indexes.setdefault(convert(value), len(indexes)) for value in self.values]
        return Column(list(indexes), np.array(recoded, np.int32)[self.codes])

    def test(self, holds: Callable[[T], object]) -> Mask:
        passed: Mask = np.array([bool(holds(value)) for value in self.values])[self.codes]
        return passed

    def present(self) -> list[T]:
        return [self.values[code] for code in np.flatnonzero(np.bincount(self.codes)).tolist()]

    def first_rows(self) -> Ints:
        """The first pick with each value that is present."""
        return np.unique(self.codes, return_index=True)[1]


@dataclass(frozen=True)
class Picks:
    decks: Mapping[str, Deck]
    """By id, in the default language."""
    source: Ints
    """Which of the files that were read together."""
    line: Ints
    prompt: Column[Prompt]
    word: Column[Word]
    card: Ints
    """The card's index in its deck."""
    hand: Column[Hand]
    holds: Mask
    """For each of `hand.values`, which cards it holds. It is as wide as the largest deck."""
    weight: Floats
    player: Column[str]
    keyless: Mask
    """Made on a server by someone whose `player` is new in each game."""
    columns: Mapping[str, Column[str]]
    """Those of the log's other columns that were asked for, as text."""

    def __len__(self) -> int:
        return len(self.card)

    def where(self, rows: Mask | Ints) -> "Picks":
        return Picks(
            decks=self.decks,
            source=self.source[rows],
            line=self.line[rows],
            prompt=self.prompt[rows],
            word=self.word[rows],
            card=self.card[rows],
            hand=self.hand[rows],
            holds=self.holds,
            weight=self.weight[rows],
            player=self.player[rows],
            keyless=self.keyless[rows],
            columns={name: column[rows] for name, column in self.columns.items()},
        )

    @property
    def width(self) -> int:
        """Of every array over cards. A smaller deck leaves the last places empty."""
        return int(self.holds.shape[1])

    @cached_property
    def deck(self) -> Column[str]:
        return self.word.map(lambda word: word.deck)

    @cached_property
    def language(self) -> Column[str]:
        return self.word.map(lambda word: word.language)

    @property
    def weight_text(self) -> Column[str]:
        weights, codes = np.unique(self.weight, return_inverse=True)
        return Column([f"{weight:.4g}" for weight in weights], codes)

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
        cells = group.astype(np.int64) * self.width + self.card
        return sum_by(cells, weight, groups * self.width).reshape(groups, self.width)


@dataclass(frozen=True)
class Log:
    name: str
    path: Path | None
    picks: Picks
    warnings: list[str]
    sha256: str


def word_of(prompt: Prompt) -> Word:
    return Word(prompt.deck.id, prompt.deck.language.id, fold(prompt.text))


def sum_by(group: Ints, values: Floats, groups: int = 0) -> Floats:
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def sum_rows_by(group: Ints, rows: Floats, groups: int) -> Floats:
    width = rows.shape[1]
    cells = group.astype(np.int64)[:, None] * width + np.arange(width)
    return sum_by(cells.ravel(), rows.ravel(), groups * width).reshape(groups, width)


def group_by(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The first row with each distinct pair of codes, and for each row the number of its pair."""
    pairs = first.astype(np.int64) << 32 | second
    _, first_rows, groups = np.unique(pairs, return_index=True, return_inverse=True)
    return first_rows, groups


def rank_in_run(ordered: Ints) -> Ints:
    """For each item of a sorted array, how many equal ones come before it."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
