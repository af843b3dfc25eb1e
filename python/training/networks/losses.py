"""How far a network's outputs are from a batch's targets. What is not known counts for nothing."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from training.data.crops import Batch
from training.data.samples import OBJECT, OPINIONS, PEOPLE, TAUGHT
from training.data.sources import UNMARKED, VOID
from training.networks.layers import POSITIVE_WEIGHT, Outputs


def losses(outputs: Outputs, batch: Batch) -> Tensor:
    """Of the boundary, the support, the outline, and the two halves of the embedding."""
    boundary, nearby, embedding = (one.float() for one in outputs)
    is_drawn = batch.nearby[:, :1, :1, 2]
    near = _entropy(nearby.permute(0, 2, 3, 1), batch.nearby[..., :2]) * batch.nearby[..., 2:]
    vectors = embedding.permute(0, 2, 3, 1)[:, batch.spots[:, 1], batch.spots[:, 0]]
    return torch.stack(
        [
            (_entropy(boundary[:, 0], batch.boundary, POSITIVE_WEIGHT) * is_drawn).mean(),
            *(0.5 * near.mean((0, 1, 2))),
            *(0.3 * one for one in _joining_losses(vectors, batch)),
        ]
    )


def joining_logits(vectors: Tensor) -> Tensor:
    """The distance d between two cells predicts, as logit 4 - 2d, that they belong together."""
    squares = vectors.square().sum(-1, keepdim=True)
    return 4 - 2 * (squares + squares.mT - 2 * vectors @ vectors.mT).clamp(min=1e-2).sqrt()


def _entropy(logits: Tensor, shares: Tensor, positive_weight: float = 1) -> Tensor:
    return (1 - shares) * logits + (1 + (positive_weight - 1) * shares) * functional.softplus(
        -logits
    )


def _truths(cells: Tensor) -> list[tuple[Tensor, Tensor]]:
    """For people and for objects: which pairs of cells are joined, and which are known."""
    people, objects = cells[..., :PEOPLE].mT, cells[..., OBJECT]
    joined = (people[..., None] == people[..., None, :]).float().mean(1)
    is_drawn = people[:, :1, :1] != VOID
    first, second = objects[..., None], objects[:, None]
    is_marked = (first.minimum(second) != VOID) & (first.maximum(second) > UNMARKED)
    # What everybody joins is one object.
    is_whole = is_drawn & (joined == 1)
    same = (is_marked & (first == second)) | is_whole
    return [(joined, is_drawn.float()), (same.float(), (is_marked | is_whole).float())]


def _joining_losses(vectors: Tensor, batch: Batch) -> list[Tensor]:
    """Near pairs count most, since neighbours are what merges. Small regions are favoured."""
    inside = batch.inside[..., None] & batch.inside[:, None]
    gaps = (batch.spots[:, None] - batch.spots).float().square().sum(2).sqrt()
    closeness = inside * (gaps > 0) / (gaps + 3)
    is_taught, results = batch.cells[:, :1, TAUGHT, None], []
    for half, (joined, known) in enumerate(_truths(batch.cells)):
        votes = joined * known
        if batch.cells.shape[2] > OPINIONS:
            opinion = joining_logits(batch.cells[..., OPINIONS:].chunk(2, 2)[half]).sigmoid()
            # People differ, so a teacher is one more of them. An object's mask overrules it.
            heard = is_taught * (1 - known) if half else is_taught
            votes, known = votes + opinion * heard, known + heard
        shares = votes / known.clamp(min=1)
        rarity = ((shares * inside).mean(2, keepdim=True) + 0.01) ** -0.2
        weights = closeness * rarity * rarity.mT
        errors = _entropy(joining_logits(vectors.chunk(2, 2)[half]), shares) * known.clamp(max=1)
        results.append((errors * weights).sum() / weights.sum())
    return results
