"""Getting and calling a sentence-transformers model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIGLIP_TOKENS = 64


def load_sentence_transformer(name: str) -> Any:
    """From a folder or the local cache if it is there, else downloaded with a progress bar."""
    from huggingface_hub.utils.tqdm import enable_progress_bars
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    enable_progress_bars()
    try:
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    except (OSError, ValueError, TypeError):
        return SentenceTransformer(name, device="cpu")


def stock_vectors(model: Any, texts: Sequence[str]) -> NDArray[np.float32]:
    """Unit vectors from the model's own `encode`."""
    options = {}
    if type(model.transformers_model).__name__.startswith("Siglip"):
        # SigLIP was trained on padded text. Without this it gives wrong vectors and no error.
        padding = {"padding": "max_length", "max_length": SIGLIP_TOKENS}
        options["processing_kwargs"] = {"text": padding}
    vectors = model.encode(
        list(texts), normalize_embeddings=True, show_progress_bar=False, **options
    )
    return np.asarray(vectors, np.float32)


def first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
