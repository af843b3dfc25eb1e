"""The image encoder of SAM 2.1 (Ryali et al. 2023), frozen, with its names on the hub."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from training.networks.layers import resized

HUB_PREFIX = "vision_encoder.backbone."


@dataclass(frozen=True)
class Design:
    width: int
    heads: int
    depths: tuple[int, ...]
    global_blocks: tuple[int, ...]
    window: int  # Tokens along a window of the third stage, as it was trained.
    tenths: int  # It learnt on larger pictures than ours, which are enlarged by this.


def _pooled(windows: Tensor) -> Tensor:
    return functional.max_pool2d(windows.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)


class Block(nn.Module):
    """On (windows, rows, columns, channels). One that widens also halves rows and columns."""

    def __init__(self, inputs: int, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads = width, heads
        self.layer_norm1, self.layer_norm2 = nn.LayerNorm(inputs, 1e-6), nn.LayerNorm(width, 1e-6)
        self.proj = nn.Linear(inputs, width) if inputs != width else None
        self.attn = nn.ModuleDict(
            {"qkv": nn.Linear(inputs, 3 * width), "proj": nn.Linear(width, width)}
        )
        self.mlp = nn.ModuleDict(
            {
                "proj_in": nn.Linear(width, 4 * width),
                "proj_out": nn.Linear(4 * width, width),
            }
        )

    def forward(self, windows: Tensor, groups: int) -> Tensor:
        """The windows form that many groups, whose tokens attend to each other."""
        normed = self.layer_norm1(windows)
        query, key, value = self.attn["qkv"](normed).split(self.width, 3)
        if self.proj is not None:
            windows, query = _pooled(self.proj(normed)), _pooled(query)
        shape = groups, -1, self.heads, self.width // self.heads
        parts = (one.reshape(shape).transpose(1, 2) for one in (query, key, value))
        heard = functional.scaled_dot_product_attention(*parts).transpose(1, 2)
        windows = windows + self.attn["proj"](heard.reshape(windows.shape))
        hidden = functional.gelu(self.mlp["proj_in"](self.layer_norm2(windows)))
        return windows + self.mlp["proj_out"](hidden)


def _split(grid: Tensor, rows: int, columns: int) -> Tensor:
    count, height, width, channels = grid.shape
    blocks = grid.reshape(count, height // rows, rows, width // columns, columns, channels)
    return blocks.transpose(2, 3).reshape(-1, rows, columns, channels)


def _joined(windows: Tensor, height: int, width: int) -> Tensor:
    _, rows, columns, channels = windows.shape
    blocks = windows.reshape(-1, height // rows, width // columns, rows, columns, channels)
    return blocks.transpose(2, 3).reshape(-1, height, width, channels)


class Hiera(nn.Module):
    def __init__(self, design: Design, weights: Path) -> None:
        super().__init__()
        self.design, width = design, design.width
        self.widths = [width << stage for stage in range(4)]
        self.patch_embed = nn.ModuleDict({"projection": nn.Conv2d(3, width, 7, 4, 3)})
        self.pos_embed = nn.Parameter(torch.zeros(1, width, 7, 7))
        self.pos_embed_window = nn.Parameter(torch.zeros(1, width, 8, 8))
        self.blocks = nn.ModuleList()
        for stage, depth in enumerate(design.depths):
            for _ in range(depth):
                self.blocks.append(Block(width, self.widths[stage], design.heads << stage))
                width = self.widths[stage]
        stored = load_file(weights)
        for name, parameter in self.named_parameters():
            parameter.requires_grad_(False).copy_(stored[HUB_PREFIX + name])

    def _windows_along(self, side: int) -> tuple[int, int]:
        """Their count, and an enlarged side that they fill exactly: padding would waste time."""
        tenths, span = side * self.design.tenths, 160 * self.design.window
        count = (tenths + span - 320) // span
        return count, (tenths + 160 * count) // (320 * count) * 32 * count

    def forward(self, photo: Tensor) -> list[Tensor]:
        """Each stage's normalised features, as (N, channels, rows, columns)."""
        (rows, height), (columns, width) = map(self._windows_along, photo.shape[2:])
        grid = self.patch_embed["projection"](resized(photo, (height, width)))
        count, _, height, width = grid.shape
        smooth = functional.interpolate(self.pos_embed, (28, 28), mode="bicubic")  # A constant.
        grid = grid + resized(smooth, (height, width))
        windows = _split(grid.permute(0, 2, 3, 1), 8, 8) + self.pos_embed_window.permute(0, 2, 3, 1)
        stages, first = [], 0
        for stage, depth in enumerate(self.design.depths):
            for at in range(first, first + depth):
                is_global = at in self.design.global_blocks
                windows = self.blocks[at](windows, count if is_global else windows.shape[0])
                if stage and at == first:
                    height, width = height // 2, width // 2
                    sides = (4, 4) if stage == 1 else (height // rows, width // columns)
                    windows = _split(_joined(windows, height, width), *sides)
            first += depth
            normed = functional.layer_norm(windows, (self.widths[stage],))
            stages.append(_joined(normed, height, width).permute(0, 3, 1, 2))
        return stages
