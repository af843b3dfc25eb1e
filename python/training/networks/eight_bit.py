"""Layers that work in bytes. One wiring is either trained through PyTorch or written as ONNX."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

# A byte b stands for (b - zero) * step.
PHOTO, POSITIVE, SIGNED = (1 / 64, 128), (1 / 32, 0), (1 / 16, 128)
Coding = tuple[float, int]
# AVX2 adds two products of a byte and a weight in 16 bits, which larger weights could overflow.
LARGEST_WEIGHT = 63


def _rounded(values: Tensor) -> Tensor:
    return values + (values.round() - values).detach()


def weight_steps(weight: Tensor) -> Tensor:
    return weight.detach().abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-8) / LARGEST_WEIGHT


class Trainable:
    """Rounds as the runtime will, and lets gradients pass straight through."""

    def photo(self, rgb: Tensor, run: int) -> Tensor:
        """Each `run` pixels of a row become one cell."""
        cells = rgb.permute(0, 2, 3, 1).unflatten(2, (-1, run)).flatten(3).permute(0, 3, 1, 2)
        return (cells - PHOTO[1]) * PHOTO[0]

    def convolve(self, layer: nn.Conv2d, source: Tensor, coding: Coding = POSITIVE) -> Tensor:
        weight = layer.weight
        steps = weight_steps(weight)
        settings: Any = layer.stride, layer.padding, layer.dilation
        result = functional.conv2d(source, _rounded(weight / steps) * steps, layer.bias, *settings)
        return self._coded(result, coding)

    def add(self, first: Tensor, second: Tensor) -> Tensor:
        return self._coded(first + second, POSITIVE)

    def spread(self, source: Tensor, factor: int) -> Tensor:
        """Each cell's channels become factor x factor cells, in rows."""
        count, _, height, width = source.shape
        blocks = source.permute(0, 2, 3, 1).unflatten(3, (factor, -1)).transpose(2, 3)
        return blocks.reshape(count, height * factor, width * factor, -1).permute(0, 3, 1, 2)

    def values(self, source: Tensor) -> Tensor:
        return source

    def _coded(self, values: Tensor, coding: Coding) -> Tensor:
        step, zero = coding
        return _rounded((values / step).clamp(-zero, 255 - zero)) * step


Wire = tuple[str, Coding, int]  # A tensor's name, its coding and its channels.


