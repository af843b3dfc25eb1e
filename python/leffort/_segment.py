"""From a photo to its hierarchy, or to its superpixels."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._hierarchy import Hierarchy
from leffort._input.arrays import as_mask, as_points, as_strengths
from leffort._input.picture import Picture
from leffort._input.pixels import ImageLike, read_picture
from leffort._input.raster import Bands
from leffort._models.detector import detector_for
from leffort._models.presets import check_preset
from leffort._support.arguments import real, thread_count, whole
from leffort._support.files import PathLike


def segment(
    image: ImageLike,
    preset: PathLike = "fast",
    threads: int | None = None,
    *,
    boundaries: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    bgr: bool = False,
    bands: Bands = None,
    page: int | None = None,
    working_megapixels: float | None = None,
) -> Hierarchy:
    """Return every segmentation of a photo, from superpixels to one region.

    Parameters
    ----------
    image : array, Pillow image or path
        Gray, RGB or RGBA, channels last; integers or floats of any range.
    preset : {"fast", "draft", "best", "paper"} or path
        "draft" runs a tiny network, for speed.
        "best" adds a foundation model, which is downloaded on first use. "paper" merges from
        single pixels with the published description terms alone. A path is of a model file,
        such as training writes.
    threads : int, optional
        Defaults to every core that this process may use. The result does not depend on it.
    boundaries : array of shape (height, width), optional
        Your own boundary map, float from 0 to 1 or uint8, in place of the network.
    mask : array of shape (height, width), optional
        Pixels where it is 0 get the label 0 and have no effect. So do those that a masked array
        hides, and those with no data in a file.
    bgr : bool
        The array's channels are in OpenCV's order. Files and Pillow images know their own.
    bands, page : optional
        Which bands or page to take, as in `read_image`.
    working_megapixels : float, optional
        The network sees a larger photo at this size, 0.15 by default; `math.inf` is native. More
        guides the fine levels better and leaves the objects as they are. The hierarchy follows
        the full-size pixels at any value.

    Examples
    --------
    >>> import numpy as np
    >>> flag = np.zeros((32, 48, 3), np.uint8)
    >>> flag[:, 24:] = 255
    >>> segment(flag).cut(n_regions=2)[0, [0, 47]].tolist()
    [1, 2]
    """
    check_preset(preset)
    count = thread_count(threads)
    size = _number("working_megapixels", working_megapixels)
    picture = _picture(image, mask, bgr, bands, page)
    rgb, inside = picture.rgb, picture.mask
    strengths = None if boundaries is None else as_strengths(boundaries, picture.shape, inside)
    network = detector_for(preset, count) if strengths is None else None
    model = network.model if network else None
    merger = _core.Preset.paper if preset == "paper" else _core.Preset.fast
    return Hierarchy(
        _core.segment(rgb, network, strengths, inside, merger, count, size, model, picture.opaque)
    )


def superpixels(
    image: ImageLike,
    n: int,
    *,
    compactness: float | None = None,
    preset: PathLike = "fast",
    threads: int | None = None,
    mask: ArrayLike | None = None,
    bgr: bool = False,
    bands: Bands | None = None,
    page: int | None = None,
    working_megapixels: float | None = None,
) -> NDArray[np.int32]:
    """Return exactly `n` connected regions of even size that follow the photo's edges.

    Parameters
    ----------
    n : int
        From 1, or the mask's islands, to the number of pixels. No region has over four times the
        mean area or, unless a mask or transparency cuts it off, under a tenth of it.
    compactness : float, optional
        From 0 to 100; the default is 1. Higher gives rounder, more even regions, which follow
        edges less.

    The other arguments are those of `segment`.

    Returns
    -------
    labels : ndarray of shape (height, width)
        Numbered from 1 in raster order; 0 outside the mask. Different counts need not nest.

    Examples
    --------
    >>> import numpy as np
    >>> int(superpixels(np.zeros((32, 48, 3), np.uint8), 6).max())
    6
    """
    check_preset(preset)
    count, cores = whole("n", n), thread_count(threads)
    size = _number("working_megapixels", working_megapixels)
    roundness = _number("compactness", compactness)
    picture, network = _picture(image, mask, bgr, bands, page), detector_for(preset, cores)
    return _core.superpixels(
        picture.rgb,
        count,
        network,
        network.model,
        picture.mask,
        picture.opaque,
        cores,
        size,
        roundness,
    )


def _picture(
    image: ImageLike, mask: ArrayLike | None, bgr: bool, bands: Bands | None, page: int | None
) -> Picture:
    picture = read_picture(image, bgr=bgr, bands=bands, page=page)
    return picture.within(None if mask is None else as_mask("mask", mask, picture.shape))


def _number(name: str, value: float | None) -> float | None:
    """None leaves the default to the core."""
    return None if value is None else real(name, value)


def tracing_load(curve: ArrayLike) -> float:
    """Return the effort of tracing a lattice curve, by the paper's formula and Table 1.

    Parameters
    ----------
    curve : array of shape (n, 2)
        Whole (x, y) points, each in the row or column of the one before. The curve is closed if
        the last point equals the first.

    Examples
    --------
    >>> round(tracing_load([(0, 0), (100, 0)]), 4)  # 100 steps, two ends and one curve.
    207.0129
    """
    return _core.tracing_load(as_points("curve", curve))
