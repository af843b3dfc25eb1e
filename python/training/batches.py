"""What each network sees in one training step."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from training.foundation import Foundation
from training.optimise import Batch, as_tensor, mixed_precision
from training.samples import (
    MILD,
    STRONG,
    Sample,
    at_cell_centres,
    flat_graphic,
    random_crop,
    recolour,
)

CROP = 256
CROPS_PER_STEP = 3


def crop_batch(samples: list[Sample], rng: np.random.Generator) -> Batch:
    crops = [
        at_cell_centres(flat_graphic(CROP, rng))
        if rng.random() < 0.02
        else random_crop(samples[rng.integers(len(samples))], CROP, rng, STRONG)
        for _ in range(CROPS_PER_STEP)
    ]
    return [as_tensor([crop.image for crop in crops])], crops


def whole_view(sample: Sample) -> Sample:
    """The photo cut to the multiples of 32 that the networks take."""
    window = tuple(slice(side // 32 * 32) for side in sample.image.shape[:2])
    arrays = (sample.image, sample.targets, sample.labels)
    return at_cell_centres(Sample(sample.name, *(array[window] for array in arrays)))


def fixed_views(samples: list[Sample]) -> list[Sample]:
    """Each photo whole, mirrored and in a few crops, with some drawings. Names fix the chance."""
    views = [whole_view(view) for sample in samples for view in (sample, sample.mirrored())]
    for sample in samples:
        rng = np.random.default_rng(list(sample.name.encode()))
        for index in range(5):
            drawn = rng.random() < 0.04
            view = (
                at_cell_centres(flat_graphic(320, rng))
                if drawn
                else random_crop(sample, 320, rng, MILD)
            )
            views.append(replace(view, name=f"{sample.name}-{index}"))
    return views


def cache_features(views: list[Sample], folder: Path) -> None:
    """The backbone is frozen and slow, so each view passes through it once."""
    folder.mkdir(parents=True, exist_ok=True)
    foundation = Foundation()
    for view in tqdm(views, desc="features", mininterval=10):
        path = folder / f"{view.name}.pt"
        if not path.exists():
            with torch.inference_mode(), mixed_precision():
                features = [one.half() for one in foundation(as_tensor([view.image]))]
            torch.save(features, path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)


def cached_inputs(view: Sample, folder: Path) -> list[Tensor]:
    features = torch.load(folder / f"{view.name}.pt", mmap=True)
    return [as_tensor([view.image]), *(one.float() for one in features)]


def feature_batch(views: list[Sample], folder: Path, rng: np.random.Generator) -> Batch:
    view = views[rng.integers(len(views))]
    features = cached_inputs(view, folder)[1:]
    return [as_tensor([recolour(view.image, rng)]), *features], [view]
