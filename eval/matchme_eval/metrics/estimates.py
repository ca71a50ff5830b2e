"""Figures with 95% intervals, clustered by word.

Picks for one word are not independent, so the word is the unit. An estimate keeps each word's
influence on it. Ratios, paired differences and means over logs then follow by the delta method, and
a word that stands in two logs stays one cluster.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from statistics import NormalDist

import numpy as np

from matchme_eval.logs.picks import Floats, Picks, sum_by

Bounds = tuple[float, float]
UNIT_INTERVAL = (0.0, 1.0)
POSITIVE = (0.0, math.inf)
UNBOUNDED = (-math.inf, math.inf)
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    influences: Mapping[Hashable, float] = field(repr=False)
    """Each cluster's part in the estimate's error. They sum to 0."""
    bounds: Bounds = UNIT_INTERVAL

    @cached_property
    def interval(self) -> Bounds | None:
        """None for a single cluster, which says nothing of the variance."""
        clusters = len(self.influences)
        if clusters < 2:
            return None
        variance = math.hypot(*self.influences.values()) ** 2 * clusters / (clusters - 1)
        margin = _t_quantile(clusters - 1) * math.sqrt(variance)
        return max(self.bounds[0], self.value - margin), min(self.bounds[1], self.value + margin)

    def __float__(self) -> float:
        return self.value

    def __truediv__(self, other: "Estimate") -> "Estimate":
        ratio = self.value / other.value
        influences = _influences([(1 / other.value, self), (-ratio / other.value, other)])
        return Estimate(ratio, influences, POSITIVE)


@dataclass(frozen=True)
class Proportion:
    """Successes in independent tries."""

    successes: int
    tries: int

    @property
    def value(self) -> float:
        return self.successes / self.tries

    @property
    def interval(self) -> Bounds:
        """Wilson's, which holds up when successes are rare."""
        hits, misses, tries = self.successes, self.tries - self.successes, self.tries
        centre, margin = hits + _Z**2 / 2, _Z * math.sqrt(hits * misses / tries + _Z**2 / 4)
        low, high = ((centre + side * margin) / (tries + _Z**2) for side in (-1, 1))
        return max(low, 0), min(high, 1)


Figure = Estimate | Proportion


@cache
def _t_quantile(degrees: int) -> float:
    """95% of Student's t lies within this of 0."""
    import mpmath

    def excess(t: float) -> object:
        return mpmath.betainc(0.5, degrees / 2, 0, t**2 / (t**2 + degrees), regularized=True) - 0.95

    return float(mpmath.findroot(excess, (_Z, _Z + 11 / degrees), solver="anderson", verify=False))


def _influences(terms: Iterable[tuple[float, Estimate]]) -> dict[Hashable, float]:
    influences: dict[Hashable, float] = defaultdict(float)
    for factor, estimate in terms:
        for cluster, influence in estimate.influences.items():
            influences[cluster] += factor * influence
    return influences


def mean_of(estimates: Sequence[Estimate | None]) -> Estimate | None:
    """None if any is missing: a mean over fewer logs would not be comparable."""
    terms = [(1 / len(estimates), estimate) for estimate in estimates if estimate]
    if len(terms) < len(estimates):
        return None
    value = sum(factor * estimate.value for factor, estimate in terms)
    variance_is_known = all(estimate.interval for _, estimate in terms)
    return Estimate(value, _influences(terms) if variance_is_known else {}, terms[0][1].bounds)


def over_clusters(clusters: Iterable[Hashable], means: Floats, bounds: Bounds) -> Estimate:
    value = float(means.mean())
    influences = (means - value) / len(means)
    return Estimate(value, dict(zip(clusters, influences.tolist(), strict=True)), bounds)


def word_means(picks: Picks, marks: Floats) -> Floats:
    """The weighted mean mark of each word. NaN marks are left out; a word with no other is NaN."""
    scored, words = ~np.isnan(marks), len(picks.word.values)
    word, weight = picks.word.codes[scored], picks.weight[scored]
    with np.errstate(invalid="ignore"):
        return sum_by(word, weight * marks[scored], words) / sum_by(word, weight, words)


def over_words(picks: Picks, marks: Floats, bounds: Bounds = UNIT_INTERVAL) -> Estimate | None:
    """The mean mark, each word counting equally. None if no pick has a mark."""
    return mean_of_words(picks, word_means(picks, marks), bounds)


def mean_of_words(picks: Picks, means: Floats, bounds: Bounds = UNIT_INTERVAL) -> Estimate | None:
    """From a figure for each word, which is NaN where there is none."""
    scored = np.flatnonzero(~np.isnan(means))
    if not len(scored):
        return None
    return over_clusters((picks.word.values[at] for at in scored.tolist()), means[scored], bounds)
