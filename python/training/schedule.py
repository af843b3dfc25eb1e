"""Trains the shipped networks, and the siblings whose maps of unseen photos fit the constants."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from training.batches import (
    cache_features,
    cached_inputs,
    crop_batch,
    feature_batch,
    fixed_views,
    whole_view,
)
from training.export import export
from training.foundation import Foundation
from training.networks import BestHead, FastNetwork
from training.optimise import POSITIVE_WEIGHT, optimise
from training.samples import Sample, load_samples


def taught(sample: Sample, teacher: BestHead, features: Path) -> Sample:
    """Blend in the teacher's maps, averaged over the photo and its mirror image."""
    height, width = sample.image.shape[:2]
    maps = []
    for view in (sample, sample.mirrored()):
        with torch.inference_mode():
            boundary, support, _ = teacher(*cached_inputs(whole_view(view), features))
        shares = (boundary - np.log(POSITIVE_WEIGHT)).sigmoid()
        nearby = functional.interpolate(support.sigmoid(), scale_factor=2, mode="bilinear")
        both = torch.cat([shares, nearby], 1)[0].permute(1, 2, 0).numpy()
        spare = ((0, height - both.shape[0]), (0, width - both.shape[1]), (0, 0))
        maps.append(np.pad(both, spare, mode="edge"))
    return sample.blended((maps[0] + maps[1][:, ::-1]) / 2)


def fit_best(head: BestHead, samples: list[Sample], checkpoint: Path, rate: float) -> None:
    views, features = fixed_views(samples), checkpoint.with_name("features")
    cache_features(views, features)
    batches = partial(feature_batch, views, features)
    optimise(head, batches, steps=8000, rate=rate, decay=0.2, checkpoint=checkpoint)
    export(head, checkpoint.with_suffix(".onnx"), Foundation())


def fit_fast(
    small: FastNetwork,
    teacher: BestHead,
    samples: list[Sample],
    checkpoint: Path,
    rate: float,
    steps: int,
) -> None:
    features = checkpoint.with_name("features")
    batches = partial(crop_batch, [taught(sample, teacher, features) for sample in samples])
    optimise(small, batches, steps=steps, rate=rate, decay=0.05, checkpoint=checkpoint)
    export(small, checkpoint.with_suffix(".onnx"))


def fit_fold(
    teacher: BestHead, train: list[Sample], val: list[Sample], runs: Path, fold: int
) -> None:
    """Never sees `train[fold::2]`."""
    torch.manual_seed(fold)
    fit_fast(
        FastNetwork(),
        teacher,
        train[1 - fold :: 2] + val,
        runs / f"fast-fold{fold}.pt",
        3e-3,
        steps=6000,
    )


def train_networks(bsds: Path, runs: Path) -> None:
    """Leave an ONNX file in `runs` for each network."""
    train, val = load_samples(bsds, ["train"]), load_samples(bsds, ["val"])
    torch.manual_seed(0)
    head, small = BestHead(), FastNetwork()
    # The shipped networks carry on from their siblings.
    fit_best(head, train, runs / "best-sibling.pt", 2e-3)
    fit_fast(small, head, train, runs / "fast-sibling.pt", 2e-3, steps=9000)
    fit_best(head, train + val, runs / "best.pt", 1.5e-3)
    fit_fast(small, head, train + val, runs / "fast.pt", 2.5e-3, steps=12000)
    for fold in (0, 1):
        fit_fold(head, train, val, runs, fold)
