"""Collects examples with the two networks as they are, and trains each on them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from tqdm import tqdm

import leffort
from leffort import _core
from training.networks.layers import mixed_precision
from training.selection import network, tracer
from training.selection.episodes import SMALLEST, Example, examples
from training.selection.network import Batch, Selector
from training.selection.objects import Source
from training.selection.tracer import CELL_UNIT, Tracer
from training.soap import Soap

BATCH, OBJECTS_A_PHOTO = 24, 6
FOR_SELECTOR = "groups", "pieces", "spans", "links", "looks", "areas"
FOR_TRACER = "cells", "sides", "wanted"


class Networks(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.selector, self.tracer = Selector(), Tracer()


def collect(
    sources: Sequence[Source],
    presets: Sequence[str],
    weights: NDArray[np.float32] | None,
    rng: np.random.Generator,
) -> list[Example]:
    found: list[Example] = []
    rehearsal = _core.SelectionRehearsal(weights)
    for source in tqdm(sources, "clicking", mininterval=20):
        image, labels = source(rng)
        large = np.flatnonzero(np.bincount(labels.ravel())[1:] >= SMALLEST) + 1
        if not len(large):
            continue
        # A small working size makes a photo behave as a large one does.
        size = rng.uniform(0.01, 0.05) if rng.random() < 0.1 else None
        tree = leffort.segment(image, str(rng.choice(presets)), 1, working_megapixels=size)._core
        if rng.random() < 0.03:  # As in files of format version 1.
            tree = _core.without_appearance(tree)
        for label in rng.permutation(large)[:OBJECTS_A_PHOTO]:
            found += examples(rehearsal, tree, labels == label, rng)
    return found


def batch_of(chosen: Sequence[Example], names: Sequence[str]) -> Batch:
    return {name: torch.from_numpy(np.stack([one[name] for one in chosen])) for name in names}


def selector_loss(networks: Networks, chosen: Sequence[Example]) -> Tensor:
    batch = {name: one.float() for name, one in batch_of(chosen, FOR_SELECTOR).items()}
    beliefs, wholeness = networks.selector(batch)
    return network.loss(beliefs, wholeness, batch)


def _turned(grid: NDArray[Any], way: int) -> NDArray[Any]:
    """One of a square's eight symmetries."""
    mirrored = grid[:: 1 - (way & 2), :: 1 - 2 * (way & 1)]
    return mirrored.swapaxes(0, 1) if way & 4 else mirrored


def tracer_loss(networks: Networks, chosen: Sequence[Example]) -> Tensor:
    turned = [
        {name: _turned(one[name], place) for name in FOR_TRACER} for place, one in enumerate(chosen)
    ]
    batch = batch_of(turned, FOR_TRACER) | batch_of(chosen, ["window"])
    with mixed_precision():
        advice = networks.tracer(batch["cells"] / CELL_UNIT)
    return tracer.loss(advice, batch)


def train(
    networks: Networks,
    part: nn.Module,
    data: Sequence[Example],
    steps: int,
    rate: float,
    rng: np.random.Generator,
) -> None:
    """`part` is one of the two."""
    loss = selector_loss if part is networks.selector else tracer_loss
    optimiser = Soap(part)
    for step in tqdm(range(steps), "training", mininterval=20):
        chosen = [data[index] for index in rng.integers(len(data), size=BATCH)]
        share = min((step + 1) / 50, 1, 1.5 * (1 - step / steps))
        optimiser.step(loss(networks, chosen), rate * share)
