"""From a foundation's features to the three outputs. A stem on the pixels places the boundaries."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from torch import Tensor, nn

from training.networks.layers import EMBEDDING_SIZE, Outputs, conv3, double, resized, split_maps


class Decoder(nn.Module):
    """`channels` are those of four stages. `growth` multiplies the decoder's own widths."""

    def __init__(self, channels: Sequence[int], growth: int = 1) -> None:
        super().__init__()
        widths = coarse, middle, fine, pixels = [growth * width for width in (80, 48, 32, 16)]
        self.lateral = nn.ModuleList(
            nn.Conv2d(c, w, 1)
            for c, w in zip(channels, (fine, middle, coarse, coarse), strict=True)
        )
        self.drop = nn.Dropout2d(0.25)
        self.coarse = conv3(coarse, coarse)
        self.context = conv3(coarse, coarse, dilation=2)
        self.narrow = nn.ModuleList(nn.Conv2d(a, b, 1) for a, b in pairwise(widths))
        self.mix = nn.ModuleList(conv3(width, width) for width in widths[1:])
        self.stem = nn.Sequential(conv3(3, pixels, 2), nn.Conv2d(pixels, pixels, 3, padding=1))
        self.maps = nn.Conv2d(pixels, 6, 3, padding=1)
        self.embed = nn.Conv2d(middle, EMBEDDING_SIZE, 1)
        self.embed_context = nn.Conv2d(coarse, EMBEDDING_SIZE, 1)

    def forward(self, photo: Tensor, stages: Sequence[Tensor]) -> Outputs:
        fine, middle, coarse, coarsest = (
            lateral(self.drop(one)) for lateral, one in zip(self.lateral, stages, strict=True)
        )
        coarse = self.coarse((coarse + double(coarsest)).relu())
        coarse = coarse + self.context(coarse)
        middle = self.mix[0]((middle + double(self.narrow[0](coarse))).relu())
        fine = self.mix[1]((fine + double(self.narrow[1](middle))).relu())
        pixels = self.stem(photo)
        fine = resized(self.narrow[2](fine), pixels.shape[2:])
        embedding = self.embed(middle) + double(self.embed_context(coarse))
        maps = self.maps(self.mix[2]((pixels + fine).relu()))
        return (*split_maps(maps), resized(embedding, [side // 8 for side in photo.shape[2:]]))
