"""The order of cards that matches most picks, for one who plays the first of them in each hand.

If everyone held the same cards, it is the order of their votes. If not, finding it is NP-hard, so
there are two exact methods, both dynamic programming over the set of cards placed so far. One
tabulates every set, which suits many picks. The other follows only the sets that could lead to the
best order, for many words at once, which suits a few picks each.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from matchme_eval.logs.picks import Floats, Ints, Mask, Picks, rank_in_run, sum_by

ALWAYS_EXACT = 18
"""If more different cards than this were picked, the search may have to be cut short."""
_BEAM = 200
_WORK_AT_ONCE = 2e6
_TABULATING_OVERHEAD = 1e4
"""In the same units as the work of a search."""
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Orders:
    scores: Floats
    """For each group, a score for each card: higher is earlier in the order."""
    cut_short: Mask
    """The groups for which a better order may exist."""


@dataclass(frozen=True)
class _Ballots:
    """Distinct picks, sorted by group."""

    group: Ints
    card: Ints
    rivals: Mask
    """The other cards in hand that anyone in the group picked."""
    weight: Floats

    def __getitem__(self, rows: Mask | slice) -> "_Ballots":
        return _Ballots(self.group[rows], self.card[rows], self.rivals[rows], self.weight[rows])


def best_orders(picks: Picks, group: Ints, groups: int, weight: Floats) -> Orders:
    votes = picks.tally(group, groups, weight)
    picked = votes > 0
    ballots = _contested_ballots(picks, group, picked, weight)
    sizes = picked.sum(1)
    # A ballot is looked at once for each set of cards that leaves its hand untouched.
    work = sum_by(ballots.group, 2.0 ** (sizes[ballots.group] - ballots.rivals.sum(1) - 1), groups)
    tabulated = (sizes <= ALWAYS_EXACT) & (work > _TABULATING_OVERHEAD + sizes**2 * 2.0**sizes / 20)
    ranks, cut_short = np.zeros_like(votes), np.zeros(groups, bool)
    for at in np.flatnonzero(tabulated):
        own = ballots[slice(*np.searchsorted(ballots.group, [at, at + 1]))]
        ranks[at, picked[at]] = _tabulate(own, np.flatnonzero(picked[at]))

    counts = np.bincount(ballots.group, minlength=groups)
    beams = np.clip(_WORK_AT_ONCE // np.maximum(counts, 1), 1, _BEAM)
    beams[sizes <= ALWAYS_EXACT] = np.inf
    work = np.where(sizes <= ALWAYS_EXACT, work, np.minimum(beams, _BEAM) * counts * sizes)
    ballots = ballots[~tabulated[ballots.group]]
    batch = (np.cumsum(work * ~tabulated) // _WORK_AT_ONCE)[ballots.group]
    bounds = [*np.unique(batch, return_index=True)[1], len(batch)]
    least_loss = np.full(groups, np.inf)
    for rows in map(slice, bounds, bounds[1:]):
        # A greedy order comes first, since its loss rules most others out.
        _search(ballots[rows], None, least_loss, ranks)
        cut_short[_search(ballots[rows], beams, least_loss, ranks)] = True
    return Orders(np.where(counts[:, None] > 0, ranks + picked, votes), cut_short)


def _contested_ballots(picks: Picks, group: Ints, picked: Mask, weight: Floats) -> _Ballots:
    """Those of groups whose hands differ in the cards that were picked."""
    lacks = (_bits(picked)[group] & ~_bits(picks.holds)[picks.hand.codes]) > 0
    rows = np.flatnonzero(np.bincount(group[lacks], minlength=len(picked))[group])
    shape = (len(picked), *picks.holds.shape)
    keys = np.ravel_multi_index((group[rows], picks.hand.codes[rows], picks.card[rows]), shape)
    distinct, ballot = np.unique(keys, return_inverse=True)
    group, hand, card = np.unravel_index(distinct, shape)
    rivals = picks.holds[hand] & picked[group]
    rivals[np.arange(len(card)), card] = False
    return _Ballots(group, card, rivals, sum_by(ballot, weight[rows]))[rivals.any(1)]


def _bits(cards: Mask) -> NDArray[np.uint64]:
    """Each row as one number."""
    packed = np.packbits(cards, axis=1, bitorder="little")
    return np.pad(packed, [(0, 0), (0, 8 - packed.shape[1])]).view("<u8")[:, 0]


def _tabulate(ballots: _Ballots, cards: Ints) -> Floats:
    """The ranks of one group's `cards`, the first highest."""
    size = len(cards)
    card, held = np.searchsorted(cards, ballots.card), ballots.rivals[:, cards]
    cells = _bits(np.ascontiguousarray(held)).astype(np.int64) * size + card
    # won[S, c] becomes the weight of picks of c whose rivals all lie within the set S.
    won = sum_by(cells, ballots.weight, size << size).reshape(-1, size)
    for bit in range(size):
        halves = won.reshape(-1, 2, size << bit)
        halves[:, 1] += halves[:, 0]
    # best[S] is the most that the cards of S can win, if they come last in the order.
    best, first = np.zeros(1 << size), np.zeros(1 << size, int)
    for sets, members, rests in _sets_by_size(size):
        totals = won[rests, members] + best[rests]
        best[sets], first[sets] = totals.max(1), members[np.arange(len(sets)), totals.argmax(1)]
    ranks, left = np.zeros(size), (1 << size) - 1
    for rank in range(size, 0, -1):
        ranks[first[left]] = rank
        left ^= 1 << first[left]
    return ranks


