"""The superpixel benchmark's measures, for one image."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import plane
from leffort._input.pixels import ImageLike, read_image
from leffort.evaluation.labels import label_boundaries, overlaps, renumbered
from leffort.evaluation.truth import Truth, TruthLike

TOLERANCE = 2  # Pixels between a true border and one that finds it.
_NEAR = [
    (y, x)
    for y in range(-TOLERANCE, TOLERANCE + 1)
    for x in range(-TOLERANCE, TOLERANCE + 1)
    if x * x + y * y <= TOLERANCE**2
]


def superpixel_measures(
    labels: ArrayLike, truth: TruthLike | None = None, image: ImageLike | None = None
) -> dict[str, float]:
    """Score one label image. Measures against the truth are means over its annotators.

    Returns
    -------
    count, pieces
        The labels, and their 4-connected pieces.
    compactness
        4 pi area / perimeter², averaged by area. Squares give 0.785.
    explained_variance
        With an image: the share of its RGB variance that the regions' mean colours keep.
    asa
        With truth: the share of pixels that are right once each region takes the true label of
        most of its pixels.
    undersegmentation_error
        For each region and true segment that meet, the region's pixels inside or outside the
        segment, whichever are fewer, as a share of all pixels.
    boundary_recall, border_found
        The share of true border pixels with a border within 2 pixels, before and after that vote.

    Examples
    --------
    >>> stripes = np.arange(40)[None].repeat(10, axis=0)
    >>> superpixel_measures(stripes // 10, stripes // 25)["asa"]
    0.875
    """
    regions = renumbered(labels)
    rgb = None if image is None else read_image(image)
    if rgb is not None:
        plane("labels", regions, rgb.shape)
    from_one = regions + 1
    areas, _, _, colors = _core.measure_regions(from_one, rgb)
    measures = {
        "count": len(areas),
        "pieces": len(_core.separate_pieces(from_one)[1]) - 1,
        "compactness": 4 * np.pi * np.sum((areas / _perimeters(regions)) ** 2) / regions.size,
    }
    if rgb is not None:
        measures["explained_variance"] = _explained_variance(rgb, areas, colors)
    if truth is not None:
        measures |= _against(regions, Truth.of(truth))
    return {name: float(value) for name, value in measures.items()}


def _perimeters(regions: NDArray[np.int32]) -> NDArray[Any]:
    """In pixel sides, the image's frame included."""
    sides = [regions[0], regions[-1], regions[:, 0], regions[:, -1]]
    for first, second in (regions[1:], regions[:-1]), (regions[:, 1:], regions[:, :-1]):
        differ = first != second
        sides += [first[differ], second[differ]]
    return np.bincount(np.concatenate(sides))


def _explained_variance(rgb: NDArray[np.uint8], areas: NDArray[Any], colors: NDArray[Any]) -> float:
    mean = areas @ colors / areas.sum()
    squares = float(np.einsum("ijk,ijk->", rgb, rgb, dtype=np.int64))
    total = squares - areas.sum() * mean @ mean
    return float(areas @ ((colors - mean) ** 2).sum(1) / total) if total > 1e-9 * squares else 1.0


def _against(regions: NDArray[np.int32], truth: Truth) -> dict[str, Any]:
    if regions.shape != truth.shape:
        raise ValueError(
            f"the result is for {regions.shape} pixels, but the truth has {truth.shape}"
        )
    own = np.pad(label_boundaries(regions, diagonal=False), TOLERANCE)
    if not truth.segmentations:
        return {"boundary_recall": np.mean([_found(one, own) for one in truth.boundaries])}
    counted, rows = truth.counted(regions), []
    for segments, counted_segments in zip(
        truth.segmentations, truth.counted_segmentations, strict=True
    ):
        region, segment, both = overlaps(counted, counted_segments)
        leaks = np.minimum(both, np.bincount(region, both)[region] - both)
        order = np.lexsort((-both, region))
        largest = order[np.diff(region[order], prepend=-1) > 0]
        votes = np.zeros(regions.max() + 1, np.int32)
        if truth.valid is not None:
            votes[regions] = segments  # A wholly void region has no vote, and takes a near label.
        votes[region[largest]] = segment[largest]
        border = label_boundaries(segments, diagonal=False) & (
            True if truth.judged is None else truth.judged
        )
        voted = np.pad(label_boundaries(votes[regions], diagonal=False), TOLERANCE)
        shares = both[largest].sum() / counted.size, leaks.sum() / counted.size
        rows.append((*shares, _found(border, own), _found(border, voted)))
    names = "asa", "undersegmentation_error", "boundary_recall", "border_found"
    return dict(zip(names, np.mean(rows, axis=0), strict=True))


def _found(border: NDArray[Any], padded: NDArray[np.uint8]) -> float:
    y, x = np.divmod(np.flatnonzero(border.view(bool)), border.shape[1])
    found = np.zeros(len(y), np.uint8)
    for down, across in _NEAR:
        found |= padded[y + (TOLERANCE + down), x + (TOLERANCE + across)]
    return float(found.mean()) if len(y) else 1.0
