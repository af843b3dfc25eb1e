"""The loss and the resumable training loop that both networks share."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from training.networks import Outputs
from training.samples import Sample

Batch = tuple[list[Tensor], list[Sample]]  # The network's inputs, and samples with labels per cell.
CELLS_COMPARED = 256
POSITIVE_WEIGHT = 4.0


def as_tensor(arrays: list[np.ndarray]) -> Tensor:
    """(H, W, C) arrays as one channels-last batch."""
    return torch.from_numpy(np.stack(arrays)).permute(0, 3, 1, 2).float()


def mixed_precision() -> torch.autocast:
    """Bfloat16 is faster where the CPU has it, and much slower elsewhere."""
    native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native)


def embedding_loss(embedding: Tensor, labels: np.ndarray) -> Tensor:
    """The distance d between two cells predicts, as logit 4 - 2d, how many people join them."""
    chosen = torch.randperm(embedding[0].numel())[:CELLS_COMPARED]
    vectors = embedding.flatten(1).T[chosen]
    cells = torch.from_numpy(labels.astype(np.int32)).flatten(0, 1)[chosen].T.contiguous()
    joined = (cells[:, :, None] == cells[:, None]).sum(0) / len(cells)
    squares = vectors.square().sum(1)
    distance = (squares[:, None] + squares - 2 * vectors @ vectors.T).clamp(min=1e-3).sqrt()
    return functional.binary_cross_entropy_with_logits(4 - 2 * distance, joined)


def losses(outputs: Outputs, samples: list[Sample]) -> Tensor:
    boundary, support, embeddings = (one.float() for one in outputs)
    targets = as_tensor([sample.targets for sample in samples])
    entropy = functional.binary_cross_entropy_with_logits
    pairs = [
        embedding_loss(one, sample.labels) for one, sample in zip(embeddings, samples, strict=True)
    ]
    return torch.stack(
        [
            entropy(boundary, targets[:, :1], pos_weight=torch.tensor(POSITIVE_WEIGHT)),
            0.5 * entropy(support, functional.avg_pool2d(targets[:, 1:], 2)),
            0.2 * torch.stack(pairs).mean(),
        ]
    )


def optimise(
    network: nn.Module,
    next_batch: Callable[[np.random.Generator], Batch],
    *,
    steps: int,
    rate: float,
    decay: float,
    checkpoint: Path,
) -> None:
    """Each step seeds itself, so a resumed run repeats an unbroken one."""
    named = list(network.named_parameters())
    groups = [
        {"params": [p for name, p in named if name.startswith("backbone")], "peak": rate / 8},
        {"params": [p for name, p in named if not name.startswith("backbone")], "peak": rate},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True)
    first = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        first = state["step"]
    network.to(memory_format=torch.channels_last).train()
    for step in trange(first, steps, desc=checkpoint.stem, mininterval=10):
        rng = np.random.default_rng([*checkpoint.stem.encode(), step])
        torch.manual_seed(int(rng.integers(2**31)))
        schedule = min(1, (step + 1) / 150) * (1 + math.cos(math.pi * step / steps)) / 2
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * schedule
        inputs, samples = next_batch(rng)
        optimiser.zero_grad()
        with mixed_precision():
            outputs = network(*inputs)
        losses(outputs, samples).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.5, foreach=True)
        optimiser.step()
        if (step + 1) % 500 == 0 or step + 1 == steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "step": step + 1}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    network.eval()
