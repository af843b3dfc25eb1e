"""Random crops from a shelf: scaled, turned, mirrored and recoloured."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from training.data.samples import CELL
from training.data.shelf import Shelf


class Batch(NamedTuple):
    """The grids of a `Sample`, with shares from 0 to 1."""

    rgb: Tensor  # (N, 3, H, W).
    boundary: Tensor  # (N, H, W).
    nearby: Tensor  # (N, H / 2, W / 2, 4).
    cells: Tensor  # (N, cells, channels), for a few cells.
    spots: Tensor  # (cells, 2): their columns and rows, the same in every crop.
    inside: Tensor  # (N, cells): whether each is in the photo, and not in a reflection of it.


class Choices(NamedTuple):
    places: Tensor  # (N, 3), as on the shelf.
    mapping: Tensor  # (N, 2, 3): from a crop's x and y, about its middle, to the photo's.
    colours: Tensor  # (N, 3, 3).
    gamma: Tensor
    spots: Tensor


def choose(shelf: Shelf, count: int, size: int, cells: int) -> Choices:
    where = shelf.chances.device

    def uniform(low: float = 0, high: float = 1, width: int = 1) -> Tensor:
        return torch.rand(count, width, device=where) * (high - low) + low

    def normal(spread: float, *shape: int) -> Tensor:
        return torch.randn(count, *shape or [1], device=where) * spread

    places = shelf.places[torch.searchsorted(shelf.chances, uniform()[:, 0])]
    # Users' photos are often not resampled at all, so training must see untouched pixels too.
    is_warped = uniform() > 0.35
    step = (uniform(-0.3, 0.35) * is_warped).exp()
    angle = torch.where(uniform() < 0.06, uniform(-3, 3), normal(0.1)) * is_warped
    across = step * (normal(0.08) * is_warped).exp() * (2 * (uniform() < 0.5) - 1)
    margin = torch.minimum(0.45 * step * size, places[:, 1:] / 2)
    middle = 2 * (margin.lerp(places[:, 1:] - margin, uniform(width=2)) / 2).round()
    cos, sin = angle.cos(), angle.sin()
    axes = across * torch.cat([cos, sin], 1), step * torch.cat([-sin, cos], 1)

    saturation = (uniform(0.7, 1.35) * (uniform() > 0.04))[..., None]
    mix = saturation * torch.eye(3, device=where) + (1 - saturation) / 3
    tint = (normal(0.05, 3, 1) * saturation).exp() * (mix + normal(0.03, 3, 3) * saturation)
    spots = torch.randint(size // CELL, (cells, 2), device=where)
    colours, gamma = tint * normal(0.12, 1, 1).exp(), normal(0.15, 1, 1, 1).exp()
    return Choices(places, torch.stack([*axes, middle], 2), colours, gamma, spots)


def crop(pixels: Tensor, nearby: Tensor, cells: Tensor, chosen: Choices, size: int) -> Batch:
    start, *sides = chosen.places.T[..., None, None]

    def located(columns: Tensor, rows: Tensor, stride: int) -> list[Tensor]:
        x, y = ((one + 0.5) * stride - size / 2 for one in (columns, rows))
        return [a * x + b * y + c for a, b, c in chosen.mapping.permute(1, 2, 0)[..., None, None]]

    def reflected(point: list[Tensor], stride: int) -> list[Tensor]:
        return [
            (side - (along % (2 * side) - side).abs()) / stride - 0.5
            for along, side in zip(point, sides, strict=True)
        ]

    def read(grid: Tensor, stride: int, x: Tensor, y: Tensor) -> Tensor:
        width, height = (side // stride for side in sides)
        column, row = x.long().clamp(min=0).minimum(width - 1), y.long().clamp(min=0)
        return grid[start // stride**2 + row.minimum(height - 1) * width + column].float()

    def blended(grid: Tensor, stride: int) -> Tensor:
        steps = torch.arange(size // stride, device=grid.device)
        x, y = reflected(located(steps[None], steps[:, None], stride), stride)
        left, top = x.floor(), y.floor()
        upper, lower = (
            read(grid, stride, left, row).lerp(
                read(grid, stride, left + 1, row), (x - left)[..., None]
            )
            for row in (top, top + 1)
        )
        return upper.lerp(lower, (y - top)[..., None]) / 255

    fine = blended(pixels, 1)
    mixed = (fine[..., None, :3] * chosen.colours[:, None, None]).sum(4)
    rgb = (255 * mixed.clamp(0, 1) ** chosen.gamma).round().permute(0, 3, 1, 2)
    x, y = point = located(chosen.spots[None, :, 0], chosen.spots[None, :, 1], CELL)
    inside = (x >= 0) & (y >= 0) & (x < sides[0]) & (y < sides[1])
    picked = read(cells, CELL, *(one.round() for one in reflected(point, CELL)))
    return Batch(rgb, fine[..., 3], blended(nearby, 2), picked[:, 0], chosen.spots, inside[:, 0])
