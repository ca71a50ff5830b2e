"""The few array types and steps that every part of this package uses."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.int32]


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / (lengths + 1e-9), np.float32)


def sharpened(weights: Floats, power: float) -> Floats:
    """Probabilities with the same ranking: surer for a power above 1, and less sure below."""
    raised = weights**power
    return np.asarray(raised / raised.sum(-1, keepdims=True), np.float32)


def softmax(scores: Floats) -> Floats:
    return sharpened(np.exp(scores - scores.max(-1, keepdims=True)), 1)
