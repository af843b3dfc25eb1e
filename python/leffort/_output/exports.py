"""A cut as polygons, GeoJSON, SVG and COCO annotations."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import as_labels
from leffort._input.pixels import ImageLike
from leffort._output.pictures import region_colors
from leffort._support.arguments import real, whole


def polygons(labels: ArrayLike, *, simplify: float = 0) -> dict[int, list[NDArray[np.int32]]]:
    """Return each label's rings: its outline, then its holes.

    A ring is an (n, 2) array of (x, y) pixel corners whose last row repeats the first. The polygons
    tile the regions exactly, also when `simplify` lets borders move by that many pixels.

    Examples
    --------
    >>> polygons([[1, 2]])[2][0].tolist()
    [[1, 0], [2, 0], [2, 1], [1, 1], [1, 0]]
    """
    return _core.polygons(as_labels(labels), real("simplify", simplify))


def to_geojson(labels: ArrayLike, *, simplify: float = 0) -> dict[str, Any]:
    """Return a FeatureCollection in pixel coordinates, with one Polygon for each region."""
    features = [
        {
            "type": "Feature",
            "properties": {"label": label},
            "geometry": {"type": "Polygon", "coordinates": [ring.tolist() for ring in rings]},
        }
        for label, rings in polygons(labels, simplify=simplify).items()
    ]
    return {"type": "FeatureCollection", "features": features}


def to_svg(
    labels: ArrayLike, image: ImageLike | None = None, *, simplify: float = 0, bgr: bool = False
) -> str:
    """Return a drawing with one path for each region, in its mean colour if the image is given."""
    cut = as_labels(labels)
    colors = None if image is None else region_colors(cut, image, bgr)
    height, width = cut.shape
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges">'
    ]
    for label, rings in polygons(cut, simplify=simplify).items():
        path = "".join(f"M{' '.join(map(str, ring[:-1].ravel().tolist()))}Z" for ring in rings)
        fill = 'none" stroke="black' if colors is None else "#" + colors[label].tobytes().hex()
        lines.append(f'<path id="region-{label}" fill="{fill}" d="{path}"/>')
    return "\n".join([*lines, "</svg>\n"])


def to_coco(labels: ArrayLike, file_name: str = "", *, image_id: int = 1) -> dict[str, Any]:
    """Return a COCO dataset of one image. Each region is an annotation whose id is its label."""
    cut, image_id = as_labels(labels), whole("image_id", image_id)
    height, width = cut.shape
    areas, boxes, _, _ = _core.measure_regions(cut, None)
    boxes[:, 2:] -= boxes[:, :2]
    regions = zip(_core.coco_counts(cut), areas.tolist(), boxes.tolist(), strict=True)
    annotations = [
        {
            "id": label,
            "image_id": image_id,
            "category_id": 1,
            "iscrowd": 0,
            "area": area,
            "bbox": box,
            "segmentation": {"size": [height, width], "counts": counts},
        }
        for label, (counts, area, box) in enumerate(regions, 1)
        if area
    ]
    return {
        "info": {},
        "images": [{"id": image_id, "file_name": file_name, "height": height, "width": width}],
        "categories": [{"id": 1, "name": "region"}],
        "annotations": annotations,
    }
