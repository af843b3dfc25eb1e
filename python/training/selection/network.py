"""The selector of cpp/src/selection/selector.cpp, on batches, and its loss."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, ROUNDS, GROUP_INPUTS, PIECE_INPUTS = 48, 3, 28, 32
HAS_POSITIVE, HAS_BOX = 12, 23  # Among a group's features.
WISH = 28  # Among a piece's.
Batch = dict[str, Tensor]


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.group = nn.Linear(WIDTH + 2 + GROUP_INPUTS, WIDTH)
        self.attention = nn.Linear(WIDTH, 1)
        self.piece = nn.Linear(3 * WIDTH + 6, WIDTH)
        self.belief = nn.Linear(WIDTH, 1)


class Selector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.start = nn.Linear(GROUP_INPUTS + PIECE_INPUTS, WIDTH)
        self.belief = nn.Linear(WIDTH, 1)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.wholeness = nn.Linear(WIDTH, 1)

    def forward(self, batch: Batch) -> tuple[list[Tensor], Tensor]:
        """Each piece's belief after each round, and each group's wholeness."""
        features, area = batch["groups"], batch["areas"][..., :1]
        count = area.shape[1]
        holds, (shares, open_shares) = membership(batch), _neighbours(batch)
        likeness = [_likeness(one) for one in batch["looks"].split([3, 8, 8], 2)]
        group_area = torch.cat([area, holds @ area], 1).clamp(min=1)
        state = self.start(torch.cat([features[:, :count], batch["pieces"]], 2)).relu()
        beliefs = [self.belief(state)]
        for one in self.rounds:
            assert isinstance(one, Round)
            chance = beliefs[-1].sigmoid()
            both = torch.cat([state, chance], 2)
            weighed = both * area
            sums = torch.cat([weighed, holds @ weighed], 1)
            mass = sums[..., -1:] / (weighed[..., -1:].sum(1, keepdim=True) + 1)
            groups = one.group(torch.cat([sums / group_area, mass, features], 2)).relu()
            attention = one.attention(groups).clamp(-10, 10).exp()
            own, others = torch.cat([groups * attention, attention], 2).split(count, 1)
            above, total = (own + holds.mT @ others).split(WIDTH, 2)
            around, open_chance = (open_shares @ both).split(WIDTH, 2)
            weights = torch.cat([chance, 1 - chance], 2).detach() * area.sqrt()
            weights = weights / (weights.sum(1, keepdim=True) + 1)
            resemblances = [
                (density[..., :1] - density[..., 1:]) / (density.sum(2, keepdim=True) + 1e-3)
                for density in (table @ weights for table in likeness)
            ]
            heard = [above / total, around, shares @ chance, open_chance, chance, *resemblances]
            state = (state + one.piece(torch.cat([state, *heard], 2))).relu()
            beliefs.append(one.belief(state))
        return [belief[..., 0] for belief in beliefs], self.wholeness(groups)[..., 0]


def membership(batch: Batch) -> Tensor:
    """(batch, regions, pieces)"""
    spans = batch["spans"]
    pieces = torch.arange(spans.shape[1], dtype=spans.dtype)
    return (pieces - spans[..., :1] + 1).clamp_(0, 1) * (spans[..., 1:] - pieces).clamp_(0, 1)


def _neighbours(batch: Batch) -> list[Tensor]:
    links, (size, count, _) = batch["links"], batch["areas"].shape
    places = (links[..., 0] * count + links[..., 1]).long()
    return [
        torch.zeros(size, count * count)
        .scatter_add_(1, places, links[..., column])
        .view(size, count, count)
        for column in (2, 3)
    ]


def _likeness(looks: Tensor) -> Tensor:
    lengths = looks.square().sum(2, keepdim=True)
    ones = torch.ones_like(lengths)
    table = torch.cat([-2 * looks, lengths + 1, ones], 2) @ torch.cat([looks, ones, lengths], 2).mT
    table.reciprocal_().square_().diagonal(dim1=1, dim2=2).zero_()
    return table


def loss(beliefs: list[Tensor], wholeness: Tensor, batch: Batch) -> Tensor:
    _, shown, is_open, true = batch["areas"].unbind(2)
    size, target = true.sum(1, keepdim=True) + 1, true / shown.clamp(min=1)
    # What a turn cannot change is context, and a huge piece far away must not drown the rest.
    counted = 0.25 * shown + 0.75 * is_open
    weights = (counted / size).clamp(max=0.3)
    total = torch.zeros(())
    for share, belief in zip((0.1, 0.2, 0.3, 1), beliefs, strict=True):
        surprise = functional.binary_cross_entropy_with_logits(
            belief, target, weights, reduction="none"
        ).sum(1)
        chance = belief.sigmoid()
        missed, extra = (
            (counted * one).sum(1) for one in ((1 - chance) * target, chance * (1 - target))
        )
        overlap = (size[:, 0] - missed) / (size[:, 0] + extra)
        total = total + share * (torch.log1p(surprise) + 1 - overlap).mean()

    sums = torch.cat([batch["areas"], membership(batch) @ batch["areas"]], 1)
    fits = sums[..., 3] / (size + sums[..., 0] - sums[..., 3])
    barred = (batch["groups"][..., HAS_POSITIVE] - 1) * 1e4
    ranking = -((20 * fits + barred).softmax(1) * (wholeness + barred).log_softmax(1)).sum(1)
    is_first_click = (1 - batch["groups"][:, 0, HAS_BOX]) * (batch["pieces"][:, 0, WISH] == 0)
    return total + 0.1 * (ranking * is_first_click).mean()