@cache
def _sets_by_size(cards: int) -> list[tuple[Ints, Ints, Ints]]:
    """The sets of each size, with their members and what is left of them without each member."""
    everything, layers = np.arange(1 << cards), []
    for size in range(1, cards + 1):
        sets = everything[np.bitwise_count(everything) == size]
        members = np.nonzero(sets[:, None] >> np.arange(cards) & 1)[1].reshape(-1, size)
        layers.append((sets, members, sets[:, None] ^ 1 << members))
    return layers


def _search(ballots: _Ballots, beams: Floats | None, least_loss: Floats, ranks: Floats) -> Ints:
    """Improves `least_loss` and `ranks`, and returns the groups that overflowed their beam.

    A state is the start of an order. A ballot is open in it while no card of its hand is placed,
    and is lost when a rival is placed. With no `beams`, each step takes only the safest card.
    """
    width = ballots.rivals.shape[1]
    lost_to = ballots.rivals * ballots.weight[:, None]
    untouched = ~ballots.rivals
    untouched[np.arange(len(untouched)), ballots.card] = False
    group, state = np.unique(ballots.group, return_inverse=True)
    ballot, overflowed = np.arange(len(state)), [group[:0]]
    loss, placed = np.zeros(len(group)), np.zeros(len(group), np.uint64)
    order = np.zeros((len(group), width), np.int8)
    for rank in range(width, 0, -1):
        if not len(group):
            break
        costs, worth_trying = _next_cards(state, ballots.card[ballot], lost_to[ballot], beams)
        worth_trying &= loss[:, None] + costs < least_loss[group, None] * (1 - _ROUNDING)
        parent, card = np.nonzero(worth_trying)
        group, loss = group[parent], loss[parent] + costs[parent, card]
        placed = placed[parent] | np.uint64(1) << card.astype(np.uint64)

        # Of the orders that have placed the same cards, only the one that lost least goes on.
        kept = np.lexsort((loss, placed, group))
        kept = kept[_starts(group[kept]) | _starts(placed[kept])]
        if beams is not None and np.isfinite(beams[group]).any():
            kept = kept[np.lexsort((loss[kept], group[kept]))]
            within = rank_in_run(group[kept]) < beams[group[kept]]
            overflowed.append(group[kept[~within]])
            kept = kept[within]
        parent, card, group, loss, placed = (a[kept] for a in (parent, card, group, loss, placed))
        order = order[parent]
        order[np.arange(len(card)), card] = rank

        state, inherited = _inherit(state, parent)
        still_open = untouched[ballot[inherited], card[state]]
        state, ballot = state[still_open], ballot[inherited[still_open]]
        going_on = np.bincount(state, minlength=len(group)) > 0
        done = np.flatnonzero(~going_on)
        done = done[np.lexsort((loss[done], group[done]))]
        done = done[_starts(group[done])]
        least_loss[group[done]], ranks[group[done]] = loss[done], order[done]
        state = (np.cumsum(going_on) - 1)[state]
        group, loss, placed, order = (a[going_on] for a in (group, loss, placed, order))
    return np.concatenate(overflowed)


def _next_cards(
    state: Ints, card: Ints, lost_to: Floats, beams: Floats | None
) -> tuple[Floats, Mask]:
    """From each state's open ballots: what placing each card would lose, and which to try."""
    costs = np.add.reduceat(lost_to, np.flatnonzero(_starts(state)))
    wanted = np.zeros(costs.shape, bool)
    wanted[state, card] = True
    safest, states = np.where(wanted, costs, np.inf).argmin(1), np.arange(len(costs))
    if beams is None:
        wanted[:] = False
    else:
        # If the safest card would win back more from another than it can lose, it goes before it.
        own = card == safest[state]
        won_back = np.add.reduceat(lost_to[own], np.flatnonzero(_starts(state[own])))
        wanted &= won_back < costs[states, safest, None]
    wanted[states, safest] = True
    return costs, wanted


def _inherit(state: Ints, parent: Ints) -> tuple[Ints, Ints]:
    """Pairs each child with every row of its parent in `state`, which is sorted."""
    counts = np.bincount(state)
    sizes = counts[parent]
    child = np.repeat(np.arange(len(parent)), sizes)
    return child, np.arange(len(child)) + (np.cumsum(counts)[parent] - np.cumsum(sizes))[child]


def _starts(ordered: Ints) -> Mask:
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts
