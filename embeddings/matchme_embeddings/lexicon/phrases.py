"""From a text that has no entry to probabilities.

A small network reads the encoder's vector beside the labels of the text's own words. An indirect
clue ("second at the Olympics") misleads both, so labelled phrases that say nearly the same vote
too. One that goes against the network must be all the nearer, or "a football pitch" would get the
white of "the lines on a football pitch".
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from matchme.game.text import fold
from matchme_embeddings.arrays import Floats, Rows, softmax

PART_FEATURES = 4
_STEM_LETTERS = 5

# Set on the two tuning files in `benchmarks/clues`, one of indirect clues and one of plain phrases.
_MEANING_WEIGHT = 24.0
_WORDING_WEIGHT = 25.0
_AGREEMENT_WEIGHT = 9.2
_VOTERS = 80
_LEAST_COVERAGE = 0.2


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        hidden = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return softmax(hidden @ self.output + self.output_bias)


def features_of(vector: Floats, parts: Floats) -> Floats:
    """The network's input. `parts` holds the probabilities of the text's known words, in order."""
    if len(parts) == 0:
        return np.concatenate([vector, np.zeros(PART_FEATURES * parts.shape[1], np.float32)])
    sureness = parts.max(1) ** 2
    mean = sureness @ parts / sureness.sum()
    return np.concatenate([vector, parts[0], parts[-1], parts.max(0), mean])


def stems(text: str) -> set[str]:
    """Enough of each word to tell it again in another form."""
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in re.findall(r"\w+", fold(text))} - {
        ""
    }


@dataclass(frozen=True, eq=False)
class PhraseModel:
    network: Network
    precedents: Rows
    """The rows of the labelled phrases that may outvote the network."""
    precedent_stems: list[str]

    def votes(self, text: str, cosines: Floats, agreement: Floats) -> tuple[Rows, Floats]:
        """The rows that have a say in the text, the greatest first, and each one's.

        The network's say is 1. `cosines` and `agreement`, which is with the network, are by row.
        """
        coverage = self._coverage(text)
        if " " not in text or coverage.max(initial=0) < _LEAST_COVERAGE:
            return self.precedents[:0], coverage[:0]
        cosines, agreement = cosines[self.precedents], agreement[self.precedents]
        likeness = _MEANING_WEIGHT * cosines + _WORDING_WEIGHT * coverage
        says = np.exp(likeness + _AGREEMENT_WEIGHT * np.log(agreement))
        voters = np.flatnonzero(likeness >= np.sort(likeness)[-_VOTERS:][0])
        voters = voters[np.argsort(-says[voters])]
        return self.precedents[voters], says[voters]

    def _coverage(self, text: str) -> Floats:
        """The share of the text's words that each precedent has, with rare words weighing most."""
        shared, whole = np.zeros(len(self.precedents), np.float32), 1e-9
        for stem in stems(text):
            holders = self._holders.get(stem, [])
            weight = math.log((1 + len(self.precedents)) / (1 + len(holders))) ** 2
            shared[holders] += weight
            whole += weight
        return shared / whole

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for precedent, joined in enumerate(self.precedent_stems):
            for stem in joined.split():
                holders[stem].append(precedent)
        return dict(holders)
