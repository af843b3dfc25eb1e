"""The loss and the resumable training loop that every network shares."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize
from torch.utils.data import DataLoader
from tqdm import tqdm

from leffort._support.files import write_whole
from training.data.crops import random_crop
from training.data.drawings import drawing
from training.data.samples import POSITIVE_WEIGHT, Sample, make_sample
from training.networks.layers import Outputs, device, mixed_precision

CELLS_COMPARED = 192
DRAWN_SHARE = 0.06
Batch = tuple[Tensor, Tensor, Tensor, Tensor]  # Images, targets, some cells, and which are joined.


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float  # A step's size, as a share of the weights' own.
    batch: int = 6
    crop: int = 256


def joining_logits(vectors: Tensor) -> Tensor:
    """The distance d between two cells predicts, as logit 4 - 2d, how many people join them."""
    squares = vectors.square().sum(-1, keepdim=True)
    return 4 - 2 * (squares + squares.mT - 2 * vectors @ vectors.mT).clamp(min=1e-3).sqrt()


def _joined(sample: Sample, cells: Tensor) -> Tensor:
    opinions = []
    if sample.embedding.size:
        vectors = torch.from_numpy(sample.embedding).flatten(0, 1)[cells].float()
        opinions.append(joining_logits(vectors).sigmoid())
    if sample.labels.size:
        labels = torch.from_numpy(sample.labels.astype(np.int32)).flatten(0, 1)[cells].T
        opinions.append((labels[:, :, None] == labels[:, None]).sum(0) / len(labels))
    return torch.stack(opinions).mean(0) if sample.is_complete else torch.stack(opinions).prod(0)


@dataclass(frozen=True)
class Batches:
    """Each step seeds itself, so a resumed run repeats an unbroken one."""

    pool: Sequence[Path]
    schedule: Schedule

    def __getitem__(self, step: int) -> Batch:
        rng, size, crops = np.random.default_rng(step), self.schedule.crop, []
        for _ in range(self.schedule.batch):
            if rng.random() < DRAWN_SHARE:
                image, labels = drawing(size, rng)
                crops.append(make_sample(image, None, labels[..., None]))
            else:
                sample = Sample.load(self.pool[int(rng.integers(len(self.pool)))])
                crops.append(random_crop(sample, size, rng))
        cells = torch.from_numpy(rng.integers((size // 8) ** 2, size=CELLS_COMPARED))
        return (
            torch.from_numpy(np.stack([crop.image for crop in crops])),
            torch.from_numpy(np.stack([np.stack(cv2.split(crop.targets)) for crop in crops])),
            cells,
            torch.stack([_joined(crop, cells) for crop in crops]),
        )


def losses(outputs: Outputs, targets: Tensor, cells: Tensor, joined: Tensor) -> Tensor:
    boundary, support, embedding = (one.float() for one in outputs)
    shares = targets.float() / 255
    entropy = functional.binary_cross_entropy_with_logits
    return torch.stack(
        [
            entropy(boundary, shares[:, :1], pos_weight=shares.new_tensor(POSITIVE_WEIGHT)),
            0.5 * entropy(support, (shares[:, 1:, ::2, ::2] + shares[:, 1:, 1::2, 1::2]) / 2),
            0.25 * entropy(joining_logits(embedding.flatten(2).mT[:, cells]), joined),
        ]
    )


class _Relative(nn.Module):
    """Holds a kernel as a matrix whose rows start at unit size. With no norm layers, channels
    differ widely in scale, and one learning rate could not serve them all."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.shape = weight.permute(0, 2, 3, 1).shape
        sizes = weight.detach().flatten(1).square().mean(1, keepdim=True).sqrt()
        self.register_buffer("sizes", sizes.clamp(min=0.3 * float(sizes.median()) + 1e-4))

    def forward(self, matrix: Tensor) -> Tensor:
        return (matrix * self.sizes).view(self.shape).permute(0, 3, 1, 2)

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight.permute(0, 2, 3, 1).flatten(1) / self.sizes


def optimise(
    network: nn.Module, pool: Sequence[Path], schedule: Schedule, checkpoint: Path
) -> None:
    """Muon moves the dense kernels, and Adam the rest. Frozen layers stay as they are."""
    network.to(device(), memory_format=torch.channels_last).train()
    layers = [m for m in network.modules() if isinstance(m, nn.Conv2d) and m.weight.requires_grad]
    dense: list[Tensor] = []
    others: list[Tensor] = []
    for layer in layers:
        relative = _Relative(layer.weight)
        parametrize.register_parametrization(layer, "weight", relative, unsafe=True)
        is_dense = layer.groups == 1 and layer.out_channels > 8
        (dense if is_dense else others).append(layer.parametrizations.weight.original)
    groups = [{"params": others}, {"params": [layer.bias for layer in layers], "share": 0.2}]
    optimisers = [
        torch.optim.Muon(dense, weight_decay=0.003, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True),
    ]
    first = 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint, map_location=device())
        for part, state in zip([network, *optimisers], states, strict=True):
            part.load_state_dict(state)
    steps = range(first, schedule.steps)
    loaders = 0 if device().type == "cpu" else torch.get_num_threads()
    batches = DataLoader(Batches(pool, schedule), None, sampler=steps, num_workers=loaders)
    shown = tqdm(batches, "training", schedule.steps, mininterval=20, initial=first)
    recent = torch.zeros(3, device=device())
    for step, batch in enumerate(shown, first):
        torch.manual_seed(step)
        rate = schedule.rate * min((step + 1) / 100, 1, 1.25 * (1 - step / schedule.steps))
        images, *wanted = (one.to(device()) for one in batch)
        with mixed_precision():
            outputs = network(images.permute(0, 3, 1, 2).float())
        parts = losses(outputs, *wanted)
        parts.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * group.get("share", 1)
            optimiser.step()
            optimiser.zero_grad()
        recent.lerp_(parts.detach(), max(0.005, 1 / (1 + step - first)))
        if (step + 1) % 250 == 0 or step + 1 == schedule.steps:
            shown.set_postfix_str(" ".join(f"{one:.4f}" for one in recent), refresh=False)
            buffer = io.BytesIO()
            torch.save([step + 1, *(one.state_dict() for one in [network, *optimisers])], buffer)
            write_whole(checkpoint, buffer.getvalue())
    for layer in layers:
        parametrize.remove_parametrizations(layer, "weight")
    network.eval()
