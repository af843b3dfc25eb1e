"""From a network to the ONNX graph that Python and C++ both run, and back."""

from __future__ import annotations

import hashlib
import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from training.networks.best import BestNetwork
from training.networks.draft import DraftNetwork
from training.networks.eight_bit import Written, with_byte_products
from training.networks.fast import FastNetwork
from training.networks.hiera import HUB_PREFIX

DESIGNS: dict[str, type[nn.Module]] = {
    "draft": DraftNetwork,
    "fast": FastNetwork,
    "best": BestNetwork,
}
OUTLINE_SHARE = 0.5  # Of `support`. The rest is the chance that people draw a boundary nearby.
RAW = ["raw_boundary", "raw_nearby", "raw_embedding"]
Parts = tuple[list[onnx.NodeProto], list[onnx.TensorProto]]

# Around the network: from (H, W, 3) bytes of any size to the grids of `leffort::BoundaryCues`.
# Sides grow to a multiple of 32, except that a single spare line, as in BSDS, is dropped.
BEFORE = """
before (uint8[rows, columns, 3] image) => (uint8[1, h, w, 3] padded)
<int64[1] zero = {0}, int64 thirty = {30}, int64 block = {32}, int64[2] lines = {0, -1},
 int64[1] back = {-3}, int64[1] far = {2147483647}, int64[1] across = {1},
 int64[2] copies = {1, 31}, int64[2] spare = {0, 31},
 int64[2] bytes = {1, 3}, int64[3] pixels = {0, -1, 3}>
{
    size = Shape <end = 2> (image)
    raised = Add(size, thirty)
    blocks = Div(raised, block)
    rounded = Mul(blocks, block)
    sides = Max(rounded, block)
    growth = Sub(sides, size)
    # Pad is slow on a short last axis, so whole rows get too many of their last pixel and are cut.
    flat = Reshape(image, lines)
    last = Slice(flat, back, far, across)
    filler = Tile(last, copies)
    wide = Concat <axis = 1> (flat, filler)
    change = Sub(growth, spare)
    change_in_bytes = Mul(change, bytes)
    pads = Concat <axis = 0> (zero, zero, change_in_bytes)
    fitted = Pad <mode = "edge"> (wide, pads)
    grown = Reshape(fitted, pixels)
    padded = Unsqueeze(grown, zero)
}"""
AFTER = """
after () => (float[rows, columns] boundary, float[a, b] support, float[c, d, 16] embedding)
<int64[2] leading = {0, 1}, int64[2] two_zeros = {0, 0}, int64 two = {2}, int64 eight = {8}>
{
    # `growth` is -1 or more, and division rounds toward 0, so rounding down takes a detour.
    lifted = Add(growth, eight)
    halves = Div(lifted, two)
    eighths = Div(lifted, eight)
    four = Constant <value_int = 4> ()
    one = Constant <value_int = 1> ()
    extra_1 = Neg(growth)
    extra_2 = Sub(four, halves)
    extra_8 = Sub(one, eighths)
    pads_1 = Concat <axis = 0> (two_zeros, extra_1)
    pads_2 = Concat <axis = 0> (two_zeros, extra_2)
    pads_8 = Concat <axis = 0> (two_zeros, zero, extra_8, zero)
    chance_1 = Sigmoid(raw_boundary)
    chances_2 = Sigmoid(raw_nearby)
    chance_2 = Conv(chances_2, support_mix)
    plane_1 = Squeeze(chance_1, leading)
    plane_2 = Squeeze(chance_2, leading)
    # A distance is then the root mean square of those in the two halves.
    root_of_half = Constant <value_float = 0.70710678> ()
    scaled_8 = Mul(raw_embedding, root_of_half)
    planes_8 = Squeeze(scaled_8, zero)
    cells_8 = Transpose <perm = [1, 2, 0]> (planes_8)
    boundary = Pad <mode = "edge"> (plane_1, pads_1)
    support = Pad <mode = "edge"> (plane_2, pads_2)
    embedding = Pad <mode = "edge"> (cells_8, pads_8)
}"""


def export(network: nn.Module) -> onnx.ModelProto:
    network = network.cpu().eval()
    nodes, tensors = _in_bytes(network) if isinstance(network, DraftNetwork) else _traced(network)
    before, after = onnx.parser.parse_graph(BEFORE), onnx.parser.parse_graph(AFTER)
    mix = np.array([1 - OUTLINE_SHARE, OUTLINE_SHARE], np.float32).reshape(1, 2, 1, 1)
    design = next(name for name, kind in DESIGNS.items() if isinstance(network, kind))
    graph = helper.make_graph(
        [*before.node, *nodes, *after.node],
        f"leffort-{design}",
        before.input,
        after.output,
        [
            *before.initializer,
            *tensors,
            *after.initializer,
            numpy_helper.from_array(mix, "support_mix"),
        ],
    )
    for index, node in enumerate(graph.node):
        node.name = str(index)  # Short, and unique: older runtimes name what they fuse after it.
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def _in_bytes(network: DraftNetwork) -> Parts:
    written = Written(network)
    outputs = zip(network.wire(written, "padded"), RAW, strict=True)
    ends = [helper.make_node("Identity", [source], [name]) for source, name in outputs]
    return written.nodes + ends, list(written.constants.values())


def _traced(network: nn.Module) -> Parts:
    """Our weights go in at half precision. A foundation's are left out, to be filled by name."""
    buffer = io.BytesIO()
    torch.onnx.export(
        network,
        (torch.zeros(1, 3, 320, 480),),
        buffer,
        input_names=["rgb"],
        output_names=RAW,
        dynamic_axes={"rgb": {2: "h", 3: "w"}},
        opset_version=17,
        do_constant_folding=False,  # Folding would rename and transpose the foundation's weights.
        keep_initializers_as_inputs=True,  # Otherwise equal tensors would share one name.
        dynamo=False,
    )
    graph = onnx.load_from_string(buffer.getvalue()).graph
    nodes = [
        helper.make_node("Transpose", ["padded"], ["planes"], perm=[0, 3, 1, 2]),
        helper.make_node("Cast", ["planes"], ["rgb"], to=onnx.TensorProto.FLOAT),
    ]
    for tensor in graph.initializer:
        if network.get_parameter(name := tensor.name).requires_grad:
            values = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(values, f"{name}.half"))
            nodes.append(helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
        else:
            tensor.ClearField("raw_data")
            tensor.doc_string = HUB_PREFIX + name.removeprefix("backbone.")
    frozen = {tensor.name for tensor in graph.initializer if tensor.doc_string}
    return [*nodes, *with_byte_products(graph.node, frozen)], list(graph.initializer)


def design_of(path: Path) -> str:
    return str(onnx.load(path).graph.name.removeprefix("leffort-"))


def restore(path: Path) -> nn.Module:
    """A model file is all that training needs to carry on from it."""
    network = DESIGNS[design_of(path)]()
    stored = {
        one.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(one))
        for one in onnx.load(path).graph.initializer
        if not one.doc_string
    }
    if isinstance(network, DraftNetwork):
        network.wire(written := Written(network), "padded")
        written.read_back(stored)
    else:
        own = {k: stored[k] for k, one in network.named_parameters() if one.requires_grad}
        network.load_state_dict(own, strict=False)
    return network.eval()


def fingerprint(path: Path) -> str:
    """Of the network alone, so that refitting its cost keeps what was cached."""
    return hashlib.sha256(onnx.load(path).graph.SerializeToString()).hexdigest()[:16]
