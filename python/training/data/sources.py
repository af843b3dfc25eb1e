"""Folders of photos, and what people drew on them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from leffort._input.photos import Photos
from leffort.evaluation import Truth
from leffort.evaluation.coco import Instances, Panoptic, named_coco

WORKING_PIXELS = 154_401
# In a map of objects: a pixel that may be anything, and one that is in none of the marked objects.
VOID, UNMARKED = -1, 0
TruthFile = Path | Panoptic | Instances
Kind = Literal["people", "objects", "mask"]


@dataclass(frozen=True)
class Source:
    """Photos, perhaps with a COCO file or a folder of truth files that have the same stems."""

    photos: Path
    truth: Path | None = None
    times: float = 1  # How often each photo is drawn, against those of other sources.

    def pairs(self) -> list[tuple[Path, TruthFile | None]]:
        photos = [photo.readable_path() for photo in Photos(self.photos)]
        truths: dict[str, TruthFile] = {}
        if self.truth and self.truth.suffix == ".json":
            truths.update(named_coco(self.truth))
        elif self.truth:
            truths.update({path.stem: path for path in self.truth.rglob("*.*")})
        if self.truth and not any(photo.stem in truths for photo in photos):
            raise ValueError(f"nothing in {self.truth} is named after a photo in {self.photos}")
        return [(photo, truths.get(photo.stem)) for photo in photos]


@dataclass(frozen=True)
class Labels:
    """At the working size."""

    kind: Kind
    layers: NDArray[np.int32]  # (H, W, annotators), where void holds the nearest label.
    valid: NDArray[np.bool_]

    def objects(self) -> NDArray[np.int32]:
        return np.where(self.valid, self.layers[..., 0] + (self.kind != "mask"), VOID)


def working_copy(image: NDArray[Any], interpolation: int = cv2.INTER_AREA) -> NDArray[Any]:
    """At the size that `segment` analyses, cut to the multiples of 32 that the networks take."""
    scale = min(1, (WORKING_PIXELS / (image.shape[0] * image.shape[1])) ** 0.5)
    height, width = (max(32, round(side * scale)) for side in image.shape[:2])
    image = cv2.resize(image, (width, height), interpolation=interpolation)
    return np.ascontiguousarray(image[: height // 32 * 32, : width // 32 * 32])


def read_labels(file: TruthFile) -> Labels:
    """COCO's segments are whole objects, and a gray 8-bit picture is a mask, perhaps soft."""
    kind: Kind = "people"
    layers: list[NDArray[Any]]
    valid = None
    if not isinstance(file, Path):
        truth, kind = file.read_truth(), "objects"
        whole, valid = truth.segmentations[0], truth.valid
        for objects in truth.objects:
            whole = np.where(objects.labels, whole.max() + objects.labels, whole)
        layers = [whole]
    elif file.suffix == ".mat":
        layers = list(Truth.of(file).segmentations)
    else:
        values = np.asarray(picture := Image.open(file))
        values = values[..., :3].astype(int) @ [1, 1 << 8, 1 << 16] if values.ndim == 3 else values
        if picture.mode in "1L" or (picture.mode == "RGB" and not (values % 0x010101).any()):
            inside = (values > values.max() / 2).astype(np.uint8)
            kind, layers = "mask", [cv2.connectedComponents(inside)[1]]
        else:
            layers = [np.unique(values, return_inverse=True)[1].reshape(values.shape)]
    *small, seen = (
        working_copy(one.astype(np.int32), cv2.INTER_NEAREST_EXACT)
        for one in (*layers, np.ones(layers[0].shape) if valid is None else valid)
    )
    return Labels(kind, np.dstack(small), seen > 0)
