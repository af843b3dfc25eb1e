"""Folders of photos, labelled once by a teacher and kept on disk by their checksums."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import nn
from tqdm import tqdm

import leffort
from leffort._support.files import checksum, write_whole
from leffort.evaluation import Truth
from training.data.samples import Maps, make_sample
from training.networks.files import fingerprint, restore
from training.networks.layers import device, mixed_precision

WORKING_PIXELS = 154_401
PHOTO_ENDINGS = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".bmp"}


@dataclass(frozen=True)
class Source:
    """A folder of photos, and perhaps one of truth files with the same stems."""

    photos: Path
    truth: Path | None = None
    is_complete: bool = False  # Whole segmentations, rather than masks of some objects.

    def pairs(self) -> list[tuple[Path, Path | None]]:
        photos = sorted(p for p in self.photos.rglob("*") if p.suffix.lower() in PHOTO_ENDINGS)
        if not photos:
            raise ValueError(f"{self.photos} holds no photos")
        truths = {path.stem: path for path in self.truth.rglob("*.*")} if self.truth else {}
        if self.truth and not any(photo.stem in truths for photo in photos):
            raise ValueError(f"no file in {self.truth} is named after a photo in {self.photos}")
        return [(photo, truths.get(photo.stem)) for photo in photos]


def save_arrays(path: Path, **arrays: Any) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    write_whole(path, buffer.getvalue())


def working_copy(image: NDArray[Any], interpolation: int = cv2.INTER_AREA) -> NDArray[Any]:
    """At the size that `segment` analyses, cut to the multiples of 16 that the networks take."""
    scale = min(1, (WORKING_PIXELS / (image.shape[0] * image.shape[1])) ** 0.5)
    height, width = (max(16, round(side * scale)) for side in image.shape[:2])
    image = cv2.resize(image, (width, height), interpolation=interpolation)
    return np.ascontiguousarray(image[: height // 16 * 16, : width // 16 * 16])


def read_labels(path: Path) -> NDArray[np.int32]:
    """(H, W, annotators) at the working size. A gray 8-bit picture is one mask, perhaps soft."""
    layers: list[NDArray[Any]]
    if path.suffix == ".mat":
        layers = list(Truth.of(path).segmentations)
    else:
        values = np.asarray(picture := Image.open(path))
        values = values[..., :3].astype(int) @ [1, 1 << 8, 1 << 16] if values.ndim == 3 else values
        if picture.mode == "L" or (picture.mode == "RGB" and not (values % 0x010101).any()):
            values = values > values.max() // 2
        layers = [np.unique(values, return_inverse=True)[1].reshape(values.shape)]
    return np.dstack([working_copy(one.astype(np.int32), cv2.INTER_NEAREST) for one in layers])


class Teacher:
    def __init__(self, model: Path, cache: Path) -> None:
        self.model, self._folder = model, cache / fingerprint(model)

    @cached_property
    def _network(self) -> nn.Module:
        return restore(self.model).to(device(), memory_format=torch.channels_last)

    def label(self, photo: Path) -> tuple[NDArray[np.uint8], Maps]:
        """The photo's working copy, and the teacher's maps of it."""
        path = self._folder / "maps" / f"{checksum(photo)[:20]}.npz"
        if not path.exists():
            image = working_copy(leffort.read_image(photo))
            rgb = torch.from_numpy(image)[None].permute(0, 3, 1, 2).to(device(), torch.float32)
            with torch.inference_mode(), mixed_precision():
                boundary, support, embedding = (one[0].float().cpu() for one in self._network(rgb))
            save_arrays(
                path,
                image=image,
                boundary=boundary[0].sigmoid().half(),
                support=support[0].sigmoid().half(),
                embedding=embedding.permute(1, 2, 0).half(),
            )
        with np.load(path) as arrays:
            maps = [
                arrays[name].astype(np.float32) for name in ("boundary", "support", "embedding")
            ]
            return arrays["image"], maps

    def samples(self, source: Source) -> Iterator[Path]:
        """The file of each photo's `Sample`."""
        for photo, truth in tqdm(source.pairs(), str(source.photos), mininterval=10):
            parts = [checksum(file)[:20] for file in (photo, truth) if file]
            path = self._folder / "samples" / f"{'-'.join(parts)}-{source.is_complete:d}.npz"
            if not path.exists():
                image, maps = self.label(photo)
                labels = read_labels(truth) if truth else None
                if labels is not None and labels.shape[:2] != image.shape[:2]:
                    raise ValueError(f"{truth} does not have the size of {photo}")
                sample = make_sample(image, maps, labels, is_complete=source.is_complete)
                save_arrays(path, **vars(sample))
            yield path
