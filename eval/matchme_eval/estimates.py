"""Figures with 95% intervals, clustered by word.

Picks for one word are not independent, so the word is the unit. An estimate remembers how far each
word pulls it. Ratios, paired differences and means over logs then follow by the delta method, and
a word that stands in two logs stays one cluster.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import betaincinv, stdtrit

from matchme_eval.picks import Floats, Picks, sum_by

Bounds = tuple[float, float]
PROPORTION = (0.0, 1.0)
POSITIVE = (0.0, math.inf)
UNBOUNDED = (-math.inf, math.inf)


@dataclass(frozen=True)
class Estimate:
    value: float
    pulls: Mapping[Hashable, float] = field(repr=False)
    """Each cluster's part in the estimate's error. They sum to 0."""
    bounds: Bounds = PROPORTION

    @cached_property
    def interval(self) -> Bounds | None:
        """None for a single cluster, which says nothing of the spread."""
        clusters = len(self.pulls)
        if clusters < 2:
            return None
        variance = math.fsum(pull**2 for pull in self.pulls.values()) * clusters / (clusters - 1)
        margin = float(stdtrit(clusters - 1, 0.975)) * math.sqrt(variance)
        return max(self.bounds[0], self.value - margin), min(self.bounds[1], self.value + margin)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, _pulls([(1, self), (-1, other)]), UNBOUNDED)

    def __truediv__(self, other: "Estimate") -> "Estimate":
        ratio = self.value / other.value
        pulls = _pulls([(1 / other.value, self), (-ratio / other.value, other)])
        return Estimate(ratio, pulls, POSITIVE)


@dataclass(frozen=True)
class Rate:
    """Successes in independent tries."""

    successes: int
    tries: int

    @property
    def value(self) -> float:
        return self.successes / self.tries

    @property
    def interval(self) -> Bounds:
        """Clopper and Pearson's, which holds even when successes are rare."""
        hits, misses = self.successes, self.tries - self.successes
        low = betaincinv(hits, misses + 1, 0.025) if hits else 0
        high = betaincinv(hits + 1, misses, 0.975) if misses else 1
        return float(low), float(high)


Figure = Estimate | Rate


def _pulls(terms: Iterable[tuple[float, Estimate]]) -> dict[Hashable, float]:
    pulls: dict[Hashable, float] = defaultdict(float)
    for factor, estimate in terms:
        for cluster, pull in estimate.pulls.items():
            pulls[cluster] += factor * pull
    return pulls


def mean_of(estimates: Sequence[Estimate | None]) -> Estimate | None:
    """None if any is missing: a mean over fewer logs would not be comparable."""
    terms = [(1 / len(estimates), estimate) for estimate in estimates if estimate]
    if len(terms) < len(estimates):
        return None
    value = sum(factor * estimate.value for factor, estimate in terms)
    spread_is_known = all(estimate.interval for _, estimate in terms)
    return Estimate(value, _pulls(terms) if spread_is_known else {}, terms[0][1].bounds)


def over_clusters(clusters: Iterable[Hashable], means: Floats, bounds: Bounds) -> Estimate:
    value = float(means.mean())
    pulls = (means - value) / len(means)
    return Estimate(value, dict(zip(clusters, pulls.tolist(), strict=True)), bounds)


def word_means(picks: Picks, marks: Floats) -> Floats:
    """The weighted mean mark of each word. NaN marks are left out; a word with no other is NaN."""
    scored, words = ~np.isnan(marks), len(picks.word.values)
    word, weight = picks.word.codes[scored], picks.weight[scored]
    with np.errstate(invalid="ignore"):
        return sum_by(word, weight * marks[scored], words) / sum_by(word, weight, words)


def over_words(picks: Picks, marks: Floats, bounds: Bounds = PROPORTION) -> Estimate | None:
    """The mean mark, each word counting equally. None if no pick has a mark."""
    means = word_means(picks, marks)
    scored = np.flatnonzero(~np.isnan(means))
    if not len(scored):
        return None
    return over_clusters((picks.word.values[at] for at in scored.tolist()), means[scored], bounds)
