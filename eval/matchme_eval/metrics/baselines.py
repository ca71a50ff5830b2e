"""What a teammate is measured against: the ceiling, other people, one card, and chance."""

from dataclasses import dataclass

import numpy as np

from matchme_eval.logs.picks import Floats, Ints, Mask, Picks, group_by, sum_by, sum_rows_by
from matchme_eval.metrics.best_order import best_orders
from matchme_eval.metrics.marks import TIE, Scores, agreement_of_order, looked_up, mark

ENOUGH_PEOPLE = 5
"""With fewer, a word's most popular card is mostly luck."""
_WORDS_AT_ONCE = 256
_TIE_BREAK = 1e-10


@dataclass(frozen=True)
class Ceiling:
    """The agreement of each word's best order of cards."""

    picks: Picks
    agreement: Floats
    inexact_words: int

    @classmethod
    def of(cls, picks: Picks) -> "Ceiling":
        orders = best_orders(picks, picks.word.codes, len(picks.word.values), picks.weight)
        agreement = agreement_of_order(picks, looked_up(orders.scores, picks.word.codes))
        return cls(picks, agreement, int(orders.cut_short.sum()))

    def where(self, rows: Mask) -> "Ceiling":
        """For these picks alone. A word that has lost some of its picks gets a new order."""
        if rows.all():
            return self
        picks, agreement = self.picks.where(rows), self.agreement[rows]
        lost = np.bincount(self.picks.word.codes[~rows], minlength=len(picks.word.values))
        if (changed := lost[picks.word.codes] > 0).any():
            agreement[changed] = Ceiling.of(picks.where(changed)).agreement
        return Ceiling(picks, agreement, self.inexact_words)


def chance(picks: Picks) -> Floats:
    odds: Floats = 1 / picks.holds.sum(1)[picks.hand.codes]
    return odds


def best_single_card(picks: Picks) -> Floats:
    """The agreement of ignoring the word, with the best order of cards for the whole deck."""
    orders = best_orders(picks, picks.deck.codes, len(picks.deck.values), picks.share_of_word)
    return agreement_of_order(picks, looked_up(orders.scores, picks.deck.codes))


def other_people(picks: Picks) -> tuple[Floats, Floats]:
    """For each pick, the agreement of everyone else's likeliest card, and of one of their picks.

    NaN where nobody else met the word. A row with no player is a stranger, or as many strangers as
    its weight.
    """
    named = picks.player.test(bool)
    strangers = len(picks.player.values) + np.arange(len(picks))
    _, person = group_by(picks.word.codes, np.where(named, picks.player.codes, strangers))
    order = np.argsort(person, kind="stable")
    agreement, probability = np.empty((2, len(picks)))
    batch = picks.word.codes[order] // _WORDS_AT_ONCE
    for rows in np.split(order, np.flatnonzero(np.diff(batch)) + 1):
        part = picks.where(rows)
        own_weight = np.where(named[rows], part.weight, np.minimum(part.weight, 1))
        marked = mark(part, _head_to_head(part, person[rows], own_weight), picks.width**2)
        agreement[rows], probability[rows] = marked.agreement, marked.probability
    return agreement, probability


def _head_to_head(picks: Picks, person: Ints, own_weight: Floats) -> Scores:
    """Scores from how the others chose between each two cards while they held both.

    By Luce's choice rule, a card's chance is 1 over the sum, across the hand, of each card's odds
    against it. With one hand for everyone, that is its share of the votes. `person` is sorted.
    """
    width, word = picks.width, picks.word.codes % _WORDS_AT_ONCE
    held = picks.holds[picks.hand.codes].astype(float)

    def wins(group: Ints, rows: slice, weight: Floats) -> Floats:
        """[g, c, d] is the weight of the group's picks of c from hands that held d."""
        cells, weights = group * width + picks.card[rows], held[rows] * weight[rows, None]
        return sum_rows_by(cells, weights, (group.max() + 1) * width).reshape(-1, width, width)

    everyone = wins(word, slice(None), picks.weight)

    def scores(rows: slice) -> Floats:
        # Whoever has a pick in these rows may have more just outside them.
        first, last = person[rows][[0, -1]]
        theirs = slice(*np.searchsorted(person, [first, last + 1]))
        others = everyone[word[rows]]
        least = TIE * others.diagonal(0, 1, 2)
        others -= wins(person[theirs] - first, theirs, own_weight)[person[rows] - first]
        votes = np.where(others.diagonal(0, 1, 2) > least, others.diagonal(0, 1, 2), 0)
        # Two cards that never met are compared by their votes.
        np.maximum(others, _TIE_BREAK * (votes[:, :, None] + TIE), out=others)
        odds = np.einsum("icd,id->ic", others.transpose(0, 2, 1) / others, held[rows])
        return np.where(votes.any(1, keepdims=True), (votes > 0) / odds, np.nan)

    return scores


def people_per_word(picks: Picks) -> Floats:
    """How many different people stand behind each word."""
    named = picks.player.test(bool)
    words, word = len(picks.word.values), picks.word.codes
    pairs = np.sort(word[named].astype(np.int64) << 32 | picks.player.codes[named])
    players = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=words)
    return sum_by(word[~named], picks.weight[~named], words) + players


def ceiling_is_reliable(picks: Picks) -> bool:
    people = people_per_word(picks)[picks.word_weight > 0]
    return bool(np.mean(people >= ENOUGH_PEOPLE) > 0.5)
