"""COCO's panoptic and instance files as truth."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._input.decode import read_raster
from leffort._support.extras import needs_extra
from leffort.evaluation.labels import packed_colors, renumbered
from leffort.evaluation.truth import Objects, Truth


@dataclass(frozen=True)
class Panoptic:
    """A PNG of segment ids, in which 0 is void."""

    path: Path
    things: list[int] = field(repr=False)

    def read_truth(self) -> Truth:
        bands = read_raster(self.path).in_color().bands
        ids = packed_colors(bands)
        places = np.searchsorted(self.things, ids)
        is_thing = np.append(self.things, -1)[places] == ids
        objects = Objects(np.where(is_thing, places + 1, 0).astype(np.int32), self.things)
        return _in_pieces(ids, ids != 0, [objects])


@dataclass(frozen=True)
class Instances:
    """Polygons or run-length masks. The rest of the image is one segment, and crowds are void."""

    shape: tuple[int, int]
    annotations: list[dict[str, Any]] = field(repr=False)

    def read_truth(self) -> Truth:
        _core.check_size(self.shape[1], self.shape[0])
        segments, crowds = np.zeros(self.shape, np.int32), np.zeros(self.shape, bool)
        layers: list[Objects] = []
        areas = [segments.size + 1]
        for annotation in self.annotations:
            mask = self._mask(annotation)
            if annotation.get("iscrowd"):
                crowds |= mask
                continue
            layer = next((one for one in layers if not one.labels[mask].any()), None)
            if layer is None:
                layers.append(layer := Objects(np.zeros(self.shape, np.int32), []))
            layer.ids.append(annotation.get("id", len(areas)))
            layer.labels[mask] = len(layer.ids)
            # Where objects overlap, the smaller is taken to be in front.
            below = segments[mask]
            segments[mask] = np.where(np.take(areas, below) > len(below), len(areas), below)
            areas.append(len(below))
        return _in_pieces(segments, ~crowds | (segments > 0), layers)

    def _mask(self, annotation: dict[str, Any]) -> NDArray[np.bool_]:
        outline, name = annotation.get("segmentation"), f"annotation {annotation.get('id')}"
        if not outline:
            raise ValueError(f"{name} has no segmentation; boxes alone cannot be scored")
        try:
            if isinstance(outline, dict):
                return _from_runs(outline, self.shape)
            return _from_polygons(outline, self.shape)
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise ValueError(f"{name} has a malformed segmentation: {error}") from None


def _from_runs(runs: dict[str, Any], shape: tuple[int, int]) -> NDArray[np.bool_]:
    counts = runs["counts"]
    if isinstance(counts, str):
        counts = _unpacked(counts)
    if tuple(runs["size"]) != shape or sum(counts) != shape[0] * shape[1]:
        raise ValueError(f"its runs do not fill an image of {shape} pixels")
    return np.repeat(np.arange(len(counts)) % 2 == 1, counts).reshape(shape, order="F")


def _unpacked(text: str) -> list[int]:
    """Five bits a character, signed, and from the fourth count on as a difference."""
    counts: list[int] = []
    value = shift = 0
    for code in (ord(character) - 48 for character in text):
        value, shift = value | (code & 31) << shift, shift + 5
        if not code & 32:
            value -= (1 << shift) if code & 16 else 0
            counts.append(value + (counts[-2] if len(counts) > 2 else 0))
            value = shift = 0
    return counts


def _from_polygons(polygons: list[list[float]], shape: tuple[int, int]) -> NDArray[np.bool_]:
    """COCO's own rasteriser defines which pixels a polygon holds."""
    with needs_extra("study", "reading COCO's polygons"):
        from pycocotools import mask

    rings = [np.asarray(ring, float) for ring in polygons if len(ring) >= 6]
    if not all((np.abs(ring) <= 4 * max(shape)).all() for ring in rings):
        raise ValueError("a polygon lies far outside the image")
    if not rings:
        return np.zeros(shape, bool)
    runs = mask.merge(mask.frPyObjects([ring.tolist() for ring in rings], *shape))
    return _from_runs({"size": shape, "counts": runs["counts"].decode()}, shape)


def _in_pieces(segments: NDArray[Any], valid: NDArray[np.bool_], objects: list[Objects]) -> Truth:
    pieces = _core.separate_pieces((renumbered(segments) + 1) * valid)[0]
    return replace(Truth.of_labels([pieces], valid), objects=objects)


def named_coco(path: Path) -> dict[str, Panoptic | Instances]:
    """By each photo's file name, without its folders and ending."""
    try:
        data = json.loads(path.read_bytes())
        names = {one["id"]: PureWindowsPath(one["file_name"]).stem for one in data["images"]}
        if len(set(names.values())) < len(data["images"]) or not names:
            raise ValueError("it lists no image, or two with one name or id")
        is_panoptic = any("segments_info" in one for one in data["annotations"][:1])
        truths = _panoptic(data, path) if is_panoptic else _instances(data)
        return {name: truths[key] for key, name in sorted(names.items(), key=lambda item: item[1])}
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(
            f"{path}: not usable as a COCO panoptic or instance file: {cause}"
        ) from None


def _panoptic(data: dict[str, Any], path: Path) -> dict[Any, Panoptic | Instances]:
    """The PNGs lie in a folder named as the file is."""
    things = {one["id"] for one in data["categories"] if one["isthing"]}
    return {
        one["image_id"]: Panoptic(
            path.with_suffix("") / one["file_name"],
            sorted(
                segment["id"]
                for segment in one["segments_info"]
                if segment["category_id"] in things and not segment.get("iscrowd")
            ),
        )
        for one in data["annotations"]
    }


def _instances(data: dict[str, Any]) -> dict[Any, Panoptic | Instances]:
    by_image = defaultdict(list)
    for annotation in data["annotations"]:
        by_image[annotation["image_id"]].append(annotation)
    return {
        one["id"]: Instances((int(one["height"]), int(one["width"])), by_image[one["id"]])
        for one in data["images"]
    }
