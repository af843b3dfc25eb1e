"""Writes a small network's weights as the C++ core includes them."""

from __future__ import annotations

import textwrap
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from leffort._support.files import write_whole

SOURCES = Path(__file__).parents[2] / "cpp" / "src"


def flat_weights(network: nn.Module) -> NDArray[np.float32]:
    """In the order of the C++ struct."""
    return torch.cat([one.detach().t().flatten() for one in network.parameters()]).numpy()


def load_flat(network: nn.Module, weights: NDArray[np.float32]) -> None:
    parameters = [one.detach().t() for one in network.parameters()]
    parts = torch.tensor(weights).split([one.numel() for one in parameters])
    for one, values in zip(parameters, parts, strict=True):
        one.copy_(values.view(one.shape))


def write_table(network: nn.Module, path: Path, command: str) -> None:
    numbers = ", ".join(str(round(value * 512)) for value in flat_weights(network).tolist())
    write_whole(path, f"// Written by `python -m {command}`.\n{textwrap.fill(numbers, 100)}\n")
