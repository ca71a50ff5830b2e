"""The published float32 model as the small files that we run, in steps of about 25 MB."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from matchme_embeddings.arrays import Floats
from matchme_embeddings.encoder.checkpoint import Checkpoint
from matchme_embeddings.encoder.model import (
    GRAPH,
    LAYERS,
    ROTATED_BLOCK,
    ROWS_PER_FILE,
    TOKEN_BLOCK,
    VOCABULARY,
)

_LARGEST_WEIGHT = 64
"""Without VNNI, x86 adds pairs of products in 16 bits, which larger weights would overflow."""

Files = dict[str, bytes]
Step = Callable[[Checkpoint], Files]


def steps() -> dict[str, Step]:
    return {
        "rest": _rest,
        **{f"layer{n}": partial(_layer, n) for n in range(LAYERS)},
        **{f"tokens{n}": partial(_tokens, n) for n in range(VOCABULARY // ROWS_PER_FILE)},
    }


def _rest(checkpoint: Checkpoint) -> Files:
    positions = checkpoint.tensors("text_model.embeddings.position_embedding.")["weight"]
    return {
        "tower.onnx": GRAPH.read_bytes(),
        "tokenizer.model": checkpoint.read("tokenizer.model", 0, None),
        "rotation": _rotation().tobytes(),
        "positions": positions.tobytes(),
        **_files("final_layer_norm.", checkpoint.tensors("text_model.final_layer_norm.")),
        **_files("head.", checkpoint.tensors("text_model.head.")),
    }


def _layer(number: int, checkpoint: Checkpoint) -> Files:
    return _files(f"{number}.", checkpoint.tensors(f"text_model.encoder.layers.{number}."))


def _tokens(number: int, checkpoint: Checkpoint) -> Files:
    rows = checkpoint.token_rows(number * ROWS_PER_FILE, ROWS_PER_FILE)
    weights, scales = _quantized(rows.reshape(-1, TOKEN_BLOCK), 127)
    return {
        f"tokens{number}.weight": weights.tobytes(),
        f"tokens{number}.scale": scales.astype(np.float16).tobytes(),
    }


def _files(prefix: str, tensors: dict[str, Floats]) -> Files:
    files = {}
    for name, tensor in tensors.items():
        if tensor.ndim == 1:
            files[prefix + name] = tensor.tobytes()
        else:
            rotated = tensor.reshape(-1, ROTATED_BLOCK) @ _rotation()
            weights, scales = _quantized(rotated.reshape(tensor.shape), _LARGEST_WEIGHT)
            files[prefix + name] = weights.T.tobytes()
            files[prefix + name.replace("weight", "scale")] = scales.tobytes()
    return files


def _quantized(matrix: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    """Each weight is its byte times its row's scale."""
    scales = np.maximum(np.abs(matrix).max(-1, keepdims=True) / largest, 1e-7)
    return np.rint(matrix / scales).astype(np.int8), scales


def _rotation() -> Floats:
    """The orthogonal Hadamard matrix: applied to both factors, it leaves their product alone."""
    numbers = np.arange(ROTATED_BLOCK)
    signs = (-1.0) ** np.bitwise_count(numbers[:, None] & numbers)
    return np.asarray(signs / np.sqrt(ROTATED_BLOCK), np.float32)
