"""A cut as polygons, and as a drawing of them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.labels import ZERO, Regions, as_regions
from leffort._input.pixels import ImageLike
from leffort._output.pictures import region_colors
from leffort._support.arguments import real

Rings = list[NDArray[np.int32]]


def polygons(
    labels: ArrayLike, *, simplify: float = 0, background: int | None = ZERO
) -> dict[int, Rings]:
    """Return each label's rings: its outline, then its holes.

    A ring is an (n, 2) array of (x, y) pixel corners whose last row repeats the first. The polygons
    tile the regions exactly, also when `simplify` lets borders move by that many pixels. A label in
    several pieces lists them one after another; outlines have a positive signed area, and holes a
    negative one. `background` is the label that is no region, or None.

    Examples
    --------
    >>> polygons([[1, 2]])[2][0].tolist()
    [[1, 0], [2, 0], [2, 1], [1, 1], [1, 0]]
    """
    shapes = pieces(as_regions(labels, background), simplify)
    return {label: [ring for rings in shape for ring in rings] for label, shape in shapes.items()}


def pieces(regions: Regions, simplify: float) -> dict[int, list[Rings]]:
    """Each label's 4-connected pieces."""
    shapes = _core.polygons(regions.numbers, real("simplify", simplify))
    return dict(zip(regions.labels.tolist(), shapes, strict=True))


def to_svg(
    labels: ArrayLike,
    image: ImageLike | None = None,
    *,
    simplify: float = 0,
    bgr: bool = False,
    background: int | None = ZERO,
) -> str:
    """Return a drawing with one path for each region, in its mean colour if the image is given."""
    regions = as_regions(labels, background)
    colors = None if image is None else region_colors(regions.numbers, image, bgr)
    height, width = regions.numbers.shape
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges">'
    ]
    for number, (label, shape) in enumerate(pieces(regions, simplify).items(), 1):
        corners = (ring[:-1].ravel().tolist() for rings in shape for ring in rings)
        path = "".join(f"M{' '.join(map(str, ring))}Z" for ring in corners)
        fill = 'none" stroke="black' if colors is None else "#" + colors[number].tobytes().hex()
        lines.append(f'<path id="region-{label}" fill="{fill}" d="{path}"/>')
    return "\n".join([*lines, "</svg>\n"])
