"""The frozen backbone under the `best` preset."""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional
from transformers import Sam2Model

from training.networks import normalise


class Foundation(nn.Module):
    """The four stages of SAM 2.1's image encoder. Parameters keep their names from the hub."""

    def __init__(self) -> None:
        super().__init__()
        self.vision_encoder = Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny").vision_encoder
        self.eval().requires_grad_(False)

    def forward(self, rgb: Tensor) -> list[Tensor]:
        # SAM learnt on larger pictures; 1.4 times a BSDS photo also fills its windows exactly.
        size = [(side * 7 + 80) // 160 * 32 for side in rgb.shape[2:]]
        enlarged = functional.interpolate(normalise(rgb), size, mode="bilinear")
        stages = self.vision_encoder.backbone(enlarged).intermediate_hidden_states
        return [
            functional.layer_norm(one, (int(one.shape[-1]),)).permute(0, 3, 1, 2) for one in stages
        ]
