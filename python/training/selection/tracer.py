"""The tracer of cpp/src/selection/tracer.cpp, on batches, and its loss."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.selection.network import Batch

SIDE, INPUTS, WIDTH = 48, 16, 32
ODDS, OWN_MARK, RIVAL_MARK, WISH = 1, 4, 5, 13  # Among a cell's inputs.
KEPT, TAKEN = 1, 2
CELL_UNIT = 60  # Examples hold the cells in bytes.


class Convolution(nn.Linear):
    """3x3 and rectified. As a matrix it has the core's layout, and suits the optimiser."""

    def __init__(self, inputs: int = WIDTH, stride: int = 1) -> None:
        super().__init__(9 * inputs, WIDTH)
        nn.init.kaiming_uniform_(self.weight, 1)
        self.stride = stride

    def forward(self, input: Tensor) -> Tensor:
        kernel = self.weight.view(WIDTH, 3, 3, -1).permute(0, 3, 1, 2)
        return functional.conv2d(input, kernel, self.bias, self.stride, 1).relu_()


class Tracer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(INPUTS, 2)
        self.middle = nn.Sequential(Convolution(stride=2), Convolution())
        self.low = nn.Sequential(Convolution(stride=2), Convolution(), Convolution())
        self.up = nn.ModuleList([Convolution(), Convolution()])
        self.head = nn.Linear(WIDTH, 8)

    def forward(self, cells: Tensor) -> Tensor:
        """From (batch, side, side, inputs) to the pull and the trust, (batch, 2, side, side)."""
        top = self.stem(cells.permute(0, 3, 1, 2))
        middle = self.middle(top)
        state = self.low(middle)
        for layer, finer in zip(self.up, (middle, top), strict=True):
            state = layer(finer + functional.interpolate(state, scale_factor=2))
        corners = self.head(state.permute(0, 2, 3, 1)).permute(0, 3, 1, 2).float().contiguous()
        pull, root = functional.pixel_shuffle(corners, 2).unbind(1)
        given = cells[..., ODDS] + cells[..., OWN_MARK] - cells[..., RIVAL_MARK]
        return torch.stack([pull + 2 * given, (1 + root).square()], 1)


def loss(advice: Tensor, batch: Batch) -> Tensor:
    pull, trust = functional.interpolate(advice, scale_factor=2, mode="bilinear").unbind(1)
    sides, wanted = batch["sides"].float(), batch["wanted"].float()
    is_open = sides.clamp(max=1)
    odds = pull + trust * (2 * sides - KEPT - TAKEN)
    surprise = functional.binary_cross_entropy_with_logits(odds, wanted, is_open, reduction="none")
    # Areas are shares of the object's.
    unit, error = batch["window"], (odds.sigmoid() - wanted) * is_open
    wrong = error.abs().mean((1, 2)) * unit
    sign = 1 - 2 * (batch["cells"][:, 0, 0, WISH] < 0)
    extra = (wrong + sign * error.mean((1, 2)) * unit) / 2
    # The logarithms keep wild guesses from drowning the fine work.
    lost_overlap = (wrong / (1 + extra) + 0.3).log()
    return (lost_overlap + 0.3 * (surprise.mean((1, 2)) * unit + 0.3).log()).mean()
