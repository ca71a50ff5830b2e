"""The small network that carries the lexicon's labels over to any encoded word."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def sharpened(spreads: Floats, power: float) -> Floats:
    """The same ranking, surer for a power above 1 and less sure below."""
    raised = spreads**power
    return np.asarray(raised / raised.sum(-1, keepdims=True), np.float32)


@dataclass(frozen=True)
class Network:
    """One hidden layer, from a unit vector to a spread over the cards."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def spreads(self, vectors: Floats) -> Floats:
        scores = np.maximum(vectors @ self.hidden + self.hidden_bias, 0) @ self.output
        scores += self.output_bias
        return sharpened(np.exp(scores - scores.max(-1, keepdims=True)), 1)

    def sharpened(self, power: float) -> Self:
        return replace(self, output=self.output * power, output_bias=self.output_bias * power)