class Written:
    """Gathers standard operators, with no arithmetic on shapes."""

    def __init__(self, network: nn.Module) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, onnx.TensorProto] = {}
        self.input_steps: dict[nn.Conv2d, float] = {}
        self._names = {layer: name for name, layer in network.named_modules()}

    def photo(self, name: str, run: int) -> Wire:
        """From (1, H, W, 3) bytes."""
        cells = self._reshape(name, 0, 0, -1, 3 * run)
        return self._node("Transpose", [cells], perm=[0, 3, 1, 2]), PHOTO, 3 * run

    def convolve(self, layer: nn.Conv2d, source: Wire, coding: Coding = POSITIVE) -> Wire:
        assert layer.bias is not None
        name, steps = self._names[layer], weight_steps(layer.weight)
        bias = layer.bias.detach() / (steps.flatten() * source[1][0])
        inputs = [
            *self._with_coding(*source[:2]),
            self._constant(f"{name}.weight", (layer.weight.detach() / steps).round(), np.int8),
            self._constant(f"{name}.weight.step", steps.flatten(), np.float32),
            self._constant("no_offset", 0, np.int8),
            *self._with_coding("", coding)[1:],
            self._constant(f"{name}.bias", bias.round(), np.int32),
        ]
        self.input_steps[layer] = source[1][0]
        settings = {"strides": layer.stride, "pads": layer.padding * 2, "dilations": layer.dilation}
        return self._node("QLinearConv", inputs, **settings), coding, layer.out_channels

    def add(self, first: Wire, second: Wire) -> Wire:
        total = self._node("Add", [self.values(first), self.values(second)])
        return self._node("QuantizeLinear", self._with_coding(total, POSITIVE)), POSITIVE, first[2]

    def spread(self, source: Wire, factor: int) -> Wire:
        """Channels go last, where the runtime keeps them anyway."""
        name, coding, channels = source[0], source[1], source[2] // factor**2
        name = self._node("Transpose", [name], perm=[0, 2, 3, 1])
        name = self._reshape(name, 0, 0, 0, factor, factor * channels)
        name = self._node("Transpose", [name], perm=[0, 1, 3, 2, 4])
        name = self._reshape(self._reshape(name, 0, 0, 0, -1, channels), 0, -1, 1, 0, channels)
        name = self._node("Squeeze", [name, self._constant("third_axis", [2], np.int64)])
        return self._node("Transpose", [name], perm=[0, 3, 1, 2]), coding, channels

    def values(self, source: Wire) -> str:
        return self._node("DequantizeLinear", self._with_coding(*source[:2]))

    def read_back(self, stored: dict[str, Tensor]) -> None:
        """Gives the layers that were wired the weights of a model file."""
        for layer, input_step in self.input_steps.items():
            weight, steps, bias = (
                stored[f"{self._names[layer]}.{part}"] for part in ("weight", "weight.step", "bias")
            )
            own = {"weight": weight * steps.view(-1, 1, 1, 1), "bias": bias * steps * input_step}
            layer.load_state_dict(own)

    def _reshape(self, name: str, *shape: int) -> str:
        return self._node("Reshape", [name, self._constant(f"shape{shape}", shape, np.int64)])

    def _with_coding(self, name: str, coding: Coding) -> list[str]:
        step, zero = coding
        step_name = self._constant(f"step {step}", step, np.float32)
        return [name, step_name, self._constant(f"zero {zero}", zero, np.uint8)]

    def _constant(self, name: str, values: Any, kind: type) -> str:
        values = values.numpy() if torch.is_tensor(values) else values
        self.constants[name] = numpy_helper.from_array(np.array(values, kind), name)
        return name

    def _node(self, operator: str, inputs: list[str], **settings: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"t{len(self.nodes)}"], **settings))
        return str(self.nodes[-1].output[0])


# The runtime works out the weights' bytes as it loads, and fuses the rest into one operator.
_BYTE_PRODUCT = f"""
product (float[n, k] source, float[k, m] weight) => (float[n, m] result)
{{
    largest = Constant <value_float = {LARGEST_WEIGHT}.0> ()
    sizes = Abs(weight)
    peaks = ReduceMax <axes = [0], keepdims = 0> (sizes)
    weight_steps = Div(peaks, largest)
    scaled = Div(weight, weight_steps)
    rounded = Round(scaled)
    weight_bytes = Cast <to = 3> (rounded)
    bytes, step, zero = DynamicQuantizeLinear(source)
    sums = MatMulInteger(bytes, weight_bytes, zero)
    totals = Cast <to = 1> (sums)
    steps = Mul(step, weight_steps)
    result = Mul(totals, steps)
}}"""


def with_byte_products(nodes: Sequence[onnx.NodeProto], weights: set[str]) -> list[onnx.NodeProto]:
    """The linear layers that have those weights then multiply bytes."""
    turned = {node.output[0] for node in nodes if node.input[:1] and node.input[0] in weights}
    changed = []
    for node in nodes:
        if node.op_type != "MatMul" or node.input[1] not in turned:
            changed.append(node)
            continue
        outer = dict(zip(("source", "weight", "result"), [*node.input, *node.output], strict=True))
        for part in onnx.parser.parse_graph(_BYTE_PRODUCT).node:
            for names in (part.input, part.output):
                names[:] = [outer.get(name, f"{node.output[0]}/{name}") for name in names]
            changed.append(part)
    return changed
