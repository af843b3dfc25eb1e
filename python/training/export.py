"""Turns a trained network into the ONNX file that Python and C++ both run."""

from __future__ import annotations

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

OUTPUTS = ["boundary", "support", "embedding"]
HUB_PREFIX = "vision_encoder."


class Deployed(nn.Module):
    """From (H, W, 3) bytes of any size to the three grids of `leffort::BoundaryCues`."""

    def __init__(self, network: nn.Module, foundation: nn.Module | None) -> None:
        super().__init__()
        self.network, self.foundation = network, foundation

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        height, width = image.shape[:2]
        # Up to a multiple of 16, except that a single spare line, as in BSDS, is dropped.
        rows, columns = (
            torch.as_tensor((side + 14) // 16 * 16).clamp(min=16) for side in (height, width)
        )
        rgb = image.permute(2, 0, 1)[None].float()
        rgb = functional.pad(rgb, (0, columns - width, 0, rows - height), mode="replicate")
        features = self.foundation(rgb) if self.foundation else []
        boundary, support, embedding = self.network(rgb, *features)

        def covering(grid: Tensor, stride: int) -> Tensor:
            extra = [
                (a + stride - 1) // stride - b // stride
                for a, b in ((width, columns), (height, rows))
            ]
            return functional.pad(grid, (0, extra[0], 0, extra[1]), mode="replicate").flatten(0, 1)

        return (
            covering(boundary.sigmoid(), 1).flatten(0, 1),
            covering(support.sigmoid(), 2).flatten(0, 1),
            covering(embedding, 8).permute(1, 2, 0),
        )


def baked(network: nn.Module) -> nn.Module:
    """A copy with its gains multiplied into its weights."""
    # Deep copies share their parametrised classes with the original, so a fresh one is filled.
    copy = type(network)()
    copy.load_state_dict(network.state_dict())
    for module in list(copy.modules()):
        if parametrize.is_parametrized(module):
            parametrize.remove_parametrizations(module, "weight")
    return copy


def export(network: nn.Module, path: Path, foundation: nn.Module | None = None) -> None:
    """Our weights go in at half precision. A foundation's are left out, to be filled by name."""
    network = baked(network)
    buffer = io.BytesIO()
    axes = {name: {0: f"{name}_rows", 1: f"{name}_columns"} for name in ["image", *OUTPUTS]}
    torch.onnx.export(
        Deployed(network, foundation).eval(),
        (torch.zeros(321, 481, 3, dtype=torch.uint8),),
        buffer,
        input_names=["image"],
        output_names=OUTPUTS,
        dynamic_axes=axes,
        opset_version=17,
        do_constant_folding=False,  # Folding would rename and transpose the foundation's weights.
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
    for node in model.graph.node:
        node.ClearField("name")
    model.graph.name = "leffort-best" if foundation else "leffort-fast"
    onnx.save(model, path)
