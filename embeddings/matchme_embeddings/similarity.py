"""Cosine between a word and the cards' names, on any sentence-transformers model."""

import threading
from typing import Any

import numpy as np

from matchme_embeddings.hub import first_line, load_sentence_transformer, stock_vectors
from matchme_embeddings.network import sharpened

_SHARPNESS = 20.0
"""The scale that sentence-transformers models are usually trained with."""


class ModelUnavailable(Exception):
    pass


class NameSimilarity:
    def __init__(self, model: str) -> None:
        self._name = model
        self._model: Any = None
        self._names: dict[tuple[str, ...], np.ndarray] = {}
        self._lock = threading.Lock()

    def spreads(self, names: list[str], words: list[str]) -> list[list[float]]:
        """Blocks, and on the first call loads the model."""
        if not words:
            return []
        with self._lock:
            if self._model is None:
                self._model = self._load()
            if tuple(names) not in self._names:
                self._names[tuple(names)] = stock_vectors(self._model, names)
            cosines = stock_vectors(self._model, words) @ self._names[tuple(names)].T
        spreads: list[list[float]] = sharpened(np.exp(cosines - 1), _SHARPNESS).tolist()
        return spreads

    def _load(self) -> Any:
        try:
            return load_sentence_transformer(self._name)
        except Exception as error:  # The hub and the loaders raise a dozen unrelated types.
            raise ModelUnavailable(
                f"The model {self._name!r} could not be loaded: {first_line(error)}"
            ) from None
