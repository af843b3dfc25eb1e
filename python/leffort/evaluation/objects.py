"""For each true object, the one region of a result that matches it best."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort.evaluation.labels import overlaps
from leffort.evaluation.truth import Truth

COUNTS = (1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 90, 128, 180, 256, 360, 500)
SMALL = 1024  # Pixels; COCO's own line between small and medium objects.


def best_regions(cuts: Iterable[NDArray[np.int32]], truth: Truth) -> dict[str, NDArray[Any]]:
    """The `id`, `area` and `best_region` IoU of each object that has a pixel."""
    sizes = [len(layer.ids) + 1 for layer in truth.objects]
    best = [np.zeros(size) for size in sizes]
    areas: list[NDArray[Any]] = [np.zeros(size) for size in sizes]
    for cut in cuts:
        for index, layer in enumerate(truth.objects):
            known = ... if layer.valid is None else layer.valid
            region, one, both = overlaps(cut[known], layer.labels[known])
            areas[index] = np.bincount(one, both, sizes[index])
            either = np.bincount(region, both)[region] + areas[index][one] - both
            np.maximum.at(best[index], one, both / either)
    table = {
        "id": np.array([str(one) for layer in truth.objects for one in layer.ids], str),
        "area": np.concatenate([area[1:] for area in areas]),
        "best_region": np.concatenate([iou[1:] for iou in best]),
    }
    return {name: column[table["area"] > 0] for name, column in table.items()}
