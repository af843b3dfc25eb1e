"""What the networks share. Each returns boundary logits, support logits and a region embedding."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

EMBEDDING_SIZE = 16
Outputs = tuple[Tensor, Tensor, Tensor]  # At strides 1, 2 and 8.


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision() -> torch.autocast:
    """Bfloat16 is faster where the processor has it, and much slower elsewhere."""
    if device().type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported(False))
    native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native)


def normalise(rgb: Tensor) -> Tensor:
    """ImageNet's scaling of (N, 3, H, W) values in 0..255, which every backbone here expects."""
    mean = torch.tensor([123.675, 116.28, 103.53], device=rgb.device).view(1, 3, 1, 1)
    gain = torch.tensor([1 / 58.395, 1 / 57.12, 1 / 57.375], device=rgb.device).view(1, 3, 1, 1)
    return (rgb - mean) * gain


def double(source: Tensor) -> Tensor:
    """A constant factor lets ONNX Runtime keep its blocked layout."""
    return functional.interpolate(source, scale_factor=2, mode="bilinear")


def conv3(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation)
    return nn.Sequential(convolution, nn.ReLU(inplace=True))


def split_maps(maps: Tensor) -> tuple[Tensor, Tensor]:
    """Five channels at stride 2 hold four pixels' boundary logits, and the support's."""
    boundary, support = maps.split([4, 1], 1)
    return functional.pixel_shuffle(boundary, 2), support
