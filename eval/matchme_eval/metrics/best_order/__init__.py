"""The order of cards that matches most picks, for one who plays the first of them in each hand.

If everyone held the same cards, it is the order of their votes. If not, finding it is NP-hard.
There are two exact methods, both dynamic programming over the set of cards placed so far. A search
follows only the sets that could lead to the best order, which is quick where people mostly agree.
Where it grows too wide, every set is tabulated instead.
"""

from dataclasses import dataclass

import numpy as np

from matchme_eval.logs.picks import Floats, Ints, Mask, Picks
from matchme_eval.metrics.best_order.ballots import contested_ballots
from matchme_eval.metrics.best_order.search import Search, run_starts
from matchme_eval.metrics.best_order.table import tabulate

ALWAYS_EXACT = 18
"""If more different cards than this were picked, the search may have to be cut short."""
_WIDEST_SEARCH = 20_000
"""Ballots that one group's search may weigh in a step, if it cannot be tabulated."""
_CELLS_PER_BALLOT = 300
"""Tabulating this many cells takes as long as the search takes to weigh one ballot."""
_BALLOTS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Orders:
    scores: Floats
    """For each group, a score for each card: higher is earlier in the order."""
    cut_short: Mask
    """The groups for which a better order may exist."""


def best_orders(picks: Picks, group: Ints, groups: int, weight: Floats) -> Orders:
    votes = picks.tally(group, groups, weight)
    picked = votes > 0
    ballots = contested_ballots(picks, group, picked, weight)
    sizes = picked.sum(1)
    counts = np.bincount(ballots.group, minlength=groups)
    can_tabulate = sizes <= ALWAYS_EXACT
    budgets = np.where(can_tabulate, sizes * 2.0**sizes / _CELLS_PER_BALLOT + 50, _WIDEST_SEARCH)
    search = Search(
        budgets, can_tabulate, np.full(groups, np.inf), np.zeros_like(votes), np.zeros(groups, bool)
    )
    batch = (np.cumsum(np.maximum(budgets, counts) * (counts > 0)) // _BALLOTS_AT_ONCE)[
        ballots.group
    ]
    bounds = [*np.flatnonzero(run_starts(batch)), len(batch)]
    for rows in map(slice, bounds, bounds[1:]):
        # A greedy order comes first, since its loss rules most others out.
        search.run(ballots[rows], greedy=True)
        search.run(ballots[rows], greedy=False)
    for size in np.unique(sizes[search.overflowed & can_tabulate]):
        tabulate(
            ballots[(search.overflowed & (sizes == size))[ballots.group]], picked, search.ranks
        )
    scores = np.where(counts[:, None] > 0, search.ranks + picked, votes)
    return Orders(scores, search.overflowed & ~can_tabulate)
