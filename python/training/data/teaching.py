"""Adds a teacher's opinion to samples. It counts as much as people, and yields to masks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from leffort._support.parallel import spread
from training.data.pool import Entry
from training.data.samples import TAUGHT, Sample
from training.networks.layers import POSITIVE_WEIGHT, device, mixed_precision

_THREADS = 6


def taught(entries: Sequence[Entry], teacher: Callable[[], nn.Module], folder: Path) -> list[Entry]:
    """`folder` is this teacher's own. It is not loaded if all is there already."""
    wanted = {one.path: one.shape for one in entries if not (folder / one.path.name).exists()}
    if wanted:
        network = teacher().to(device(), memory_format=torch.channels_last).eval()
        paths = sorted(wanted, key=wanted.__getitem__)
        done = zip(paths, _teach(network, spread(Sample.load, paths, None, _THREADS)), strict=True)
        saved = spread(lambda one: one[1].save(folder / one[0].name), done, None, _THREADS)
        for _ in tqdm(saved, "labelling", len(paths), mininterval=20):
            pass
    return [replace(entry, path=folder / entry.path.name) for entry in entries]


def _teach(network: nn.Module, samples: Iterator[Sample]) -> Iterator[Sample]:
    batch = 1 if device().type == "cpu" else 24
    # Tuning pays for one shape, and here there are many.
    torch.backends.cudnn.benchmark = False
    torch.backends.cuda.enable_cudnn_sdp(False)
    for _, alike in groupby(samples, lambda sample: sample.pixels.shape):
        while run := list(islice(alike, batch)):
            grids = zip(*(vars(sample).values() for sample in run), strict=True)
            known = (torch.from_numpy(np.stack(one)).to(device()) for one in grids)
            blended = [one.contiguous().cpu().numpy() for one in _blend(network, *known)]
            yield from (Sample(*one) for one in zip(*blended, strict=True))


def _blend(network: nn.Module, pixels: Tensor, nearby: Tensor, cells: Tensor) -> list[Tensor]:
    with torch.no_grad(), mixed_precision():
        outputs = network(pixels[..., :3].permute(0, 3, 1, 2).float())
    boundary, near, embedding = (one.float().permute(0, 2, 3, 1) for one in outputs)
    boundary, near = 255 * (boundary - np.log(POSITIVE_WEIGHT)).sigmoid(), 255 * near.sigmoid()
    trust = nearby[..., 2:] / torch.tensor([510, 255], device=nearby.device)
    pixels[..., 3:] = boundary.lerp(pixels[..., 3:].float(), trust[:, :1, :1, :1]).round()
    nearby[..., :2] = near.lerp(nearby[..., :2].float(), trust).round()
    nearby[..., 2:], cells[..., TAUGHT] = 255, 1
    return [pixels, nearby, torch.cat([cells, embedding.half()], 3)]
