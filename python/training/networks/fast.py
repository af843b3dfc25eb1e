"""A thinned MobileNetV3 under a pyramid decoder. Both sides of the input are multiples of 16."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.networks.layers import EMBEDDING_SIZE, Outputs, conv3, double, normalise, split_maps

# For strides 4, 8 and 16, each block's hidden and output channels and its kernel. Hidden widths
# are multiples of 16, since ONNX Runtime pads them to that.
STAGES = (
    [(48, 24, 3), (64, 24, 3)],
    [(64, 40, 5), (96, 40, 5), (96, 40, 5)],
    [(192, 80, 3), (128, 80, 3), (128, 80, 3), (128, 80, 3), (320, 112, 3), (384, 112, 3)],
)


class Depthwise(nn.Conv2d):
    def __init__(self, channels: int, kernel: int = 3, stride: int = 1) -> None:
        super().__init__(channels, channels, kernel, stride, kernel // 2, groups=channels)

    def forward(self, features: Tensor) -> Tensor:
        # On a CPU, bfloat16 gradients through strided kernels, or of wide ones, are very slow.
        is_strided = self.stride != (1, 1) and features.requires_grad
        if not is_strided and not (self.kernel_size != (3, 3) and self.weight.requires_grad):
            return super().forward(features)
        with torch.autocast("cpu", enabled=False):
            return super().forward(features.float())


class Gate(nn.Module):
    """Squeeze and excitation: the whole picture weighs each channel."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.squeeze, self.excite = nn.Conv2d(channels, 128, 1), nn.Conv2d(128, channels, 1)

    def forward(self, features: Tensor) -> Tensor:
        means = functional.adaptive_avg_pool2d(features, 1)
        return features * functional.hardsigmoid(self.excite(self.squeeze(means).relu()))


class Block(nn.Module):
    """MobileNet's inverted residual."""

    def __init__(
        self, inputs: int, hidden: int, outputs: int, kernel: int, stride: int, bend: nn.Module
    ) -> None:
        super().__init__()
        self.expand = nn.Conv2d(inputs, hidden, 1)
        self.spread = Depthwise(hidden, kernel, stride)
        self.gate = Gate(hidden) if hidden > 256 else nn.Identity()
        self.project = nn.Conv2d(hidden, outputs, 1)
        self.bend, self.is_residual = bend, stride == 1 and inputs == outputs

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.bend(self.spread(self.bend(self.expand(features))))
        change = self.project(self.gate(hidden))
        return features + change if self.is_residual else change


class FastNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 16, 3, 2, 1), nn.Hardswish())
        self.first = nn.Sequential(Depthwise(16), nn.ReLU(inplace=True), nn.Conv2d(16, 16, 1))
        self.stages, channels = nn.ModuleList(), [16]
        for blocks in STAGES:
            bend = nn.Hardswish() if blocks is STAGES[-1] else nn.ReLU(inplace=True)
            stage, inputs = nn.Sequential(), channels[-1]
            for hidden, outputs, kernel in blocks:
                stage.append(Block(inputs, hidden, outputs, kernel, 1 if stage else 2, bend))
                inputs = outputs
            self.stages.append(stage)
            channels.append(inputs)
        widths = [16, 24, 48, 64]
        self.lateral = nn.ModuleList(
            nn.Conv2d(c, w, 1) for c, w in zip(channels, widths, strict=True)
        )
        self.mix = nn.ModuleList(conv3(w, w) for w in widths[1:])
        self.context = nn.ModuleList(
            nn.Sequential(conv3(64, 48, dilation=dilation), nn.Conv2d(48, 64, 1))
            for dilation in (2, 4)
        )
        self.narrow = nn.ModuleList(
            nn.Conv2d(a, b, 1) for a, b in zip(widths[1:], widths, strict=False)
        )
        self.maps = nn.Sequential(Depthwise(16), nn.Conv2d(16, 6, 1))
        self.embed = nn.Conv2d(widths[2], EMBEDDING_SIZE, 1)
        self.embed_context = nn.Conv2d(widths[3], EMBEDDING_SIZE, 1)

    def forward(self, rgb: Tensor) -> Outputs:
        features = self.stem(normalise(rgb))
        stages = [features + self.first(features)]
        for stage in self.stages:
            stages.append(stage(stages[-1]))
        finest, fine, middle, coarse = (
            lateral(one) for lateral, one in zip(self.lateral, stages, strict=True)
        )
        coarse = self.mix[2](coarse.relu())
        for widen in self.context:
            coarse = coarse + widen(coarse)
        middle = self.mix[1]((middle + double(self.narrow[2](coarse))).relu())
        fine = self.mix[0]((fine + double(self.narrow[1](middle))).relu())
        maps = self.maps((finest + double(self.narrow[0](fine))).relu())
        return (*split_maps(maps), self.embed(middle) + double(self.embed_context(coarse)))
