"""A cut as COCO annotations."""

from __future__ import annotations

import operator
import zlib
from typing import Any, Literal

from numpy.typing import ArrayLike

from leffort import _core
from leffort._input.labels import ZERO, as_regions
from leffort._support.arguments import real

IDS_FOR_EACH_IMAGE = 1_000_000  # With a 32-bit image id, JavaScript's numbers still hold every id.


def to_coco(
    labels: ArrayLike,
    file_name: str = "",
    *,
    image_id: int | None = None,
    masks: Literal["polygons", "rle"] = "polygons",
    simplify: float = 0,
    background: int | None = ZERO,
) -> dict[str, Any]:
    """Return a COCO data set of one image, with an annotation for each region.

    The `images` and `annotations` of different images can be joined as they are.

    Parameters
    ----------
    labels : integer or bool array of shape (height, width)
        Each annotation keeps its region's under the key "label".
    file_name : str
    image_id : int, optional
        By default a checksum of the file name. Two of 10,000 names share one about once in a
        hundred data sets, so number larger sets yourself.
    masks : {"polygons", "rle"}
        COCO's polygons have no holes, so a slit of no width joins each hole to the outline.
    simplify : float
        As in `polygons`.
    background : int or None
        The label that is no region.
    """
    if masks not in ("polygons", "rle"):
        raise ValueError(f"masks must be 'polygons' or 'rle', not {masks!r}")
    if image_id is None:
        image_id = zlib.crc32(file_name.encode("utf-8", "surrogateescape")) or 1
    image_id, (numbers, ids) = operator.index(image_id), as_regions(labels, background)
    if len(ids) >= IDS_FOR_EACH_IMAGE:
        raise ValueError(f"COCO's ids allow under a million regions, not {len(ids):,}; cut coarser")
    height, width = numbers.shape
    areas, boxes, _, _ = _core.measure_regions(numbers, None)
    boxes[:, 2:] -= boxes[:, :2]
    if masks == "rle":
        shapes: list[Any] = [
            {"size": [height, width], "counts": counts} for counts in _core.coco_counts(numbers)
        ]
    else:
        shapes = [
            [ring[:-1].ravel().tolist() for ring in rings]
            for rings in _core.keyhole_polygons(numbers, real("simplify", simplify))
        ]
    regions = zip(ids.tolist(), shapes, areas.tolist(), boxes.tolist(), strict=True)
    annotations = [
        {
            "id": image_id * IDS_FOR_EACH_IMAGE + number,
            "image_id": image_id,
            "category_id": 1,
            "label": label,
            "iscrowd": 0,
            "area": area,
            "bbox": box,
            "segmentation": shape,
        }
        for number, (label, shape, area, box) in enumerate(regions, 1)
    ]
    image = {"id": image_id, "file_name": file_name, "height": height, "width": width}
    return dataset_head() | {"images": [image], "annotations": annotations}


def dataset_head() -> dict[str, Any]:
    return {"info": {}, "licenses": [], "categories": [{"id": 1, "name": "region"}]}
