"""SigLIP's text tower, run with less work.

The tower reads every text padded to 64 tokens, without a mask, so the padding cannot be dropped.
But weights can be packed at half precision, and the last layer needs only the pooled position.
"""

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor
from torch import Tensor
from torch.nn import functional

from matchme_embeddings.hub import SIGLIP_TOKENS
from matchme_embeddings.weights import Weights

_LAYERS = _HEADS = 12
_EPSILON = 1e-6
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")

Linear = Callable[[Tensor], Tensor]


def _linear(weights: Weights, *names: str) -> Linear:
    """The layers as one. For a single text, the time goes into reading weights, so halve them."""
    weight = torch.cat([weights[f"{name}.weight"] for name in names]).float()
    bias = torch.cat([weights[f"{name}.bias"] for name in names])
    if "fbgemm" not in torch.backends.quantized.supported_engines:
        return lambda x: functional.linear(x, weight, bias)
    packed = torch.ops.quantized.linear_prepack_fp16(weight, bias)
    return lambda x: torch.ops.quantized.linear_dynamic_fp16(x, packed)


def _norm(weights: Weights, name: str) -> Linear:
    weight, bias = weights[f"{name}.weight"].clone(), weights[f"{name}.bias"].clone()
    return lambda x: functional.layer_norm(x, weight.shape, weight, bias, _EPSILON)


@dataclass(frozen=True)
class _Layer:
    before_attention: Linear
    query_key_value: Linear
    after_attention: Linear
    before_mlp: Linear
    widen: Linear
    narrow: Linear


def _layer(weights: Weights, name: str) -> _Layer:
    return _Layer(
        _norm(weights, f"{name}.layer_norm1"),
        _linear(weights, *(f"{name}.self_attn.{part}_proj" for part in "qkv")),
        _linear(weights, f"{name}.self_attn.out_proj"),
        _norm(weights, f"{name}.layer_norm2"),
        _linear(weights, f"{name}.mlp.fc1"),
        _linear(weights, f"{name}.mlp.fc2"),
    )


class TextTower:
    """Copies what it needs, so that the file of weights can leave memory."""

    @torch.inference_mode()
    def __init__(self, weights: Weights) -> None:
        self._pieces = SentencePieceProcessor(model_proto=weights["pieces"].numpy().tobytes())
        self._tokens = weights["embeddings.token_embedding.weight"].clone()
        self._positions = weights["embeddings.position_embedding.weight"].float()
        self._layers = [_layer(weights, f"encoder.layers.{n}") for n in range(_LAYERS)]
        self._final_norm, self._head = _norm(weights, "final_layer_norm"), _linear(weights, "head")

    @torch.inference_mode()
    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors, one row a text."""
        state = self._tokens[self._token_ids(texts)] + self._positions
        for layer in self._layers:
            projected = layer.query_key_value(layer.before_attention(state))
            query, key, value = projected.unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
            if layer is self._layers[-1]:
                query, state = query[:, :, -1:], state[:, -1:]
            attended = functional.scaled_dot_product_attention(query, key, value)
            state = state + layer.after_attention(attended.transpose(1, 2).flatten(2))
            wide = functional.gelu(layer.widen(layer.before_mlp(state)), approximate="tanh")
            state = state + layer.narrow(wide)
        return functional.normalize(self._head(self._final_norm(state[:, -1]))).numpy()

    def _token_ids(self, texts: Sequence[str]) -> Tensor:
        """SigLIP reads lower case without punctuation, and pads with its end-of-text token."""
        ids = torch.full((len(texts), SIGLIP_TOKENS), self._pieces.eos_id())
        for row, text in zip(ids, texts, strict=True):
            pieces = self._pieces.encode(_PUNCTUATION.sub("", text.lower()))[: SIGLIP_TOKENS - 1]
            row[: len(pieces)] = torch.tensor(pieces)
        return ids
