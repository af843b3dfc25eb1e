"""What is written for one photo."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

import leffort
from leffort import _core
from leffort._input.pixels import read_picture
from leffort._input.place import place_of, sidecars
from leffort._input.raster import Bands
from leffort._models.presets import PRESETS, model_path, packaged_file
from leffort._output.maps import label_geotiff, placed_geojson
from leffort._output.matlab import mat_bytes
from leffort._output.pictures import label_png, overlay
from leffort._segment import segment, superpixels
from leffort._support.extras import MissingExtraError
from leffort._support.files import checksum
from leffort._support.png import png_bytes
from leffort._support.stamps import FOLDER

ENDINGS = {
    "labels": ".labels.png",
    "overlay": ".overlay.png",
    "ucm": ".ucm.mat",
    "tree": ".leffort",
    "geojson": ".geojson",
    "svg": ".svg",
    "coco": ".coco",
    "geotiff": ".labels.tif",
}
_PLACED = ("geojson", "geotiff")


def output_path(out: Path, stem: Path, kind: str) -> Path:
    """A photo's COCO annotations are only a part of the run's one file, so they are hidden."""
    return (out / FOLDER if kind == "coco" else out) / f"{stem}{ENDINGS[kind]}"


def photo_checksum(photo: Path) -> str:
    return "".join(map(checksum, [photo, *sidecars(photo)]))


@dataclass(frozen=True)
class Recipe:
    """The arguments of `segment`, `cut`, `superpixels` and `to_coco` that shape the outputs."""

    preset: str = "fast"
    working_megapixels: float | None = None
    level: float | None = None
    n_regions: int | None = None
    min_area: int | None = None
    superpixels: int | None = None
    """Their count, in place of a cut."""
    compactness: float | None = None
    simplify: float = 0
    coco_masks: Literal["polygons", "rle"] = "polygons"
    bands: Bands = None
    page: int | None = None
    model_checksum: str = field(init=False)  # A user's own file can change under its name.

    def __post_init__(self) -> None:
        is_own = self.preset not in PRESETS
        object.__setattr__(
            self, "model_checksum", checksum(model_path(self.preset)) if is_own else ""
        )

    def check(self, kinds: Sequence[str]) -> None:
        """Try each given option on one pixel, so that a bad one is refused only once."""
        if unknown := [kind for kind in kinds if kind not in ENDINGS] or not kinds:
            raise ValueError(
                f"can save {', '.join(ENDINGS)}, not {unknown if kinds else 'nothing'}"
            )
        pixel = np.zeros((1, 1))
        is_cut = (self.level, self.n_regions, self.min_area) != (None,) * 3
        if is_cut or self.working_megapixels is not None:
            tree = segment(
                pixel, self.preset, boundaries=pixel, working_megapixels=self.working_megapixels
            )
            count = self.n_regions and min(self.n_regions, 1)
            tree.cut(level=self.level, n_regions=count, min_area=self.min_area)
        if self.simplify != Recipe.simplify:
            leffort.polygons([[1]], simplify=self.simplify)
        if self.coco_masks != Recipe.coco_masks:
            leffort.to_coco([[1]], masks=self.coco_masks)
        if self.superpixels is not None:
            if is_cut:
                raise ValueError("superpixels are not a cut; give no level, regions or min_area")
            superpixels(pixel, min(self.superpixels, 1), compactness=self.compactness)
        elif self.compactness is not None:
            raise ValueError("compactness is for superpixels; give their count too")

    def checksum(self) -> str:
        """It covers the program too."""
        return hashlib.sha256(f"{self}{_program(self.preset)}".encode()).hexdigest()

    def render(
        self, photo: Path, kinds: Iterable[str], threads: int | None
    ) -> tuple[dict[str, bytes | str], Exception | None]:
        """And why any is missing: a file that cannot be put on a map still gets the rest."""
        image = read_picture(photo, bands=self.bands, page=self.page)
        analysis: dict[str, Any] = {
            "preset": self.preset,
            "threads": threads,
            "working_megapixels": self.working_megapixels,
        }
        tree = cache(lambda: segment(image, **analysis))
        if self.superpixels is None:
            labels = tree().cut(level=self.level, n_regions=self.n_regions, min_area=self.min_area)
        else:
            labels = superpixels(image, self.superpixels, compactness=self.compactness, **analysis)
        place = cache(place_of)
        makers: dict[str, Any] = {
            "labels": lambda: label_png(labels),
            "overlay": lambda: png_bytes(overlay(labels, image)),
            "ucm": lambda: mat_bytes("ucm2", tree().ucm()),
            "tree": lambda: tree().to_bytes(),
            "geojson": lambda: _json(placed_geojson(labels, place(photo), self.simplify)),
            "geotiff": lambda: label_geotiff(labels, place(photo)),
            "svg": lambda: leffort.to_svg(labels, image, simplify=self.simplify),
            "coco": lambda: _json(
                leffort.to_coco(labels, masks=self.coco_masks, simplify=self.simplify)
            ),
        }
        contents, refusal = {}, None
        for kind in kinds:
            try:
                contents[kind] = makers[kind]()
            except (MissingExtraError, ValueError) as error:
                if kind not in _PLACED:
                    raise
                refusal = error
        return contents, refusal


def _json(content: dict[str, Any]) -> str:
    return json.dumps(content, separators=(",", ":"))


@cache
def _program(preset: str) -> str:
    model = [packaged_file(preset)] if preset in PRESETS else []
    return "".join(map(checksum, [Path(_core.__file__), Path(leffort.__file__), *model]))
