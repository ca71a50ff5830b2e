"""SigLIP's text tower, loaded through sentence-transformers and run with less work.

The tower reads every text padded to 64 tokens, without a mask, so the padding cannot be dropped.
But at some padded positions it ends up in nearly the same state whatever the text. Their keys and
values are worked out once; and in the last layer only the pooled position is needed at all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from matchme_embeddings.hub import SIGLIP_TOKENS, load_sentence_transformer

_HEADS = 12
# Found by measuring, for each position, how far freezing it moves the pooled vector.
_STILL = (13, 14, 16, 17, 18, 22, 39, 43, 48, 49, 52, 57, 58)
_MOVING = [position for position in range(SIGLIP_TOKENS) if position not in _STILL]
_LONGEST_SHORT_TEXT = 11
_ORDINARY_TEXTS = ("kettle", "relief", "a walk by the river", "leopard", "marco polo", "invent")

Linear = Callable[[Tensor], Tensor]


def _linear(*parts: Any) -> Linear:
    """The layers as one. For a single text, the time goes into reading weights, so halve them."""
    weight = torch.cat([part.weight for part in parts])
    bias = torch.cat([part.bias for part in parts])
    if "fbgemm" not in torch.backends.quantized.supported_engines:
        return lambda x: functional.linear(x, weight, bias)
    packed = torch.ops.quantized.linear_prepack_fp16(weight, bias)
    return lambda x: torch.ops.quantized.linear_dynamic_fp16(x, packed)


def _norm(layer: Any) -> Linear:
    weight, bias, eps = layer.weight.clone(), layer.bias.clone(), layer.eps
    return lambda x: functional.layer_norm(x, weight.shape, weight, bias, eps)


@dataclass
class _Layer:
    before_attention: Linear
    query_key_value: Linear
    after_attention: Linear
    before_mlp: Linear
    widen: Linear
    narrow: Linear
    still: Tensor | None = None
    """Keys and values at the still positions."""


class TextTower:
    """Copies what it needs, so that the checkpoint and its image tower can leave memory."""

    @torch.inference_mode()
    def __init__(self, name: str) -> None:
        model = load_sentence_transformer(name)
        tower = model[0].auto_model.text_model
        self._tokenizer = model.tokenizer
        self._tokens = tower.embeddings.token_embedding.weight.half()
        self._positions = tower.embeddings.position_embedding.weight.clone()
        self._layers = [
            _Layer(
                _norm(layer.layer_norm1),
                _linear(layer.self_attn.q_proj, layer.self_attn.k_proj, layer.self_attn.v_proj),
                _linear(layer.self_attn.out_proj),
                _norm(layer.layer_norm2),
                _linear(layer.mlp.fc1),
                _linear(layer.mlp.fc2),
            )
            for layer in tower.encoder.layers
        ]
        self._final_norm, self._head = _norm(tower.final_layer_norm), _linear(tower.head)
        self._run(self._token_ids(_ORDINARY_TEXTS), short=False)

    @torch.inference_mode()
    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors, one row a text."""
        ids = self._token_ids(texts)
        is_short = ids[:, _LONGEST_SHORT_TEXT] == self._tokenizer.pad_token_id
        vectors = torch.empty(len(texts), self._positions.shape[1])
        for rows, short in ((is_short, True), (~is_short, False)):
            if rows.any():
                vectors[rows] = self._run(ids[rows], short)
        return functional.normalize(vectors).numpy()

    def _token_ids(self, texts: Sequence[str]) -> Tensor:
        batch = self._tokenizer(
            list(texts), padding="max_length", max_length=SIGLIP_TOKENS, truncation=True
        )
        return torch.tensor(batch["input_ids"])

    def _run(self, ids: Tensor, short: bool) -> Tensor:
        state = self._tokens[ids] + self._positions
        if short:
            state = state[:, _MOVING]
        for layer in self._layers:
            projected = layer.query_key_value(layer.before_attention(state))
            heads = projected.unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
            query, keys_values = heads[0], heads[1:]
            if layer.still is None:
                layer.still = keys_values[..., _STILL, :].mean(1, keepdim=True)
            if short:
                keys_values = torch.cat(
                    [keys_values, layer.still.expand(-1, len(ids), -1, -1, -1)], 3
                )
            if layer is self._layers[-1]:
                query, state = query[:, :, -1:], state[:, -1:]
            attended = functional.scaled_dot_product_attention(
                query, keys_values[0], keys_values[1]
            )
            state = state + layer.after_attention(attended.transpose(1, 2).flatten(2))
            wide = functional.gelu(layer.widen(layer.before_mlp(state)), approximate="tanh")
            state = state + layer.narrow(wide)
        return self._head(self._final_norm(state[:, -1]))
