"""Which model the encoder is, and its sizes."""

from pathlib import Path

MODEL = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
GRAPH = Path(__file__).with_name("tower.onnx")
"""The operations, without weights. `training/graph.py` writes it, so that users need no `onnx`."""

LAYERS = HEADS = 12
WIDTH = 768
MLP_WIDTH = 3072
VOCABULARY = 256_000
TOKENS = 64
"""Every text is padded to this length. The model has no mask, so padding changes the result."""

ROTATED_BLOCK = 64
"""Weights and activations are 8-bit. A few outsized numbers would take up that whole range, so
each block of this many is first rotated by a Hadamard matrix, which evens them out."""
TOKEN_BLOCK = 128
"""The token table is 8-bit too, with a scale for each block of this many."""
ROWS_PER_FILE = 8000
"""It stays on disk, in files of this many rows."""


class EncoderUnavailable(Exception):
    pass


def first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
