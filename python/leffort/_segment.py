"""From a photo to its hierarchy."""

from __future__ import annotations

from numpy.typing import ArrayLike

from leffort import _core
from leffort._hierarchy import Hierarchy
from leffort._input.arrays import as_mask, as_points, as_strengths
from leffort._input.pixels import ImageLike, read_picture
from leffort._input.raster import Bands
from leffort._models.detector import detector_for
from leffort._models.presets import check_preset
from leffort._support.arguments import real, thread_count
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
    preset : {"fast", "best", "paper"} or path
        "best" adds a foundation model, which is downloaded on first use. "paper" merges from
        single pixels with the published description terms alone. A path is of a model file,
        such as training writes.
    threads : int, optional
        Defaults to every core that this process may use. The result does not depend on it.
    boundaries : array of shape (height, width), optional
        Your own boundary map, float from 0 to 1 or uint8, in place of the network.
    mask : array of shape (height, width), optional
        Pixels where it is 0 get the label 0 and belong to no region. So do those that a masked
        array hides, and those with no data in a file.
    bgr : bool
        The array's channels are in OpenCV's order. Files and Pillow images know their own.
    bands, page : optional
        Which bands or page to take, as in `read_image`.
    working_megapixels : float, optional
        A larger photo is analysed at this size (0.15 by default), and the borders are then fitted
        to its full resolution. `math.inf` analyses every pixel.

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
    size = None if working_megapixels is None else real("working_megapixels", working_megapixels)
    picture = read_picture(image, bgr=bgr, bands=bands, page=page)
    picture = picture.within(None if mask is None else as_mask("mask", mask, picture.shape))
    rgb, inside = picture.rgb, picture.mask
    strengths = None if boundaries is None else as_strengths(boundaries, picture.shape, inside)
    network = detector_for(preset, count) if strengths is None else None
    model = network.model if network else None
    merger = _core.Preset.paper if preset == "paper" else _core.Preset.fast
    return Hierarchy(_core.segment(rgb, network, strengths, inside, merger, count, size, model))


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
