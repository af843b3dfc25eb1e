"""Where on Earth a raster file lies."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._input.raster import turned
from leffort._support.extras import needs_extra

_GEO_TAGS = (33922, 34264, 50844)  # Tie points, a matrix, and a sensor's polynomials.
_GEO_BOXES = (bytes.fromhex("b14bf8bd083d4b43a5ae8cd7d5a6ce03"), b"gml.root-instance")  # JPEG 2000
_UNDOING = {6: 8, 8: 6}  # Every other orientation undoes itself.


@dataclass(frozen=True)
class Place:
    georeference: dict[str, Any]
    """As rasterio's keywords: `crs`, and `transform`, `gcps` or `rpcs`."""
    has_data: NDArray[np.bool_] | None
    orientation: object

    def on_grid(self, labels: NDArray[np.int32]) -> NDArray[np.int32]:
        """GDAL knows the pixels as they are stored, not upright, and may know of more no-data."""
        stored = turned(labels, _UNDOING.get(self.orientation, self.orientation))  # type: ignore[call-overload]
        if self.has_data is not None and self.has_data.shape != stored.shape:
            raise ValueError(
                "its georeference is of a page of another size; export this page alone"
            )
        return stored if self.has_data is None else stored * self.has_data


def sidecars(photo: Path) -> list[Path]:
    """The files beside it from which GDAL would read its place."""
    suffix = photo.suffix
    stem = str(photo).removesuffix(suffix)  # Seven paths would take longer to make than to look up.
    worlds = [suffix[:2] + suffix[-1:] + "w", suffix + "w", ".wld"] if suffix else [".wld"]
    names = [stem + ending for one in worlds for ending in (one.lower(), one.upper())]
    return [Path(name) for name in (*names, f"{photo}.aux.xml") if os.path.isfile(name)]


def place_of(photo: Path) -> Place | None:
    """None for an ordinary photo, which needs no extra."""
    if not _declares_a_place(photo):
        return None
    with needs_extra("geo", "a georeferenced file's GeoJSON or GeoTIFF"):
        import rasterio
        from rasterio.enums import MaskFlags

    with rasterio.open(photo.absolute()) as source:
        points, their_crs = source.gcps
        if not source.transform.is_identity:
            georeference = {"crs": source.crs, "transform": source.transform}
        else:
            georeference = {"crs": their_crs, "gcps": points or None, "rpcs": source.rpcs}
        whole = all(MaskFlags.all_valid in flags for flags in source.mask_flag_enums)
        has_data = np.broadcast_to(True, source.shape) if whole else source.dataset_mask() > 0
        return Place(georeference, has_data, _orientation(photo, source.tags()))


def _declares_a_place(photo: Path) -> bool:
    for path in sidecars(photo):  # GDAL also keeps plain statistics in .aux.xml.
        if path.suffix != ".xml" or any(k in path.read_bytes() for k in (b"<GeoTr", b"<GCP")):
            return True
    if (tags := _tiff_tags(photo)) is not None:
        return any(code in tags for code in _GEO_TAGS)
    with photo.open("rb") as file:
        start = file.read(1 << 16)
    return any(box in start for box in _GEO_BOXES)


def _orientation(photo: Path, metadata: dict[str, str]) -> object:
    tags = _tiff_tags(photo)
    return int(metadata.get("EXIF_Orientation", 1)) if tags is None else tags.valueof("Orientation")


def _tiff_tags(photo: Path) -> Any:
    import tifffile

    from leffort._input.quiet import without_logs

    try:
        with without_logs("tifffile"), tifffile.TiffFile(photo) as tiff:
            return tiff.pages.first.tags
    except tifffile.TiffFileError:
        return None
