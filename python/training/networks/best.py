"""A decoder on the smallest image encoder of SAM 2.1, which is frozen."""

from __future__ import annotations

from torch import Tensor, nn

from leffort._models.foundation import backbone_weights
from training.networks.decoder import Decoder
from training.networks.hiera import Design, Hiera
from training.networks.layers import Outputs, normalise

TINY = Design(96, 1, (1, 2, 7, 2), (5, 7, 9), window=14, tenths=14)


class BestNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Hiera(TINY, backbone_weights())
        self.decoder = Decoder(self.backbone.widths)

    def forward(self, rgb: Tensor) -> Outputs:
        photo = normalise(rgb)
        return self.decoder(photo, self.backbone(photo))
