"""The labels' vectors, kept between fits: encoding them all takes far longer than the fit."""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np
from platformdirs import user_cache_path
from rich.progress import track

from matchme_embeddings.arrays import Floats
from matchme_embeddings.encoder import store
from matchme_embeddings.encoder.tower import TextTower, readable

_BATCH = 4
_SAVE_EVERY = 512


def cached_vectors(texts: Sequence[str], threads: int = 0) -> Floats:
    """What `TextTower.encode` gives."""
    model = store.default_folder()
    folder = user_cache_path("matchme") / "vectors" / model.name
    folder.mkdir(parents=True, exist_ok=True)
    texts = [readable(text) for text in texts]
    wanted = dict.fromkeys(texts)
    known: dict[str, Floats] = {}
    for path in folder.glob("*.npz"):
        with np.load(path) as part:
            if wanted.keys() & (saved := part["texts"].tolist()):
                known.update(zip(saved, part["vectors"], strict=True))
    if missing := [text for text in wanted if text not in known]:
        store.prepare(model, None, lambda done, total: None)
        tower = TextTower(model, threads)
        for start in track(range(0, len(missing), _SAVE_EVERY), f"Encoding {len(missing)} texts"):
            chunk = missing[start : start + _SAVE_EVERY]
            batches = (chunk[at : at + _BATCH] for at in range(0, len(chunk), _BATCH))
            vectors = np.concatenate([tower.encode(batch) for batch in batches], dtype=np.float16)
            known.update(zip(chunk, vectors, strict=True))
            unfinished = folder / f"{uuid4().hex}.part"
            with unfinished.open("wb") as file:
                np.savez(file, texts=chunk, vectors=vectors)
            unfinished.replace(unfinished.with_suffix(".npz"))
    return np.array([known[text] for text in texts], np.float32)
