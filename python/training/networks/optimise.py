"""The resumable training loop that every network shares."""

from __future__ import annotations

import io
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from leffort._support.files import write_whole
from training.data.crops import Batch, choose, crop
from training.data.pool import Entry
from training.data.shelf import Shelf
from training.networks.kernels import KernelOptimiser
from training.networks.layers import device, mixed_precision
from training.networks.losses import losses

CROP, CELLS_COMPARED = 320, 384
WARMING_STEPS, ADAM_SHARE = 200, 0.04
CROPS_OF_A_STOCKED_PHOTO = 4
SECONDS_BETWEEN_CHECKPOINTS = 30


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float
    batch: int
    minutes: float = math.inf  # The rate falls in time to end by then, if the steps take longer.


class _Trainer:
    def __init__(self, network: nn.Module, shelf: Shelf, batch: int, *, compiled: bool) -> None:
        self.network, self._shelf, self._batch = network, shelf, batch
        self.learnt = {k: one for k, one in network.named_parameters() if one.requires_grad}
        self.rate, self.recent = torch.zeros((), device=device()), torch.zeros(5, device=device())
        self.kernels = KernelOptimiser(one for one in self.learnt.values() if one.ndim == 4)
        others = [one for one in self.learnt.values() if one.ndim != 4]
        self.adam = torch.optim.Adam(
            others, self.rate.clone(), (0.9, 0.98), fused=True, capturable=self.rate.is_cuda
        )
        self._crop = torch.compile(crop, disable=not self.rate.is_cuda)
        self._losses = torch.compile(self._score, disable=not compiled)

    def _score(self, batch: Batch) -> Tensor:
        outputs = self.network(batch.rgb)
        with torch.autocast(batch.rgb.device.type, enabled=False):
            return losses(outputs, batch)

    def step(self) -> None:
        shelf, chosen = self._shelf, choose(self._shelf, self._batch, CROP, CELLS_COMPARED)
        batch = self._crop(shelf.pixels, shelf.nearby, shelf.cells, chosen, CROP)
        with mixed_precision():
            parts = self._losses(batch)
        self.network.zero_grad()
        parts.sum().backward()
        nn.utils.clip_grad_norm_(self.learnt.values(), 1, foreach=True)
        self.kernels.step(self.rate)
        self.adam.param_groups[0]["lr"].copy_(self.rate * ADAM_SHARE)
        self.adam.step()
        self.recent.lerp_(parts.detach(), 0.01)


def _recorded(step: Callable[[], None]) -> Callable[[], None]:
    """A GPU does a small network's work faster than Python can ask for it."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay


def optimise(
    network: nn.Module,
    pool: Sequence[Entry],
    schedule: Schedule,
    checkpoint: Path,
    *,
    is_small: bool = True,
) -> None:
    """Frozen weights stay as they are. Compiling pays only for a small network, and on a GPU."""
    is_gpu = device().type == "cuda"
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    network.to(device(), memory_format=torch.channels_last).train()
    shelf = Shelf(pool)
    trainer = _Trainer(network, shelf, schedule.batch, compiled=is_gpu and is_small)
    first, spent = 0, 0.0
    if checkpoint.exists():
        first, spent, weights, kernels, adam = torch.load(checkpoint, map_location=device())
        network.load_state_dict(weights, strict=False)
        trainer.kernels.load_state_dict(kernels)
        trainer.adam.load_state_dict(adam)

    def save(done: int) -> None:
        buffer, states = io.BytesIO(), [trainer.kernels.state_dict(), trainer.adam.state_dict()]
        torch.save([done, spent, trainer.learnt, *states], buffer)
        write_whole(checkpoint, buffer)

    if first < schedule.steps:
        torch.manual_seed(first)
        shelf.stock(first)
        advance = _recorded(trainer.step) if is_gpu and is_small else trainer.step
        between = math.ceil(CROPS_OF_A_STOCKED_PHOTO * shelf.share * len(pool) / schedule.batch)
        shown = tqdm(range(first, schedule.steps), checkpoint.stem, mininterval=20)
        origin, saved = time.monotonic() - spent, spent
        for step in shown:
            spent = time.monotonic() - origin
            progress = max(step / schedule.steps, spent / 60 / schedule.minutes)
            if progress >= 1:
                break
            if shelf.share < 1 and (step + 1) % between == 0:
                shelf.stock(step + 1)
            trainer.rate.fill_(schedule.rate * min((step + 1) / WARMING_STEPS, 1 - progress))
            advance()
            if step % 20 == 0:  # This also waits for the GPU, which keeps the clock true.
                shown.set_postfix_str(" ".join(f"{x:.4f}" for x in trainer.recent), refresh=False)
            if spent > saved + SECONDS_BETWEEN_CHECKPOINTS:
                save(step + 1)
                saved = spent
        save(schedule.steps)
    network.eval()
