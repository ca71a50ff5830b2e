"""The best order from a table of every set of cards. A set is a number with a bit for each."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matchme_eval.logs.picks import Floats, Ints, Mask, sum_by
from matchme_eval.metrics.best_order.ballots import Ballots, as_bits

_TABLE_BYTES = 1 << 24


def tabulate(ballots: Ballots, picked: Mask, ranks: Floats) -> None:
    """Sets the ranks of the ballots' groups, in each of which as many cards were picked."""
    groups, group = np.unique(ballots.group, return_inverse=True)
    cards = np.nonzero(picked[groups])[1].reshape(len(groups), -1)
    size = cards.shape[1]
    card = (cards[group] == ballots.card[:, None]).argmax(1)
    rivals = as_bits(np.take_along_axis(ballots.rivals, cards[group], 1)).astype(np.int64)
    # The smallest type is several times faster, and most weights are small whole numbers.
    whole = not (ballots.weight % 1).any()
    kind = (
        np.min_scalar_type(int(sum_by(group, ballots.weight).max())) if whole else np.dtype(float)
    )
    weight, step = (
        ballots.weight.astype(kind),
        max(2 * _TABLE_BYTES // (size * kind.itemsize << size), 1),
    )
    for start in range(0, len(groups), step):
        rows, these = (
            slice(*np.searchsorted(group, [start, start + step])),
            slice(start, start + step),
        )
        won = np.zeros((size, 1 << size - 1, len(groups[these])), kind)
        cells = card[rows], _without(rivals[rows], card[rows]), group[rows] - start
        np.add.at(won, cells, weight[rows])
        ranks[groups[these, None], cards[these]] = _best_ranks(won)


def _best_ranks(won: NDArray[Any]) -> Floats:
    """`won[c, S, g]` is the weight of the group's picks of c whose rivals are the set S."""
    size, _, groups = won.shape
    # Summed over subsets, it is what c wins if it is placed just before the cards of S.
    for table in won:
        for bit in range(size - 1):
            halves = table.reshape(-1, 2, groups << bit)
            halves[:, 1] += halves[:, 0]
    # best[S] is the most that the cards of S can win, if they come last in the order.
    best = np.zeros((1 << size, groups), won.dtype)
    for sets, rests, cells in _sets_by_size(size):
        totals = won.reshape(-1, groups).take(cells, 0)
        totals += best.take(rests, 0)
        best[sets] = totals.max(0)
    ranks, left = np.zeros((groups, size)), np.full(groups, (1 << size) - 1)
    card, group = np.arange(size)[:, None], np.arange(groups)
    for rank in range(size, 0, -1):
        totals = won[card, _without(left, card), group] + best[left ^ 1 << card, group]
        first = np.where(left >> card & 1, totals.astype(float), -1).argmax(0)
        ranks[group, first] = rank
        left ^= 1 << first
    return ranks


@cache
def _sets_by_size(cards: int) -> list[tuple[Ints, Ints, Ints]]:
    """The sets of each size; and for each member, the rest of the set and its cell in `won`."""
    everything = np.arange(1 << cards)
    layers: list[tuple[Ints, Ints, Ints]] = []
    for size in range(1, cards + 1):
        sets = everything[np.bitwise_count(everything) == size]
        members = np.nonzero(sets[:, None] >> np.arange(cards) & 1)[1].reshape(-1, size).T.copy()
        layers.append((sets, sets ^ 1 << members, members << cards - 1 | _without(sets, members)))
    return layers


def _without(sets: Ints, card: Ints) -> Ints:
    """Each set with the card's bit cut out, and the higher bits moved down."""
    lower = (1 << card) - 1
    return np.asarray(sets & lower | sets >> 1 & ~lower)
