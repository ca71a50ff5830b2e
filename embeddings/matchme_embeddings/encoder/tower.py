"""From texts to vectors, with the converted model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from sentencepiece import SentencePieceProcessor

from matchme.game.text import fold
from matchme_embeddings.arrays import Floats, unit
from matchme_embeddings.emoji import spelled_out
from matchme_embeddings.encoder.model import ROWS_PER_FILE, TOKEN_BLOCK, TOKENS, WIDTH

_PADDING = 0


def readable(text: str) -> str:
    """As the model reads best: in lower case, and with names for emoji."""
    return fold(spelled_out(text))


class TextTower:
    def __init__(self, folder: Path, threads: int = 0) -> None:
        """With 0 `threads`, it uses every core."""
        self._folder = folder
        self._tokenizer = SentencePieceProcessor(
            model_proto=(folder / "tokenizer.model").read_bytes()
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Otherwise idle threads spin after each text, and take a core from the tables.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            folder / "tower.onnx", options, ["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text."""
        tokens = np.tile(self._token(_PADDING), (len(texts), TOKENS, 1))
        for row, text in enumerate(texts):
            # The model takes an end token and no start token.
            ids = [*self._tokenizer.encode(readable(text))[: TOKENS - 1], self._tokenizer.eos_id()]
            tokens[row, : len(ids)] = [self._token(token) for token in ids]
        [vectors] = self._session.run(None, {"tokens": tokens})
        return unit(vectors[:, 0])

    def _token(self, token: int) -> Floats:
        number, row = divmod(token, ROWS_PER_FILE)
        name, blocks = self._folder / f"tokens{number}", WIDTH // TOKEN_BLOCK
        weights = np.fromfile(f"{name}.weight", np.int8, WIDTH, offset=row * WIDTH)
        scales = np.fromfile(f"{name}.scale", np.float16, blocks, offset=row * blocks * 2)
        return weights * scales.astype(np.float32).repeat(TOKEN_BLOCK)
