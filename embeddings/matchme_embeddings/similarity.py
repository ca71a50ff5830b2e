"""Cosine between a word and the cards' names, on any sentence-transformers model."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from matchme_embeddings.arrays import Floats, softmax
from matchme_embeddings.encoder.model import TOKENS, first_line

INSTALL_TORCH = (
    "needs sentence-transformers. In a clone, add `--extra similarity` after `uv run`, or else run "
    '`pip install ".[similarity]"`.'
)
_SCALE = 20.0
"""The scale that sentence-transformers models are usually trained with."""


class ModelUnavailable(Exception):
    pass


class NameSimilarity:
    def __init__(self, model: str) -> None:
        self._name = model
        self._model: Any = None
        self._names: dict[tuple[str, ...], Floats] = {}
        self._lock = threading.Lock()

    def probabilities(self, names: tuple[str, ...], queries: Sequence[str]) -> list[list[float]]:
        """For each query, over the names. Blocks, and on the first call loads the model."""
        if not queries:
            return []
        with self._lock:
            if self._model is None:
                self._model = load_sentence_transformer(self._name)
            if names not in self._names:
                self._names[names] = stock_vectors(self._model.encode_document, names)
            cosines = stock_vectors(self._model.encode_query, queries) @ self._names[names].T
        rows: list[list[float]] = softmax(_SCALE * cosines).tolist()
        return rows


def load_sentence_transformer(name: str, revision: str | None = None) -> Any:
    """From a folder or the local cache if it is there, else downloaded with a progress bar."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise ModelUnavailable(f"similarity:MODEL {INSTALL_TORCH}") from None
    from huggingface_hub.utils.tqdm import enable_progress_bars
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    enable_progress_bars()
    try:
        try:
            return SentenceTransformer(name, device="cpu", revision=revision, local_files_only=True)
        except (OSError, ValueError, TypeError):
            return SentenceTransformer(name, device="cpu", revision=revision)
    except Exception as error:  # The hub and the loaders raise a dozen unrelated types.
        cause = first_line(error)
        raise ModelUnavailable(f"The model {name!r} could not be loaded: {cause}.") from None


def stock_vectors(encode: Any, texts: Sequence[str]) -> Floats:
    """Unit vectors from one of a model's own `encode` methods."""
    options = {}
    if type(encode.__self__.transformers_model).__name__.startswith("Siglip"):
        # SigLIP was trained on padded text. Without this it gives wrong vectors and no error.
        options["processing_kwargs"] = {"text": {"padding": "max_length", "max_length": TOKENS}}
    vectors = encode(list(texts), normalize_embeddings=True, show_progress_bar=False, **options)
    return np.asarray(vectors, np.float32)
