"""Fits a mirror of `GatedCost` on the pairs that its own merging meets."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from leffort._core import FEATURES, HIDDEN_COUNT, TERMS
from training.fitting.levels import uncalibrated
from training.fitting.pairs import labelled_pairs
from training.fitting.scenes import Scene
from training.metadata import Entries, as_model, layout

EVEN_ODDS_COST = 2.5  # Only fixes the unit.
SHARES = ("end_share", "corner_share")
# What an ablation hides: the features, terms and shares of the load with these names.
PARTS = {
    "colour entropy": ["color_entropy"],
    "texture entropy": ["texture_entropy"],
    "colour regularity": ["contrast"],
    "boundary regularity": ["weakness", "support", *(f for f in FEATURES if "strength" in f)],
    "embedding": ["embedding_gap"],
    "corner load": ["corner_share"],
    "end load": ["end_share"],
}
ROUNDS, STEPS, BATCH, RATE, DECAY = 3, 1000, 2048, 1e-2, 0.1


class GatedCost(nn.Module):
    """From rows of `GatedCost::Evidence` to costs."""

    def __init__(self, without: Collection[str] = ()) -> None:
        super().__init__()
        self.hidden = nn.Linear(len(FEATURES), HIDDEN_COUNT)
        self.output = nn.Linear(HIDDEN_COUNT, len(TERMS))
        nn.init.zeros_(self.output.weight)
        start = {"strength": 1.5, "embedding_gap": -1.5}
        self.output.bias.data = torch.tensor([start.get(term, -5.0) for term in TERMS])
        self.share_logits = nn.Parameter(torch.tensor([-3.0, -3.0]))
        self.sharpness = nn.Parameter(torch.tensor(2.0))
        self.centre, self.gain = torch.zeros(len(FEATURES)), torch.ones(len(FEATURES))
        self.shown_features, self.shown_terms, self.shown_shares = (
            torch.tensor([float(name not in without) for name in names])
            for names in (FEATURES, TERMS, SHARES)
        )

    def standardise(self, evidence: Tensor) -> None:
        logs = evidence[:, : len(FEATURES)].log()
        spread = logs.std(0)
        self.centre = logs.mean(0)
        self.gain = self.shown_features * (spread > 1e-3) / (spread + 0.1)

    def forward(self, evidence: Tensor) -> Tensor:
        features, terms, length, load = evidence.split([len(FEATURES), len(TERMS), 1, 2], 1)
        gates = self.output(self.hidden((features.log() - self.centre) * self.gain).relu()).exp()
        description = (gates * self.shown_terms * terms).sum(1)
        return description / (length[:, 0] + load @ self._shares())

    def loss(self, rows: Tensor) -> Tensor:
        evidence, apart, weight = rows[:, :-2], rows[:, -2], rows[:, -1]
        excess = (self(evidence) / EVEN_ODDS_COST + 1e-7).log()
        entropy = functional.binary_cross_entropy_with_logits
        return entropy(self.sharpness * excess, apart, weight) / weight.mean()

    def _shares(self) -> Tensor:
        return self.share_logits.sigmoid() * self.shown_shares

    def entries(self) -> Entries:
        first = self.hidden.weight * self.gain
        biases = self.output.bias - 60 * (1 - self.shown_terms)
        gates = torch.column_stack([biases, self.output.weight * self.shown_terms[:, None]])
        named = {
            **dict(zip(SHARES, self._shares(), strict=True)),
            "hidden_biases": self.hidden.bias - first @ self.centre,
            **{f"feature.{name}": row for name, row in zip(FEATURES, first.T, strict=True)},
            **{f"term.{name}": row for name, row in zip(TERMS, gates, strict=True)},
        }
        return {
            **uncalibrated("gated"),
            **{f"gated.{k}": v.detach().numpy() for k, v in named.items()},
        }


def fit_gated(scenes: Sequence[Scene], without: Collection[str] = (), seed: int = 0) -> Entries:
    torch.manual_seed(seed)
    rng, cost = np.random.default_rng(seed), GatedCost(without)
    rounds: list[Tensor] = []
    for _ in range(ROUNDS):
        model = as_model({**layout("trial"), **cost.entries()})
        rounds.append(torch.from_numpy(np.vstack([labelled_pairs(s, model, rng) for s in scenes])))
        if len(rounds) == 1:
            cost.standardise(rounds[0])
        _descend(cost, torch.cat(rounds[-2:]))
    return cost.entries()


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
