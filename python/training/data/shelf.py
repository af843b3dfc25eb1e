"""As many samples as fit beside the network, so that crops are made where it trains."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from leffort._support.parallel import spread
from training.data.degrade import degrade
from training.data.pool import Entry
from training.data.samples import CELL, OPINIONS, Sample
from training.networks.layers import device

_CPU_BYTES, _GPU_SHARE, _BYTES_PER_PIXEL = 5e8, 0.2, 6.25
_DEGRADED, _COPIED_AT_ONCE = 0.04, 128


class Shelf:
    """Each grid holds its samples end to end. Stocking writes in place, as CUDA graphs need."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries, self._areas = entries, np.array([np.prod(one.shape) for one in entries])
        is_gpu = device().type == "cuda"
        memory = _GPU_SHARE * torch.cuda.mem_get_info()[1] if is_gpu else _CPU_BYTES
        self._room = min(int(memory / _BYTES_PER_PIXEL), int(self._areas.sum()))
        self.share = self._room / self._areas.sum()  # Of the pool, at any one time.
        channels = max(OPINIONS, Sample.load(entries[0].path).cells.shape[2])
        with torch.device(device()):
            self.pixels = torch.zeros(self._room, 4, dtype=torch.uint8)
            self.nearby = torch.zeros(self._room // 4, 4, dtype=torch.uint8)
            self.cells = torch.zeros(self._room // CELL**2, channels, dtype=torch.half)
            self.places = torch.zeros(len(entries), 3, dtype=torch.long)  # Start, width, height.
            self.chances = torch.zeros(len(entries))  # Summed up to each.

    def stock(self, seed: int) -> None:
        order = np.random.default_rng(seed).permutation(len(self._entries))
        order = np.sort(order[self._areas[order].cumsum() <= self._room])
        starts = self._areas[order].cumsum() - self._areas[order]

        def load(index: int) -> list[NDArray[Any]]:
            sample, rng = (
                Sample.load(self._entries[index].path),
                np.random.default_rng([seed, index]),
            )
            image = sample.pixels[..., :3]
            if (worse := degrade(image, rng, _DEGRADED)) is not image:
                image[:] = worse
            missing = self.cells.shape[1] - sample.cells.shape[2]
            cells = (
                np.pad(sample.cells, [(0, 0), (0, 0), (0, missing)]) if missing else sample.cells
            )
            return [one.reshape(-1, one.shape[2]) for one in (sample.pixels, sample.nearby, cells)]

        loaded, grids = spread(load, order, None, 4), (self.pixels, self.nearby, self.cells)
        for start in starts[::_COPIED_AT_ONCE]:
            parts = zip(*islice(loaded, _COPIED_AT_ONCE), strict=True)
            for grid, stride, part in zip(grids, (1, 2, CELL), parts, strict=True):
                rows = torch.from_numpy(np.concatenate(part))
                grid[start // stride**2 :][: len(rows)] = rows
        chosen = [self._entries[index] for index in order]
        places = np.c_[starts, [entry.shape[::-1] for entry in chosen]]
        times = np.cumsum([entry.times for entry in chosen])
        self.places[: len(chosen)] = torch.from_numpy(places)
        self.chances.fill_(1)[: len(chosen)] = torch.from_numpy(times / times[-1])
