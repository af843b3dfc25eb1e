"""The network that labels the pool: SAM 2.1's largest encoder for edges, and DINOv2 for objects."""

from __future__ import annotations

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch import Tensor, nn
from torch.nn import functional

from training.networks.decoder import Decoder
from training.networks.hiera import Design, Hiera
from training.networks.layers import Outputs, normalise, resized

LARGE = Design(144, 2, (2, 6, 36, 4), (23, 33, 43), window=16, tenths=16)
SAM, SAM_REVISION = "facebook/sam2.1-hiera-large", "665f8e2ad61cf5f53d65644ff27c8ee525124610"
DINO = "facebook/dinov2-with-registers-base"
DINO_REVISION = "a1d738ccfa7ae170945f210395d99dde8adb1805"
DINO_LAYERS, DINO_WIDTH, DINO_PATCH = (8, 12), 768, 14


class TeacherNetwork(nn.Module):
    """Both encoders are frozen, so a few hundred labelled photos are enough."""

    def __init__(self) -> None:
        from transformers import AutoModel

        super().__init__()
        weights = hf_hub_download(SAM, "model.safetensors", revision=SAM_REVISION)
        self.sam = Hiera(LARGE, Path(weights)).bfloat16()
        self.dino = AutoModel.from_pretrained(DINO, revision=DINO_REVISION).bfloat16()
        self.dino.requires_grad_(False)
        channels = list(self.sam.widths)
        channels[2] += DINO_WIDTH * len(DINO_LAYERS)
        self.decoder = Decoder(channels, growth=2)

    def _features(self, photo: Tensor) -> list[Tensor]:
        stages = self.sam(photo.bfloat16())
        rows, columns = stages[2].shape[2:]
        patches = resized(photo, [DINO_PATCH * rows, DINO_PATCH * columns]).bfloat16()
        states = self.dino(patches, output_hidden_states=True).hidden_states
        tokens = [functional.layer_norm(states[at], (DINO_WIDTH,)) for at in DINO_LAYERS]
        grid = torch.cat(tokens, 2)[:, -rows * columns :].unflatten(1, (rows, columns))
        stages[2] = torch.cat([stages[2], grid.permute(0, 3, 1, 2)], 1)
        return stages

    def forward(self, rgb: Tensor) -> Outputs:
        photo = normalise(rgb)
        with torch.no_grad(), torch.autocast(photo.device.type, enabled=False):
            stages = self._features(photo)
        if not torch.is_autocast_enabled(photo.device.type):
            stages = [one.float() for one in stages]
        return self.decoder(photo, stages)
