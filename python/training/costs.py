"""Fits a mirror of `GatedEffort::cost` on the pairs that its own merging meets."""

from __future__ import annotations

import math
from collections.abc import Collection

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training.levels import with_calibration
from training.pairs import labelled_pairs
from training.scenes import Scene

FEATURES, HIDDEN, TERMS = 16, 24, 5
EVEN_ODDS_COST = 2.5  # Only fixes the unit.
# What an ablation hides: features, terms and shares of the load, by index.
PARTS: dict[str, tuple[list[int], list[int], list[int]]] = {
    "colour entropy": ([7], [2], []),
    "texture entropy": ([8], [3], []),
    "colour regularity": ([4], [1], []),
    "boundary regularity": ([0, 1, 2, 3, 14, 15], [0], []),
    "embedding": ([9], [4], []),
    "corner load": ([], [], [1]),
    "end load": ([], [], [0]),
}
ROUNDS, STEPS, BATCH, RATE, DECAY = 3, 600, 2048, 1e-2, 0.3


class GatedCost(nn.Module):
    def __init__(self, without: Collection[str]) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(FEATURES, HIDDEN), nn.Linear(HIDDEN, TERMS)
        nn.init.zeros_(self.output.weight)
        self.output.bias.data = torch.tensor([1.5, -5, -5, -5, -1.5])
        self.log_shares = nn.Parameter(torch.tensor([-3.0, -3.0]))
        self.sharpness = nn.Parameter(torch.tensor(2.0))
        self.centre, self.gain = torch.zeros(FEATURES), torch.ones(FEATURES)
        self.shown = [torch.ones(count) for count in (FEATURES, TERMS, 2)]
        for part in without:
            for shown, hidden in zip(self.shown, PARTS[part], strict=True):
                shown[hidden] = 0

    def standardise(self, rows: Tensor) -> None:
        logs = rows[:, :FEATURES].log()
        spread = logs.std(0)
        self.centre, self.gain = logs.mean(0), self.shown[0] * (spread > 1e-3) / (spread + 0.1)

    def loss(self, rows: Tensor) -> Tensor:
        features, terms, length, load, apart, weight = rows.split([FEATURES, TERMS, 1, 2, 1, 1], 1)
        gates = self.output(self.hidden((features.log() - self.centre) * self.gain).relu()).exp()
        description = (gates * self.shown[1] * terms).sum(1, keepdim=True)
        tracing = length + load @ (self.log_shares.exp() * self.shown[2])[:, None]
        excess = ((description + 1e-6) / tracing / EVEN_ODDS_COST).log()
        entropy = functional.binary_cross_entropy_with_logits
        return entropy(self.sharpness * excess, apart, weight) / weight.mean()

    def weights(self) -> NDArray[np.float32]:
        """In the order of `GatedEffort::Weights`."""
        first = self.hidden.weight * self.gain
        parts = [
            self.log_shares.exp() * self.shown[2],
            self.hidden.bias - first @ self.centre,
            first.T,
            self.output.bias - 60 * (1 - self.shown[1]),
            self.output.weight.T * self.shown[1],
        ]
        return torch.cat([part.flatten() for part in parts]).detach().numpy()


def fit_gated(
    scenes: list[Scene], without: Collection[str] = (), seed: int = 0
) -> NDArray[np.float32]:
    torch.manual_seed(seed)
    rng, cost = np.random.default_rng(seed), GatedCost(without)
    rounds: list[Tensor] = []
    for _ in range(ROUNDS):
        constants = with_calibration(cost.weights())
        rounds.append(
            torch.from_numpy(np.vstack([labelled_pairs(one, constants, rng) for one in scenes]))
        )
        rows = torch.cat(rounds)
        if len(rounds) == 1:
            cost.standardise(rows)
        _descend(cost, rows)
    return cost.weights()


def _descend(cost: GatedCost, rows: Tensor) -> None:
    groups = [
        {
            "params": [p for p in cost.parameters() if (p.ndim == 2) == decayed],
            "weight_decay": DECAY * decayed,
        }
        for decayed in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    for step in range(STEPS):
        for group in optimiser.param_groups:
            group["lr"] = RATE * (1 + math.cos(math.pi * step / STEPS)) / 2
        optimiser.zero_grad()
        cost.loss(rows[torch.randint(len(rows), (BATCH,))]).backward()
        optimiser.step()
