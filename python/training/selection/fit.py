"""Collects examples with the selector as it is, trains on them, and writes the weights."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

import leffort
from leffort import _core
from training.selection.episodes import SMALLEST, Example, examples
from training.selection.network import Batch, Selector, loss
from training.selection.objects import Source
from training.soap import Soap

BATCH, OBJECTS_A_PHOTO = 24, 5


def collect(
    sources: Sequence[Source],
    presets: Sequence[str],
    weights: NDArray[np.float32] | None,
    rng: np.random.Generator,
) -> list[Example]:
    found: list[Example] = []
    for source in tqdm(sources, "clicking", mininterval=20):
        image, labels = source(rng)
        tree = leffort.segment(image, str(rng.choice(presets)), 1)._core
        if rng.random() < 0.04:  # As in files of format version 1.
            tree = _core.without_appearance(tree)
        large = np.flatnonzero(np.bincount(labels.ravel())[1:] >= SMALLEST) + 1
        for label in rng.permutation(large)[:OBJECTS_A_PHOTO]:
            found += examples(tree, labels == label, weights, rng)
    return found


def batch_of(chosen: Sequence[Example]) -> Batch:
    return {
        name: torch.from_numpy(np.stack([one[name] for one in chosen])).float()
        for name in chosen[0]
    }


def train(
    selector: Selector, data: Sequence[Example], steps: int, rate: float, rng: np.random.Generator
) -> None:
    optimiser = Soap(selector)
    for step in tqdm(range(steps), "training", mininterval=20):
        batch = batch_of([data[index] for index in rng.integers(len(data), size=BATCH)])
        beliefs, wholeness = selector(batch)
        share = min((step + 1) / 50, 1, 1.5 * (1 - step / steps))
        optimiser.step(loss(beliefs, wholeness, batch), rate * share)
