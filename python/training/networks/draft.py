"""A U-net of dense 8-bit convolutions at strides 4 to 32. Both sides are multiples of 32."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from torch import Tensor, nn

from training.networks.eight_bit import SIGNED, Trainable, Written
from training.networks.layers import EMBEDDING_SIZE, Outputs

WIDTHS, DEPTHS_DOWN, DEPTHS_UP = (32, 32, 64, 96), (0, 2, 2, 2), (1, 1, 2)


def convolution(
    inputs: int, outputs: int, kernel: int = 3, stride: int = 1, gain: float = 1.4
) -> nn.Conv2d:
    """There are no norm layers, so the starting sizes matter."""
    layer = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2)
    nn.init.normal_(layer.weight, std=gain / (inputs * kernel**2) ** 0.5)
    nn.init.zeros_(layer.bias)
    return layer


class Stage(nn.ModuleList):
    """Residual pairs of layers, after a plain one if the count is odd."""

    def __init__(self, width: int, depth: int) -> None:
        gains = [1.4] * (depth % 2) + [1.4, 0.3] * (depth // 2)
        super().__init__(convolution(width, width, gain=gain) for gain in gains)

    def wire(self, ops: Trainable | Written, features: Any) -> Any:
        layers = list(self)
        if len(layers) % 2:
            features = ops.convolve(layers.pop(0), features)
        for first, second in zip(layers[::2], layers[1::2], strict=True):
            change = ops.convolve(second, ops.convolve(first, features), SIGNED)
            features = ops.add(features, change)
        return features


class DraftNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Four pixels of a row make one cell's channels: the runtime is slow with three.
        self.stem = nn.Conv2d(12, WIDTHS[0], (4, 1), (4, 1))
        nn.init.normal_(self.stem.weight, std=0.2)
        self.shrink = nn.ModuleList(convolution(a, b, stride=2) for a, b in pairwise(WIDTHS))
        self.down = nn.ModuleList(map(Stage, WIDTHS, DEPTHS_DOWN))
        self.grow = nn.ModuleList(convolution(b, 4 * a, 1, gain=0.5) for a, b in pairwise(WIDTHS))
        self.up = nn.ModuleList(map(Stage, WIDTHS, DEPTHS_UP))
        self.boundary = convolution(WIDTHS[0], 16, 1, gain=0.5)
        self.nearby = convolution(WIDTHS[0], 8, 1, gain=0.5)
        self.embed = convolution(WIDTHS[1], EMBEDDING_SIZE, 1, gain=0.5)
        for head in (self.boundary, self.nearby):
            nn.init.constant_(head.bias, -2)

    def wire(self, ops: Trainable | Written, photo: Any) -> Any:
        levels = [self.down[0].wire(ops, ops.convolve(self.stem, ops.photo(photo, 4)))]
        for shrink, stage in zip(self.shrink, list(self.down)[1:], strict=True):
            levels.append(stage.wire(ops, ops.convolve(shrink, levels[-1])))
        for at in reversed(range(len(self.up))):
            context = ops.spread(ops.convolve(self.grow[at], levels[at + 1], SIGNED), 2)
            levels[at] = self.up[at].wire(ops, ops.add(levels[at], context))
        return (
            ops.values(ops.spread(ops.convolve(self.boundary, levels[0], SIGNED), 4)),
            ops.values(ops.spread(ops.convolve(self.nearby, levels[0], SIGNED), 2)),
            ops.values(ops.convolve(self.embed, levels[1], SIGNED)),
        )

    def forward(self, rgb: Tensor) -> Outputs:
        return self.wire(Trainable(), rgb)
