"""A tiny U-net of dense convolutions, none of them finer than stride 4."""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional

from training.networks.layers import EMBEDDING_SIZE, Outputs, conv3, double, normalise


class DraftNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 32, 4, 4), nn.ReLU(inplace=True))
        self.fine = nn.Conv2d(32, 16, 1)
        self.middle = nn.Sequential(conv3(16, 32, 2), conv3(32, 32))
        self.coarse = conv3(32, 48, 2)
        self.context = nn.ModuleList(conv3(48, 48, dilation=dilation) for dilation in (1, 2, 4))
        self.narrow = nn.ModuleList([nn.Conv2d(32, 16, 1), nn.Conv2d(48, 32, 1)])
        self.mix = nn.ModuleList([conv3(16, 32), conv3(32, 32)])
        self.boundary = nn.Conv2d(32, 16, 1)
        self.support = nn.Conv2d(32, 4, 1)
        self.embed = nn.Conv2d(32, EMBEDDING_SIZE, 1)
        self.embed_context = nn.Conv2d(48, EMBEDDING_SIZE, 1)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                nn.init.kaiming_normal_(layer.weight, nonlinearity="linear")
        for head in (self.boundary, self.support):
            nn.init.constant_(head.bias, -2)

    def settled_layers(self) -> list[nn.Module]:
        return []

    def forward(self, rgb: Tensor) -> Outputs:
        fine = self.fine(self.stem(normalise(rgb)))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        for widen in self.context:
            coarse = coarse + widen(coarse)
        middle = self.mix[1](middle + double(self.narrow[1](coarse)))
        fine = self.mix[0](fine + double(self.narrow[0](middle)))
        return (
            functional.pixel_shuffle(self.boundary(fine), 4),
            functional.pixel_shuffle(self.support(fine), 2),
            self.embed(middle) + double(self.embed_context(coarse)),
        )
