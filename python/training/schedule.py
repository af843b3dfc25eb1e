"""Trains the four networks. Siblings never see val, so their maps of it can fit the constants."""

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


def train_networks(bsds: Path, runs: Path) -> None:
    """Leave best-sibling.onnx, fast-sibling.onnx, best.onnx and fast.onnx in `runs`."""
    torch.manual_seed(0)
    head, small = BestHead(), FastNetwork().to(memory_format=torch.channels_last)
    features = runs / "features"
    # The shipped networks carry on from their siblings.
    for suffix, splits, head_steps, small_steps, rate in [
        ("-sibling", ["train"], 5000, 6000, 2e-3),
        ("", ["train", "val"], 5000, 6000, 1.5e-3),
    ]:
        samples = load_samples(bsds, splits)
        views = fixed_views(samples)
        cache_features(views, features)
        batches = partial(feature_batch, views, features)
        checkpoint = runs / f"best{suffix}.pt"
        optimise(head, batches, steps=head_steps, rate=rate, decay=0.2, checkpoint=checkpoint)
        export(head, checkpoint.with_suffix(".onnx"), Foundation())

        batches = partial(crop_batch, [taught(sample, head, features) for sample in samples])
        checkpoint = runs / f"fast{suffix}.pt"
        optimise(small, batches, steps=small_steps, rate=rate, decay=0.05, checkpoint=checkpoint)
        export(small, checkpoint.with_suffix(".onnx"))
