"""A cut as GeoJSON, in pixels or on the globe."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort._input.labels import ZERO, as_regions
from leffort._output.outlines import Rings, pieces
from leffort._support.extras import needs_extra

Geometry = dict[str, Any]
LONGEST_EDGE = 100  # In pixels. A straight edge of a map bends on the globe.
DECIMALS = 9  # Of a degree: a tenth of a millimetre.


def to_geojson(
    labels: ArrayLike,
    *,
    simplify: float = 0,
    transform: Any = None,
    crs: Any = None,
    background: int | None = ZERO,
) -> dict[str, Any]:
    """Return a FeatureCollection with a Polygon for each region, or a MultiPolygon of its pieces.

    Parameters
    ----------
    labels : integer or bool array of shape (height, width)
    simplify : float
        As in `polygons`, in pixels.
    transform : Affine, six numbers or a 2x3 matrix, optional
        In rasterio's order (a, b, c, d, e, f): the pixel corner (x, y) lies at
        (a x + b y + c, d x + e y + f). Without it, coordinates are pixels.
    crs : optional
        The transform's reference system, in any form that rasterio takes. Coordinates are then
        longitude and latitude, as RFC 7946 requires. It needs the `geo` extra.
    background : int or None
        The label that is no region.

    Examples
    --------
    >>> to_geojson([[1]], transform=(2, 0, 10, 0, -2, 50))["features"][0]["geometry"]["coordinates"]
    [[[10.0, 50.0], [10.0, 48.0], [12.0, 48.0], [12.0, 50.0], [10.0, 50.0]]]
    """
    if crs is not None and transform is None:
        raise ValueError("crs needs the transform from pixels to that system")
    matrix = None if transform is None else _matrix(transform)
    shapes = pieces(as_regions(labels, background), simplify)
    geometries = [
        _geometry([_placed(rings, matrix, crs is not None) for rings in shape])
        for shape in shapes.values()
    ]
    features = [
        {"type": "Feature", "properties": {"label": label}, "geometry": geometry}
        for label, geometry in zip(
            shapes, geometries if crs is None else _on_the_globe(geometries, crs), strict=True
        )
    ]
    return {"type": "FeatureCollection", "features": features}


def _matrix(transform: Any) -> NDArray[np.float64]:
    listed = [getattr(transform, key) for key in "abcdef"] if hasattr(transform, "a") else transform
    numbers = np.ravel(listed).astype(float)
    if len(numbers) != 6 and numbers[6:].tolist() != [0, 0, 1]:
        raise ValueError(f"transform must be affine: six numbers, not {transform!r}")
    a, b, c, d, e, f = numbers[:6]
    if c == e == 0 and b * f != 0:
        raise ValueError(
            "transform looks like GDAL's; reorder it with Affine.from_gdal(*transform)"
        )
    if not np.isfinite(numbers).all() or a * e == b * d:
        raise ValueError(f"transform must be finite and give pixels an area, not {transform!r}")
    return numbers[:6].reshape(2, 3)


def _placed(rings: Rings, matrix: NDArray[np.float64] | None, will_bend: bool) -> list[Any]:
    """Outlines run anticlockwise, also if the transform mirrors."""
    if matrix is None:
        return [ring.tolist() for ring in rings]
    (a, b, _), (d, e, _) = matrix
    placed = []
    for ring in map(_with_short_edges, rings) if will_bend else rings:
        points = ring[:, :1] * matrix[:, 0] + ring[:, 1:] * matrix[:, 1] + matrix[:, 2]
        placed.append(points[:: 1 if a * e > b * d else -1].tolist())
    return placed


def _with_short_edges(ring: NDArray[Any]) -> NDArray[Any]:
    """The regions on the two sides of an edge get the very same points."""
    parts = np.abs(ring[1:] - ring[:-1]).max(1) // LONGEST_EDGE + 1
    if parts.max() == 1:
        return ring
    edge = np.repeat(np.arange(len(parts)), parts)
    step = (np.arange(len(edge)) - (parts.cumsum() - parts)[edge])[:, None]
    whole = parts[edge, None]
    return np.vstack([(ring[edge] * (whole - step) + ring[edge + 1] * step) / whole, ring[-1:]])


def _geometry(shape: list[Any]) -> Geometry:
    if len(shape) == 1:
        return {"type": "Polygon", "coordinates": shape[0]}
    return {"type": "MultiPolygon", "coordinates": shape}


def _on_the_globe(geometries: list[Geometry], crs: Any) -> list[Geometry]:
    """GDAL cuts what crosses the antimeridian, and may then wind rings either way."""
    with needs_extra("geo", "GeoJSON in longitude and latitude"):
        from rasterio.warp import transform_geom

    try:
        moved = transform_geom(crs, "EPSG:4326", geometries)
    except Exception as error:  # GDAL's errors have no public base class.
        raise ValueError(f"cannot be placed on the globe: {' '.join(str(error).split())}") from None
    shapes = [
        [one["coordinates"]] if one["type"] == "Polygon" else one["coordinates"] for one in moved
    ]
    return [
        _geometry([[_wound(ring, i == 0) for i, ring in enumerate(rings)] for rings in shape])
        for shape in shapes
    ]


def _wound(ring: Any, anticlockwise: bool) -> list[Any]:
    points = np.round(ring, DECIMALS)
    x, y = (points - points[0]).T
    is_anticlockwise = x[:-1] @ y[1:] > x[1:] @ y[:-1]
    return points[:: 1 if is_anticlockwise == anticlockwise else -1].tolist()
