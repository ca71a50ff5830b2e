"""The lexicon's vectors, kept between fits: encoding them all takes far longer than the fit."""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np
from platformdirs import user_cache_path
from rich.progress import track

from matchme_embeddings.encoder import MODEL
from matchme_embeddings.network import Floats
from matchme_embeddings.siglip import TextTower
from matchme_embeddings.weights import text_weights

_BATCH = 8
_SAVE_EVERY = 512


def cached_vectors(texts: Sequence[str]) -> Floats:
    folder = user_cache_path("matchme") / "vectors" / MODEL.replace("/", "--")
    folder.mkdir(parents=True, exist_ok=True)
    known: dict[str, Floats] = {}
    for path in folder.glob("*.npz"):
        with np.load(path) as part:
            known.update(zip(part["texts"].tolist(), part["vectors"], strict=True))
    texts = [text.lower() for text in texts]
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        tower = TextTower(text_weights(MODEL))
        for start in track(range(0, len(missing), _SAVE_EVERY), f"Encoding {len(missing)} words"):
            chunk = missing[start : start + _SAVE_EVERY]
            batches = (chunk[at : at + _BATCH] for at in range(0, len(chunk), _BATCH))
            vectors = np.concatenate([tower.vectors(batch) for batch in batches])
            known.update(zip(chunk, vectors, strict=True))
            unfinished = folder / f"{uuid4().hex}.part"
            with unfinished.open("wb") as file:
                np.savez(file, texts=chunk, vectors=vectors)
            unfinished.replace(unfinished.with_suffix(".npz"))
    return np.array([known[text] for text in texts])
