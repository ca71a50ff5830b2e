"""Reading single tensors from the published model, so that its image half is never fetched."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from matchme_embeddings.arrays import Floats
from matchme_embeddings.encoder.model import MODEL, REVISION, VOCABULARY, WIDTH, EncoderUnavailable

TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"
_WEIGHTS = "model.safetensors"


class Checkpoint:
    def __init__(self, folder: Path | None) -> None:
        """From a folder that holds the model, or else from Hugging Face."""
        self.read = _local_reader(folder) if folder else _hub_reader()
        header_length = int.from_bytes(self.read(_WEIGHTS, 0, 8), "little")
        self._start = 8 + header_length
        self._header = json.loads(self.read(_WEIGHTS, 8, self._start))
        table = self._header.get(TOKEN_TABLE, {})
        if (table.get("shape"), table.get("dtype")) != ([VOCABULARY, WIDTH], "F32"):
            raise EncoderUnavailable(f"{folder} does not hold {MODEL}")

    def tensors(self, prefix: str) -> dict[str, Floats]:
        """Those whose names begin so, by the rest of their names. They lie side by side."""
        found = {name: info for name, info in self._header.items() if name.startswith(prefix)}
        offsets = [offset for info in found.values() for offset in info["data_offsets"]]
        first = min(offsets)
        numbers = self._numbers(first, max(offsets))
        return {
            name.removeprefix(prefix): numbers[
                slice(*((offset - first) // 4 for offset in info["data_offsets"]))
            ].reshape(info["shape"])
            for name, info in found.items()
        }

    def token_rows(self, first: int, count: int) -> Floats:
        start = self._header[TOKEN_TABLE]["data_offsets"][0] + first * WIDTH * 4
        return self._numbers(start, start + count * WIDTH * 4).reshape(count, WIDTH)

    def _numbers(self, start: int, end: int) -> Floats:
        return np.frombuffer(self.read(_WEIGHTS, self._start + start, self._start + end), "<f4")


Reader = Callable[[str, int, int | None], bytes]
"""A file's bytes from a start to an end."""


def _local_reader(folder: Path) -> Reader:
    def read(name: str, start: int, end: int | None) -> bytes:
        with (folder / name).open("rb") as file:
            file.seek(start)
            return file.read(None if end is None else end - start)

    return read


def _hub_reader() -> Reader:
    from huggingface_hub import HfFileSystem

    hub = HfFileSystem()

    def read(name: str, start: int, end: int | None) -> bytes:
        with hub.open(f"{MODEL}@{REVISION}/{name}", "rb", cache_type="none") as file:
            file.seek(start)
            return bytes(file.read((end or file.size) - start))

    return read
