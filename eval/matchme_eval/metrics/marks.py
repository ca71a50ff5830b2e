"""How probabilities over the cards fare against each person's pick, within that person's hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from matchme_eval.logs.picks import Floats, Ints, Mask, Picks

Scores = Callable[[slice], Floats]
"""A score for each card, for each of a run of picks. A row of NaN is no answer."""

LEAST_PROBABILITY = 1e-4
"""Keeps the log loss finite when a person plays a card that the teammate ruled out."""
TIE = 1e-12
_CELLS_IN_CACHE = 1 << 16


@dataclass(frozen=True)
class Marks:
    """One number for each pick, or NaN where there was no answer."""

    agreement: Floats
    top3: Floats
    probability: Floats
    """Given to the person's card."""
    confidence: Floats
    """Given to the teammate's own card."""

    @property
    def log_loss(self) -> Floats:
        return -np.log(np.maximum(self.probability, LEAST_PROBABILITY))


def looked_up(table: Floats, codes: Ints) -> Scores:
    return lambda rows: table[codes[rows]]


def _blocks(picks: Picks, cells_per_pick: int = 0) -> Iterator[tuple[slice, Mask]]:
    """Runs of picks that fit in the processor's cache, with the cards that each person held."""
    size = _CELLS_IN_CACHE // (cells_per_pick or picks.width)
    for start in range(0, len(picks), size):
        rows = slice(start, start + size)
        yield rows, picks.holds[picks.hand.codes[rows]]


def within_hands(
    picks: Picks, scores: Scores, cells_per_pick: int = 0
) -> Iterator[tuple[slice, Floats]]:
    """Probabilities within each hand, a block of picks at a time. Cards not held get -1."""
    for rows, held in _blocks(picks, cells_per_pick):
        block = scores(rows) * held
        block = np.where(block.sum(1, keepdims=True) <= 0, held, block)
        yield rows, np.where(held, block / block.sum(1, keepdims=True), -1)


def choices(probabilities: Floats) -> Floats:
    """The chance of playing each card: the likeliest, with a tie shared."""
    best = probabilities >= probabilities.max(1, keepdims=True) - TIE
    with np.errstate(invalid="ignore"):
        chances: Floats = best / best.sum(1, keepdims=True)
    return chances


def mark(picks: Picks, scores: Scores, cells_per_pick: int = 0) -> Marks:
    marks = Marks(*np.empty((4, len(picks))))
    for rows, probabilities in within_hands(picks, scores, cells_per_pick):
        given = np.take_along_axis(probabilities, picks.card[rows, None], 1)
        above = (probabilities > given + TIE).sum(1)
        tied = (probabilities >= given - TIE).sum(1) - above
        tied = np.where(np.isnan(given[:, 0]), np.nan, tied)
        marks.agreement[rows] = (above == 0) / tied
        marks.top3[rows] = np.clip((3 - above) / tied, 0, 1)
        marks.probability[rows] = given[:, 0]
        marks.confidence[rows] = probabilities.max(1)
    return marks


def agreement_of_order(picks: Picks, scores: Scores) -> Floats:
    """`mark(...).agreement` at less cost, for scores that favour some card of every hand."""
    agreement = np.empty(len(picks))
    for rows, held in _blocks(picks):
        block = scores(rows) * held
        best = block >= block.max(1, keepdims=True) * (1 - TIE)
        agreement[rows] = best[np.arange(len(best)), picks.card[rows]] / best.sum(1)
    return agreement
