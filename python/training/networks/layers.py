"""What the networks share."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

EMBEDDING_SIZE = 16
# Boundaries are learnt at this many times their odds, which spreads the faint ones.
POSITIVE_WEIGHT = 4.0
# At strides 1, 2 and 8: the logit of a boundary; those of a boundary and of an object's outline
# nearby; and an embedding. Its first half tells what people join, its second what is one object.
Outputs = tuple[Tensor, Tensor, Tensor]


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision() -> torch.autocast:
    """Bfloat16 is faster where the processor has it, and much slower elsewhere."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device().type, torch.bfloat16, enabled=native, cache_enabled=False)


def normalise(rgb: Tensor) -> Tensor:
    """ImageNet's scaling of (N, 3, H, W) values in 0..255, which every backbone here expects."""
    mean = torch.tensor([123.675, 116.28, 103.53], device=rgb.device).view(1, 3, 1, 1)
    gain = torch.tensor([1 / 58.395, 1 / 57.12, 1 / 57.375], device=rgb.device).view(1, 3, 1, 1)
    return (rgb - mean) * gain


def resized(grid: Tensor, size: Sequence[int]) -> Tensor:
    return functional.interpolate(grid, size, mode="bilinear")


def double(source: Tensor) -> Tensor:
    """A constant factor lets ONNX Runtime keep its blocked layout."""
    return functional.interpolate(source, scale_factor=2, mode="bilinear")


def conv3(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation)
    return nn.Sequential(layer, nn.ReLU(inplace=True))


def split_maps(maps: Tensor) -> tuple[Tensor, Tensor]:
    """Six channels at stride 2 hold four pixels' boundary logits, and the two nearby ones."""
    boundary, nearby = maps.split([4, 2], 1)
    return functional.pixel_shuffle(boundary, 2), nearby
