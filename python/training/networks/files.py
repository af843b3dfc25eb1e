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
from training.networks.fast import FastNetwork

DESIGNS: dict[str, type[nn.Module]] = {
    "draft": DraftNetwork,
    "fast": FastNetwork,
    "best": BestNetwork,
}
HUB_PREFIX = "vision_encoder."


# Around the network: from (H, W, 3) bytes of any size to the grids of `leffort::BoundaryCues`.
# Sides grow to a multiple of 16, except that a single spare line, as in BSDS, is dropped.
BEFORE = """
before (uint8[rows, columns, 3] image) => (float[1, 3, h, w] rgb)
<int64[1] zero = {0}, int64 fourteen = {14}, int64 sixteen = {16}, int64[6] zeros = {0,0,0,0,0,0}>
{
    size = Shape <end = 2> (image)
    raised = Add(size, fourteen)
    blocks = Div(raised, sixteen)
    rounded = Mul(blocks, sixteen)
    padded = Max(rounded, sixteen)
    growth = Sub(padded, size)
    pads = Concat <axis = 0> (zeros, growth)
    planes = Transpose <perm = [2, 0, 1]> (image)
    batch = Unsqueeze(planes, zero)
    grown = Pad <mode = "edge"> (batch, pads)
    rgb = Cast <to = 1> (grown)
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
    chance_2 = Sigmoid(raw_support)
    plane_1 = Squeeze(chance_1, leading)
    plane_2 = Squeeze(chance_2, leading)
    planes_8 = Squeeze(raw_embedding, zero)
    cells_8 = Transpose <perm = [1, 2, 0]> (planes_8)
    boundary = Pad <mode = "edge"> (plane_1, pads_1)
    support = Pad <mode = "edge"> (plane_2, pads_2)
    embedding = Pad <mode = "edge"> (cells_8, pads_8)
}"""


def export(network: nn.Module) -> onnx.ModelProto:
    """Our weights go in at half precision. A foundation's are left out, to be filled by name."""
    buffer = io.BytesIO()
    torch.onnx.export(
        network.cpu().eval(),
        (torch.zeros(1, 3, 320, 480),),
        buffer,
        input_names=["rgb"],
        output_names=["raw_boundary", "raw_support", "raw_embedding"],
        dynamic_axes={"rgb": {2: "h", 3: "w"}},
        opset_version=17,
        do_constant_folding=False,  # Folding would rename and transpose the foundation's weights.
        keep_initializers_as_inputs=True,  # Otherwise equal tensors would share one name.
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    for tensor in model.graph.initializer:
        if HUB_PREFIX in tensor.name:
            tensor.ClearField("raw_data")
            tensor.doc_string = tensor.name[tensor.name.index(HUB_PREFIX) :]
        else:
            name, values = tensor.name, numpy_helper.to_array(tensor)
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            cast = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    design = next(name for name, kind in DESIGNS.items() if isinstance(network, kind))
    parts = [onnx.parser.parse_graph(BEFORE), model.graph, onnx.parser.parse_graph(AFTER)]
    graph = helper.make_graph(
        [node for part in parts for node in part.node],
        f"leffort-{design}",
        parts[0].input,
        parts[2].output,
        [tensor for part in parts for tensor in part.initializer],
    )
    for node in graph.node:
        node.ClearField("name")
    model.graph.CopyFrom(graph)
    return model


def design_of(path: Path) -> str:
    return str(onnx.load(path).graph.name.removeprefix("leffort-"))


def restore(path: Path) -> nn.Module:
    """A model file is all that training needs to carry on from it."""
    network = DESIGNS[design_of(path)]()
    stored = {
        one.name.removeprefix("network.").removesuffix(".half"): numpy_helper.to_array(one)
        for one in onnx.load(path).graph.initializer
        if not one.doc_string
    }
    own = network.state_dict()
    network.load_state_dict(own | {k: torch.tensor(stored[k]) for k in own if HUB_PREFIX not in k})
    return network.eval()


def fingerprint(path: Path) -> str:
    """Of the network alone, so that refitting its cost keeps what was cached."""
    return hashlib.sha256(onnx.load(path).graph.SerializeToString()).hexdigest()[:16]
