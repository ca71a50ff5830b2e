"""The best order by a search that drops every beginning which cannot lead to it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from matchme_eval.logs.picks import Floats, Ints, Mask, rank_in_run
from matchme_eval.metrics.best_order.ballots import Ballots

_ROUNDING = 1e-9


@dataclass(frozen=True)
class _States:
    """Beginnings of orders."""

    group: Ints
    placed: NDArray[np.uint64]
    loss: Floats
    ranks: NDArray[np.int8]

    def __getitem__(self, rows: Mask | Ints) -> "_States":
        return _States(self.group[rows], self.placed[rows], self.loss[rows], self.ranks[rows])


@dataclass(frozen=True)
class Search:
    """Branch and bound, for many groups at once. Each array has an entry for each group."""

    budgets: Floats
    can_tabulate: Mask
    least_loss: Floats
    ranks: Floats
    """Of the best order so far, with the first card highest."""
    overflowed: Mask

    def run(self, ballots: Ballots, greedy: bool) -> None:
        """A ballot is open until a card of its hand is placed, and is lost if that is a rival."""
        width = ballots.rivals.shape[1]
        lost_to = ballots.rivals * ballots.weight[:, None]
        untouched = ~ballots.rivals
        untouched[np.arange(len(untouched)), ballots.card] = False
        # `state` and `ballot` list each pair of a state and a ballot that is open in it.
        state: Ints
        groups, state = np.unique(ballots.group, return_inverse=True)
        ballot, size = np.arange(len(state)), len(groups)
        states = _States(
            groups, np.zeros(size, np.uint64), np.zeros(size), np.zeros((size, width), np.int8)
        )
        for rank in range(width, 0, -1):
            if not len(state):
                break
            costs, worth_trying = _next_cards(state, ballots.card[ballot], lost_to[ballot], greedy)
            costs += states.loss[:, None]
            worth_trying &= costs < self.least_loss[states.group, None] * (1 - _ROUNDING)
            parent, card = np.nonzero(worth_trying)
            group, loss = states.group[parent], costs[parent, card]
            placed = states.placed[parent] | np.uint64(1) << card.astype(np.uint64)

            # Of the states that have placed the same cards, only the one that lost least goes on.
            kept = np.lexsort((loss, placed, group))
            kept = kept[run_starts(group[kept]) | run_starts(placed[kept])]
            if not greedy:
                kept = kept[
                    self._affordable(group[kept], loss[kept], np.bincount(state)[parent[kept]])
                ]
            parent, card = parent[kept], card[kept]
            states = _States(group[kept], placed[kept], loss[kept], states.ranks[parent])
            states.ranks[np.arange(len(card)), card] = rank

            state, inherited = _inherit(state, parent)
            still_open = untouched[ballot[inherited], card[state]]
            state, ballot = state[still_open], ballot[inherited[still_open]]
            going_on = np.bincount(state, minlength=len(card)) > 0
            self._keep_best(states[~going_on])
            states, state = states[going_on], (np.cumsum(going_on) - 1)[state]

    def _affordable(self, group: Ints, loss: Floats, work: Ints) -> Mask:
        """A group over its budget is given up if it can be tabulated, or keeps its best states."""
        totals = np.bincount(group, work)
        over: Mask = totals[group] > self.budgets[group]
        self.overflowed[group[over]] = True
        rows = np.flatnonzero(over & ~self.can_tabulate[group])
        rows = rows[np.lexsort((loss[rows], group[rows]))]
        room = np.bincount(group)[group[rows]] * self.budgets[group[rows]] / totals[group[rows]]
        over[rows[rank_in_run(group[rows]) < room]] = False
        return ~over

    def _keep_best(self, finished: _States) -> None:
        best = finished[np.lexsort((finished.loss, finished.group))]
        best = best[run_starts(best.group)]
        self.least_loss[best.group], self.ranks[best.group] = best.loss, best.ranks


def _next_cards(state: Ints, card: Ints, lost_to: Floats, greedy: bool) -> tuple[Floats, Mask]:
    """From each state's open ballots: what placing each card would lose, and which to try."""
    costs = np.add.reduceat(lost_to, np.flatnonzero(run_starts(state)))
    wanted = np.zeros(costs.shape, bool)
    wanted[state, card] = True
    safest, states = np.where(wanted, costs, np.inf).argmin(1), np.arange(len(costs))
    if greedy:
        wanted[:] = False
    else:
        # If the safest card would win back more from another than it can lose, it goes before it.
        own = card == safest[state]
        won_back = np.add.reduceat(lost_to[own], np.flatnonzero(run_starts(state[own])))
        wanted &= won_back < costs[states, safest, None]
    wanted[states, safest] = True
    return costs, wanted


def _inherit(state: Ints, parent: Ints) -> tuple[Ints, Ints]:
    """Pairs each child with every row of its parent in `state`, which is sorted."""
    counts = np.bincount(state)
    sizes = counts[parent]
    child = np.repeat(np.arange(len(parent)), sizes)
    return child, np.arange(len(child)) + (np.cumsum(counts)[parent] - np.cumsum(sizes))[child]


def run_starts(ordered: Ints) -> Mask:
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts
