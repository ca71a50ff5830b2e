"""How a spread over the cards fares against each person's pick, within that person's hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from matchme_eval.picks import WIDTH, Floats, Ints, Mask, Picks, group_by, sum_by

Spreads = Callable[[slice], Floats]
"""A score for each card, for each of a run of picks. A row of NaN is no answer."""

LEAST_PROBABILITY = 1e-4
"""Keeps the log loss finite when a person plays a card that the teammate ruled out."""
_BLOCK = 4096
_TIE = 1e-12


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


def _blocks(picks: Picks) -> Iterator[tuple[slice, Mask]]:
    """Runs of picks that fit in the processor's cache, with the cards that each person held."""
    for start in range(0, len(picks), _BLOCK):
        rows = slice(start, start + _BLOCK)
        yield rows, picks.holds[picks.hand.codes[rows]]


def splits(picks: Picks, spreads: Spreads) -> Iterator[tuple[slice, Floats]]:
    """Probabilities within each hand, a block of picks at a time. Cards not held get -1."""
    for rows, held in _blocks(picks):
        scores = spreads(rows) * held
        scores = np.where(scores.sum(1, keepdims=True) <= 0, held, scores)
        yield rows, np.where(held, scores / scores.sum(1, keepdims=True), -1)


def choices(split: Floats) -> Floats:
    """The chance of playing each card: the likeliest, with a tie shared."""
    best = split >= split.max(1, keepdims=True) - _TIE
    with np.errstate(invalid="ignore"):
        chances: Floats = best / best.sum(1, keepdims=True)
    return chances


def mark(picks: Picks, spreads: Spreads) -> Marks:
    marks = Marks(*np.empty((4, len(picks))))
    for rows, split in splits(picks, spreads):
        given = np.take_along_axis(split, picks.card[rows, None], 1)
        above = (split > given + _TIE).sum(1)
        tied = (split >= given - _TIE).sum(1) - above
        tied = np.where(np.isnan(given[:, 0]), np.nan, tied)
        marks.agreement[rows] = (above == 0) / tied
        marks.top3[rows] = np.clip((3 - above) / tied, 0, 1)
        marks.probability[rows] = given[:, 0]
        marks.confidence[rows] = split.max(1)
    return marks


def looked_up(table: Floats, codes: Ints) -> Spreads:
    return lambda rows: table[codes[rows]]


def _most_popular(picks: Picks, votes: Floats, group: Ints) -> Floats:
    """The agreement of playing the card in hand that has most votes in the pick's group."""
    agreement = np.empty(len(picks))
    for rows, held in _blocks(picks):
        scores = votes[group[rows]] * held
        played = choices(scores / scores.max(1, keepdims=True))
        agreement[rows] = np.take_along_axis(played, picks.card[rows, None], 1)[:, 0]
    return agreement


def ceiling(picks: Picks) -> Floats:
    """Playing the word's most popular card among those in hand."""
    return _most_popular(picks, picks.votes, picks.word.codes)


def chance(picks: Picks) -> Floats:
    odds: Floats = 1 / picks.holds.sum(1)[picks.hand.codes]
    return odds


def best_single_card(picks: Picks) -> Floats:
    """Ignoring the word: playing the deck's most popular card among those in hand."""
    popularity = picks.tally(picks.deck.codes, len(picks.deck.values), picks.share_of_word)
    return _most_popular(picks, popularity, picks.deck.codes)


def other_people(picks: Picks) -> Marks:
    """Everyone else's picks for the word, as a spread. No answer where nobody else met the word.

    A row with no player is a stranger, or as many strangers as its weight.
    """
    named = picks.player.test(bool)
    strangers = len(picks.player.values) + np.arange(len(picks))
    _, person = group_by(picks.word.codes, np.where(named, picks.player.codes, strangers))
    own_weight = np.where(named, picks.weight, np.minimum(picks.weight, 1))
    own = csr_array((own_weight, (person, picks.card)), shape=(len(picks), WIDTH))

    def spreads(rows: slice) -> Floats:
        everyone = picks.votes[picks.word.codes[rows]]
        others: Floats = everyone - own[person[rows]].toarray()
        others[others < _TIE * everyone] = 0
        others[others.sum(1) == 0] = np.nan
        return others

    return mark(picks, spreads)


def people_per_word(picks: Picks) -> Floats:
    """How many different people stand behind each word."""
    named = picks.player.test(bool)
    words, word = len(picks.word.values), picks.word.codes
    first_rows, _ = group_by(word[named], picks.player.codes[named])
    players = np.bincount(word[named][first_rows], minlength=words)
    return sum_by(word[~named], picks.weight[~named], words) + players
