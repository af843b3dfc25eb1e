"""A raster file's cut, in its place on Earth."""

from __future__ import annotations

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._input.place import Place
from leffort._output.geojson import to_geojson
from leffort._support.png import SIGNATURE


def placed_geojson(
    labels: NDArray[np.int32], place: Place | None, simplify: float
) -> dict[str, Any]:
    if place is None:
        return to_geojson(labels, simplify=simplify, background=0)
    if "transform" not in place.georeference:
        raise ValueError("it is placed by control points, not on a grid; rectify it with gdalwarp")
    if not place.georeference["crs"]:
        raise ValueError(
            "it has map coordinates but no reference system, so no longitude and latitude; "
            "assign one, as gdal_translate -a_srs does"
        )
    return to_geojson(place.on_grid(labels), simplify=simplify, background=0, **place.georeference)


def label_geotiff(labels: NDArray[np.int32], place: Place | None) -> bytes:
    """0 is no-data. An ordinary photo gives a plain TIFF."""
    kind = np.uint16 if labels.max() <= np.iinfo(np.uint16).max else np.uint32
    if place is None:
        import tifffile

        content = io.BytesIO()
        tifffile.imwrite(content, labels.astype(kind), compression="zlib", software=SIGNATURE)
        return content.getvalue()
    from rasterio.io import MemoryFile

    grid = place.on_grid(labels).astype(kind)
    layout = {"height": grid.shape[0], "width": grid.shape[1], "count": 1, "dtype": kind}
    storage = {"tiled": True, "compress": "deflate", "zlevel": 1, "predictor": 2, "nodata": 0}
    with MemoryFile() as file:
        with file.open(driver="GTiff", **layout, **storage, **place.georeference) as raster:
            raster.update_tags(TIFFTAG_DOCUMENTNAME=SIGNATURE)
            raster.write(grid, 1)
        return bytes(file.read())
