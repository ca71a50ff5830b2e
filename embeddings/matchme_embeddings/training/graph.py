"""The text tower as an ONNX graph, whose weights stand in files beside it.

`python -m matchme_embeddings.training.graph` writes it anew.
"""

from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from matchme_embeddings.encoder.model import (
    GRAPH,
    HEADS,
    LAYERS,
    MLP_WIDTH,
    ROTATED_BLOCK,
    TOKENS,
    WIDTH,
)

_RUNTIME = "com.microsoft"
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)


def tower_graph() -> bytes:
    """From `tokens`, already looked up, to an embedding for each text."""
    graph = _Graph()
    state = graph.node("Add", "tokens", graph.file("positions", TOKENS, WIDTH))
    for number in range(LAYERS):
        state = _layer(graph, state, number)
    embedding = graph.linear(graph.quantized(graph.norm(state, "final_layer_norm")), "head")

    def tensor(name: str, *shape: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", *shape])

    inputs, outputs = [tensor("tokens", TOKENS, WIDTH)], [tensor(embedding, 1, WIDTH)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "text_tower", inputs, outputs, [*graph.weights.values()]),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def _layer(graph: "_Graph", state: str, number: int) -> str:
    normed = graph.norm(state, f"{number}.layer_norm1")
    asking = answering = graph.quantized(normed)
    if number == LAYERS - 1:
        # The embedding is read off the last position alone.
        asking, state = graph.quantized(graph.last_position(normed)), graph.last_position(state)
    query, key, value = (
        graph.linear(source, f"{number}.self_attn.{part}_proj")
        for part, source in zip("qkv", (asking, answering, answering), strict=True)
    )
    attended = graph.node("MultiHeadAttention", query, key, value, domain=_RUNTIME, num_heads=HEADS)
    attended = graph.linear(graph.quantized(attended), f"{number}.self_attn.out_proj")
    state = graph.node("Add", state, attended)
    normed = graph.norm(state, f"{number}.layer_norm2")
    wide = graph.linear(graph.quantized(normed), f"{number}.mlp.fc1", MLP_WIDTH)
    activated = graph.quantized(graph.node("FastGelu", wide, domain=_RUNTIME), MLP_WIDTH)
    return graph.node("Add", state, graph.linear(activated, f"{number}.mlp.fc2"))


class _Quantized(NamedTuple):
    """Rotated activations as bytes, with each position's largest magnitude."""

    values: str
    magnitudes: str
    width: int


class _Graph:
    """Each method adds to the graph, and returns the name of the result."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: dict[str, Any] = {}

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, value: Any) -> str:
        self.weights[repr(value)] = numpy_helper.from_array(np.asarray(value), repr(value))
        return repr(value)

    def file(self, name: str, *shape: int, data_type: int = TensorProto.FLOAT) -> str:
        self.weights[name] = TensorProto(
            name=name, dims=shape, data_type=data_type, data_location=TensorProto.EXTERNAL
        )
        self.weights[name].external_data.add(key="location", value=name)
        return name

    def last_position(self, state: str) -> str:
        return self.node("Gather", state, self.constant([TOKENS - 1]), axis=1)

    def norm(self, state: str, name: str) -> str:
        weight, bias = self.file(f"{name}.weight", WIDTH), self.file(f"{name}.bias", WIDTH)
        return self.node("LayerNormalization", state, weight, bias, epsilon=1e-6)

    def quantized(self, state: str, width: int = WIDTH) -> _Quantized:
        blocks = self.node("Reshape", state, self.constant([0, -1, ROTATED_BLOCK]))
        rotated = self.node("MatMul", blocks, self.file("rotation", ROTATED_BLOCK, ROTATED_BLOCK))
        rotated = self.node("Reshape", rotated, self.constant([0, -1, width]))
        magnitudes = self.node("ReduceMax", self.node("Abs", rotated), axes=[-1])
        scaled = self.node("Div", rotated, magnitudes)
        values = self.node("QuantizeLinear", scaled, self.constant(_STEP), self.constant(_ZERO))
        return _Quantized(values, magnitudes, width)

    def linear(self, source: _Quantized, name: str, outputs: int = WIDTH) -> str:
        weight = self.file(f"{name}.weight", source.width, outputs, data_type=TensorProto.INT8)
        product = self.node(
            "MatMulIntegerToFloat",
            *(source.values, weight),
            *(self.constant(_STEP), self.file(f"{name}.scale", outputs)),
            self.constant(_ZERO),
            domain=_RUNTIME,
        )
        product = self.node("Mul", product, source.magnitudes)
        return self.node("Add", product, self.file(f"{name}.bias", outputs))


if __name__ == "__main__":
    GRAPH.write_bytes(tower_graph())
