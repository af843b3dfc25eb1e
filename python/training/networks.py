"""The trainable networks. Each returns boundary logits, support logits and a region embedding."""

from __future__ import annotations

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

EMBEDDING_SIZE = 16
Outputs = tuple[Tensor, Tensor, Tensor]  # At strides 1, 2 and 8.


def normalise(rgb: Tensor) -> Tensor:
    """ImageNet's scaling of (N, 3, H, W) values in 0..255, which every backbone here expects."""
    mean = torch.tensor([123.675, 116.28, 103.53]).view(1, 3, 1, 1)
    gain = torch.tensor([1 / 58.395, 1 / 57.12, 1 / 57.375]).view(1, 3, 1, 1)
    return (rgb - mean) * gain


def resize_like(source: Tensor, target: Tensor) -> Tensor:
    return functional.interpolate(source, size=target.shape[2:], mode="bilinear")


def double(source: Tensor) -> Tensor:
    """A constant factor lets ONNX Runtime keep its blocked layout."""
    return functional.interpolate(source, scale_factor=2, mode="bilinear")


def conv3(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1), nn.ReLU(inplace=True))


class FineMaps(nn.Conv2d):
    """Turns stride-2 features into the boundary and support logits."""

    def __init__(self, inputs: int) -> None:
        super().__init__(inputs, 5, 3, padding=1)
        assert self.bias is not None
        nn.init.constant_(self.bias, -2.0)

    def split(self, features: Tensor) -> tuple[Tensor, Tensor]:
        maps = self(features)
        return functional.pixel_shuffle(maps[:, :4], 2), maps[:, 4:]


class _Gain(nn.Module):
    def __init__(self, gain: Tensor) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.zeros_like(gain))
        self.register_buffer("start", gain)

    def forward(self, weight: Tensor) -> Tensor:
        return weight * (self.start * (1 + self.gain))


def fold_batch_norms(backbone: nn.Module) -> None:
    """Move each norm onto its convolution's weights, which costs nothing per pixel."""
    for parent in list(backbone.modules()):
        previous = None
        for name, child in list(parent.named_children()):
            if isinstance(child, nn.BatchNorm2d):
                assert isinstance(previous, nn.Conv2d) and child.running_var is not None
                gain = (child.weight / (child.running_var + child.eps).sqrt()).detach()
                previous.bias = nn.Parameter(child.bias.detach() - child.running_mean * gain)
                parametrize.register_parametrization(
                    previous, "weight", _Gain(gain.view(-1, 1, 1, 1))
                )
                setattr(parent, name, getattr(child, "act", nn.Identity()))
            previous = child


def keep_full_precision(backbone: nn.Module) -> None:
    """PyTorch's bfloat16 gradients of wide or strided depthwise convolutions are very slow."""
    for layer in backbone.modules():
        depthwise = isinstance(layer, nn.Conv2d) and layer.groups > 1
        if depthwise and (layer.kernel_size, layer.stride) != ((3, 3), (1, 1)):
            layer.register_forward_pre_hook(lambda _, inputs: inputs[0].float())
            layer.forward = torch.autocast("cpu", enabled=False)(layer.forward)


class FastNetwork(nn.Module):
    """A MobileNet under a pyramid decoder. Both sides of the input are multiples of 16."""

    def __init__(self) -> None:
        super().__init__()
        net = timm.create_model("mobilenetv3_large_100.ra_in1k", pretrained=True)
        blocks = net.blocks
        stem = nn.Sequential(net.conv_stem, net.bn1, blocks[0])
        stages = [stem, blocks[1], blocks[2], blocks[3:5]]
        channels, widths = [16, 24, 40, 112], [16, 24, 48, 64]
        self.backbone = nn.ModuleList(stages)
        fold_batch_norms(self.backbone)
        keep_full_precision(self.backbone)
        self.lateral = nn.ModuleList(
            nn.Conv2d(c, w, 1) for c, w in zip(channels, widths, strict=True)
        )
        self.mix = nn.ModuleList(conv3(w, w) for w in widths[1:])
        self.narrow = nn.ModuleList(
            nn.Conv2d(a, b, 1) for a, b in zip(widths[1:], widths, strict=False)
        )
        self.maps = FineMaps(widths[0])
        self.embed = nn.Conv2d(widths[2], EMBEDDING_SIZE, 1)
        self.embed_context = nn.Conv2d(widths[3], EMBEDDING_SIZE, 1)

    def forward(self, rgb: Tensor) -> Outputs:
        features, laterals = normalise(rgb), []
        for stage, lateral in zip(self.backbone, self.lateral, strict=True):
            features = stage(features)
            laterals.append(lateral(features))
        decoded = {}
        features = laterals[-1].relu()
        for level in reversed(range(len(self.mix))):
            decoded[4 << level] = self.mix[level](features)
            features = (laterals[level] + double(self.narrow[level](decoded[4 << level]))).relu()
        embedding = self.embed(decoded[8]) + double(self.embed_context(decoded[16]))
        return (*self.maps.split(features), embedding)


class BestHead(nn.Module):
    """Decodes frozen foundation features; a small stem on the pixels places the boundaries."""

    def __init__(self) -> None:
        super().__init__()
        channels, widths = [96, 192, 384, 768], [32, 48, 80, 80]
        self.lateral = nn.ModuleList(
            nn.Conv2d(c, w, 1) for c, w in zip(channels, widths, strict=True)
        )
        self.drop = nn.Dropout2d(0.25)
        self.coarse = conv3(80, 80)
        self.context = nn.Sequential(nn.Conv2d(80, 80, 3, padding=2, dilation=2), nn.ReLU())
        self.narrow = nn.ModuleList(nn.Conv2d(a, b, 1) for a, b in [(80, 48), (48, 32), (32, 16)])
        self.mix = nn.ModuleList([conv3(48, 48), conv3(32, 32), conv3(16, 16)])
        self.stem = nn.Sequential(conv3(3, 16, 2), nn.Conv2d(16, 16, 3, padding=1))
        self.maps = FineMaps(16)
        self.embed = nn.Conv2d(48, EMBEDDING_SIZE, 1)
        self.embed_context = nn.Conv2d(80, EMBEDDING_SIZE, 1)

    def forward(self, rgb: Tensor, *features: Tensor) -> Outputs:
        fine, middle, coarse, coarsest = (
            lateral(self.drop(one)) for lateral, one in zip(self.lateral, features, strict=True)
        )
        coarse = self.coarse((coarse + double(coarsest)).relu())
        coarse = coarse + self.context(coarse)
        middle = self.mix[0]((middle + double(self.narrow[0](coarse))).relu())
        fine = self.mix[1]((fine + double(self.narrow[1](middle))).relu())
        pixels = self.stem(normalise(rgb))
        pixels = self.mix[2]((pixels + resize_like(self.narrow[2](fine), pixels)).relu())
        embedding = functional.interpolate(
            self.embed(middle) + double(self.embed_context(coarse)),
            size=(rgb.shape[2] // 8, rgb.shape[3] // 8),
            mode="bilinear",
        )
        return (*self.maps.split(pixels), embedding)
