"""From a text that has no entry to probabilities.

A small network reads the encoder's vector beside the labels of the text's own words. An indirect
clue ("second at the Olympics") misleads both, so labelled clues that say the same outvote it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from matchme.game.text import fold
from matchme_embeddings.arrays import Floats, Rows, softmax

PART_FEATURES = 4
_STEM_LETTERS = 5

# Set on `benchmarks/clues/tuning-color.txt`, and on plain phrases that were left out of a fit.
_WORDING_WEIGHT = 6.0
_MEANING_WEIGHT = 20.0
_EVEN_VOTE = 18.3
"""The weighted likeness at which one labelled clue counts as much as the network."""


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
    is_indirect: Floats
    """1 for each precedent that is an indirect clue, else 0."""

    def likeness(self, text: str) -> Floats:
        """The cosine of the text's words to each precedent's, with rare words weighing most."""
        shared, length = np.zeros(len(self.precedents), np.float32), 0.0
        for stem in stems(text):
            holders = self._holders.get(stem, [])
            weight = self._weight(len(holders))
            shared[holders] += weight
            length += weight
        return np.asarray(shared / np.sqrt(length * self._lengths + 1e-9), np.float32)

    def votes(self, text: str, cosines: Floats) -> Floats:
        """Each precedent's say, where the network's is 1. `cosines` are of their embeddings."""
        likeness = _WORDING_WEIGHT * self.likeness(text) + _MEANING_WEIGHT * cosines
        return np.asarray(np.exp(likeness - _EVEN_VOTE))

    def _weight(self, holders: int) -> float:
        return float(np.log((1 + len(self.precedents)) / (1 + holders)) ** 2)

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for precedent, joined in enumerate(self.precedent_stems):
            for stem in joined.split():
                holders[stem].append(precedent)
        return dict(holders)

    @cached_property
    def _lengths(self) -> Floats:
        lengths = np.zeros(len(self.precedents), np.float32)
        for holders in self._holders.values():
            lengths[holders] += self._weight(len(holders))
        return lengths
