"""Muon (Jordan et al. 2024) for convolutions that have no norm layers after them.

Each output channel's weights turn by a set angle, and their size moves by Adam on its logarithm.
One rate then serves channels of any size, and nothing grows unless the loss asks for it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM, MEMORY, TURN, GROWTH = 0.95, 0.99, 0.2, 0.1


def _sizes(rows: Tensor) -> Tensor:
    return rows.square().mean(-1, keepdim=True).sqrt() + 1e-12


def _whitened(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps bring every singular value near 1."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    wide = matrices.mT if is_tall else matrices
    wide = wide / (wide.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        square = wide @ wide.mT
        wide = wide.baddbmm(
            square.baddbmm(square, square, beta=-4.775, alpha=2.0315), wide, beta=3.4445
        )
    return (wide.mT if is_tall else wide) * max(matrices.shape[1:]) ** 0.5


class _Group(nn.Module):
    """Kernels of one shape, which move as one batch."""

    def __init__(self, kernels: list[Tensor]) -> None:
        super().__init__()
        self.kernels, rows = kernels, torch.stack(kernels).detach().flatten(2)
        self.turning = nn.Buffer(torch.zeros_like(rows))
        self.growing, self.spread = (nn.Buffer(torch.zeros_like(rows[..., :1])) for _ in range(2))

    def step(self, rate: Tensor) -> None:
        rows = torch.stack(self.kernels).flatten(2)
        sizes = _sizes(rows)
        units = rows / sizes
        slopes = torch.stack([kernel.grad for kernel in self.kernels]).flatten(2) * sizes
        outward = (slopes * units).mean(2, keepdim=True)
        sideways = slopes - outward * units
        turn = _whitened(sideways.lerp(self.turning.lerp_(sideways, 1 - MOMENTUM), MOMENTUM))
        units = units - rate * TURN * turn
        self.spread.lerp_(outward.square(), 1 - MEMORY)
        growth = self.growing.lerp_(outward, 0.1) / (self.spread.sqrt() + 1e-12)
        rows = units * (sizes * (-rate * GROWTH * growth).exp() / _sizes(units))
        for kernel, moved in zip(self.kernels, rows, strict=True):
            kernel.copy_(moved.view(kernel.shape))


class KernelOptimiser(nn.ModuleList):
    def __init__(self, kernels: Iterable[Tensor]) -> None:
        by_shape = defaultdict(list)
        for kernel in kernels:
            by_shape[kernel.shape].append(kernel)
        super().__init__(map(_Group, by_shape.values()))

    def step(self, rate: Tensor) -> None:
        with torch.no_grad():
            for group in self:
                group.step(rate)
