"""A decoder on the frozen image encoder of SAM 2.1."""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional

from leffort._models.foundation import REPOSITORY, REVISION
from training.networks.layers import EMBEDDING_SIZE, Outputs, conv3, double, normalise, split_maps


class BestNetwork(nn.Module):
    """A small stem on the pixels places the boundaries. The encoder keeps its names on the hub."""

    def __init__(self) -> None:
        from transformers import Sam2Model

        super().__init__()
        sam = Sam2Model.from_pretrained(REPOSITORY, revision=REVISION)
        self.vision_encoder = sam.vision_encoder.requires_grad_(False)
        channels, widths = [96, 192, 384, 768], [32, 48, 80, 80]
        self.lateral = nn.ModuleList(
            nn.Conv2d(c, w, 1) for c, w in zip(channels, widths, strict=True)
        )
        self.drop = nn.Dropout2d(0.25)
        self.coarse = conv3(80, 80)
        self.context = conv3(80, 80, dilation=2)
        self.narrow = nn.ModuleList(nn.Conv2d(a, b, 1) for a, b in [(80, 48), (48, 32), (32, 16)])
        self.mix = nn.ModuleList([conv3(48, 48), conv3(32, 32), conv3(16, 16)])
        self.stem = nn.Sequential(conv3(3, 16, 2), nn.Conv2d(16, 16, 3, padding=1))
        self.maps = nn.Conv2d(16, 5, 3, padding=1)
        self.embed = nn.Conv2d(48, EMBEDDING_SIZE, 1)
        self.embed_context = nn.Conv2d(80, EMBEDDING_SIZE, 1)

    def settled_layers(self) -> list[nn.Module]:
        return []

    def _features(self, photo: Tensor) -> list[Tensor]:
        # SAM learnt on larger pictures; 1.4 times a BSDS photo also fills its windows exactly.
        size = [(side * 7 + 80) // 160 * 32 for side in photo.shape[2:]]
        enlarged = functional.interpolate(photo, size, mode="bilinear")
        stages = self.vision_encoder.backbone(enlarged).intermediate_hidden_states
        return [
            functional.layer_norm(one, (int(one.shape[-1]),)).permute(0, 3, 1, 2) for one in stages
        ]

    def forward(self, rgb: Tensor) -> Outputs:
        photo = normalise(rgb)
        fine, middle, coarse, coarsest = (
            lateral(self.drop(one))
            for lateral, one in zip(self.lateral, self._features(photo), strict=True)
        )
        coarse = self.coarse((coarse + double(coarsest)).relu())
        coarse = coarse + self.context(coarse)
        middle = self.mix[0]((middle + double(self.narrow[0](coarse))).relu())
        fine = self.mix[1]((fine + double(self.narrow[1](middle))).relu())
        pixels = self.stem(photo)
        fine = functional.interpolate(self.narrow[2](fine), pixels.shape[2:], mode="bilinear")
        embedding = functional.interpolate(
            self.embed(middle) + double(self.embed_context(coarse)),
            size=(rgb.shape[2] // 8, rgb.shape[3] // 8),
            mode="bilinear",
        )
        return (*split_maps(self.maps(self.mix[2]((pixels + fine).relu()))), embedding)
