"""The text tower's weights: loaded through sentence-transformers once, then from a copy.

Importing sentence-transformers takes twice as long as all the rest of a start.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import torch
from huggingface_hub.constants import HF_ASSETS_CACHE
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from matchme_embeddings.hub import load_sentence_transformer

Weights = dict[str, torch.Tensor]


def text_weights(name: str) -> Weights:
    """By their names in the model, with the tokenizer's vocabulary as the bytes of `pieces`."""
    copy = _copy_of(name)
    with suppress(OSError, SafetensorError):
        return load_file(copy)
    model = load_sentence_transformer(name)
    tower = model[0].auto_model.text_model
    weights = {key: w.half() if w.dim() > 1 else w for key, w in tower.state_dict().items()}
    pieces = bytearray(Path(model.tokenizer.vocab_file).read_bytes())
    weights["pieces"] = torch.frombuffer(pieces, dtype=torch.uint8)
    with suppress(OSError, SafetensorError):
        copy.parent.mkdir(parents=True, exist_ok=True)
        save_file(weights, copy)
    return weights


def _copy_of(name: str) -> Path:
    """A model in a folder is copied anew when its files change."""
    files = sorted(Path(name).resolve().glob("*"))
    identity = repr([name, *((file, file.stat().st_mtime) for file in files)])
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    return Path(HF_ASSETS_CACHE) / "matchme" / f"text-tower-{digest}.safetensors"
