"""Word by word: what people played, what a teammate would, and how far apart the two lie."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from matchme_eval.logs.picks import Floats, Mask, Picks
from matchme_eval.metrics.marks import Scores, choices, within_hands


@dataclass(frozen=True)
class Distributions:
    """Each is a row over the cards for each word, summing to 1, or NaN if nothing was answered."""

    people: Floats
    expected: Floats
    """The teammate's probabilities within each person's hand, averaged over those people."""
    played: Floats
    """The same for its likeliest card."""
    confusion: Floats
    """By deck, the person's card and the teammate's: how many words' worth of picks."""

    @cached_property
    def js_distance(self) -> Floats:
        """The square root of the Jensen-Shannon divergence in bits, from 0 to 1."""
        middle = (self.people + self.expected) / 2
        divergence = _entropy(middle) - (_entropy(self.people) + _entropy(self.expected)) / 2
        return np.asarray(np.sqrt(np.maximum(divergence, 0)))

    @property
    def total_variation(self) -> Floats:
        return np.asarray(np.abs(self.people - self.expected).sum(1) / 2)


def distributions(picks: Picks, scores: Scores, answered: Mask) -> Distributions:
    """Over the picks that are `answered`."""
    words, width = len(picks.word.values), picks.width
    weight, cards = picks.share_of_word * answered, np.arange(width)
    expected, played = np.zeros((2, words * width))
    confusion = np.zeros((len(picks.deck.values), width, width))
    for rows, probabilities in within_hands(picks, scores):
        first_cell = picks.word.codes[rows].astype(np.int64) * width
        weighted = np.fmax(probabilities, 0) * weight[rows, None]
        np.add.at(expected, (first_cell[:, None] + cards).ravel(), weighted.ravel())
        row, card = np.nonzero((chances := choices(probabilities)) > 0)
        weighted = chances[row, card] * weight[rows][row]
        np.add.at(played, first_cell[row] + card, weighted)
        np.add.at(confusion, (picks.deck.codes[rows][row], picks.card[rows][row], card), weighted)
    people = picks.tally(picks.word.codes, words, weight)
    with np.errstate(invalid="ignore"):
        total = people.sum(1, keepdims=True)
        people, expected, played = (
            a.reshape(-1, width) / total for a in (people, expected, played)
        )
    return Distributions(people, expected, played, confusion)


def likeliest(probabilities: Floats, cards: tuple[str, ...]) -> list[str]:
    """The first card, or those that tie."""
    return [cards[at] for at in np.flatnonzero(probabilities >= probabilities.max() - 1e-9)]


def _entropy(probabilities: Floats) -> Floats:
    return np.asarray(-(probabilities * np.log2(np.maximum(probabilities, 1e-300))).sum(1))
