"""The nested segmentations of one photo."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort import _core
from leffort._input.arrays import as_box, as_mask, as_pixels, plane
from leffort._input.labels import ZERO, as_regions
from leffort._input.pixels import ImageLike, read_picture
from leffort._preview import contour_png
from leffort._support.arguments import real, whole
from leffort._support.files import PathLike, write_whole


@dataclass(frozen=True)
class RegionGraph:
    """A cut's regions and borders. Regions are in the order of their labels, so for a cut row i is
    the region labelled i + 1."""

    edges: NDArray[np.int64]
    """(borders, 2) row indices of two touching regions, the lower first; each pair once."""
    border_length: NDArray[np.int64]
    """(borders,) pixel sides that the two share."""
    border_strength: NDArray[np.float64]
    """(borders,) mean level at which those sides vanish."""
    area: NDArray[np.int64]
    """(regions,) pixels."""
    box: NDArray[np.int32]
    """(regions, 4) left, top, right and bottom; the last two exclusive."""
    centroid: NDArray[np.float64]
    """(regions, 2) mean x and y of the pixels' indices."""
    mean_color: NDArray[np.float64] | None
    """(regions, 3) RGB, if the image was given: 0 to 255, or in the picture's own units."""
    label: NDArray[np.int64]
    """(regions,) each row's label."""


class Hierarchy:
    """Nested segmentations, from `segment` or `load`. Immutable; threads may share it."""

    def __init__(self, core: _core.Hierarchy) -> None:
        self._core = core

    @property
    def shape(self) -> tuple[int, int]:
        """The image's height and width."""
        return self._core.height, self._core.width

    @property
    def n_atoms(self) -> int:
        """The number of regions that merging started from."""
        return self._core.atom_count

    @property
    def default_level(self) -> float:
        """The level that `cut()` uses."""
        return self._core.default_level

    @property
    def atoms(self) -> NDArray[np.int32]:
        """The finest cut. The atom labelled i is node i - 1 of the tree."""
        return self._core.cut_to_count(self.n_atoms)

    @property
    def parents(self) -> NDArray[np.int32]:
        """Each node's parent. Atoms come first, then merges in order; a root is its own parent."""
        return self._core.parents()

    @property
    def levels(self) -> NDArray[np.float32]:
        """The level at which each node forms, 0 for atoms. It never falls along the array."""
        return np.pad(self._core.levels(), (self.n_atoms, 0))

    @property
    def costs(self) -> NDArray[np.float32]:
        """Like `levels`, as raw prices of tracing."""
        return np.pad(self._core.costs(), (self.n_atoms, 0))

    def cut(
        self,
        *,
        level: float | None = None,
        n_regions: int | None = None,
        cost: float | None = None,
        min_area: int | None = None,
    ) -> NDArray[np.int32]:
        """Return one segmentation; with no argument, the recommended one.

        Parameters
        ----------
        level : float, optional
            From 0 to 1; higher is coarser. A level means the same in every photo.
        n_regions : int, optional
            Exactly this many, up to the number of pixels.
        cost : float, optional
            Apply the merges whose price of tracing is at most this.
        min_area : int, optional
            Smaller regions join a neighbour, unless they are whole islands of the mask. Such cuts
            need not nest, and cannot have an exact count.

        Returns
        -------
        labels : ndarray of shape (height, width)
            4-connected regions numbered from 1 in raster order; 0 outside the mask. Each lies
            inside one region of any coarser cut.
        """
        if (level is not None) + (n_regions is not None) + (cost is not None) > 1:
            raise ValueError("give only one of level, n_regions and cost")
        if n_regions is not None:
            if min_area is not None:
                raise ValueError("min_area would change the count; use it with level or cost")
            return self._core.cut_to_count(whole("n_regions", n_regions))
        smallest = 0 if min_area is None else whole("min_area", min_area)
        if cost is not None:
            return self._core.cut_at_cost(real("cost", cost), smallest)
        return self._core.cut_at_level(self._level(level), smallest)

    def ucm(self) -> NDArray[np.float32]:
        """Return the (2 height + 1, 2 width + 1) contour map in BSDS's `ucm2` layout."""
        return self._core.ucm()

    def regions_at(self, x: float, y: float, *, count: int = 5) -> list[NDArray[np.bool_]]:
        """Return masks of the regions most likely meant by a click, from small to large."""
        column, row = as_pixels("the point", [real("x", x), real("y", y)], self.shape)[0].tolist()
        masks = self._core.regions_at(column, row, whole("count", count))
        return [mask.view(bool) for mask in masks]

    def select(
        self,
        positive: ArrayLike = (),
        negative: ArrayLike = (),
        *,
        box: ArrayLike | None = None,
        level: float | None = None,
    ) -> NDArray[np.bool_]:
        """Return the mask of the object that holds the positive marks and none of the negative.

        The box, or else the first positive click, gives a first answer. A click added at the end
        of its list changes only the part that it points at.

        Parameters
        ----------
        positive, negative : (x, y) clicks, or a scribble
            A scribble is a bool or uint8 array of the image's shape. A click in floats goes to the
            pixel whose index is nearest.
        box : (x0, y0, x1, y1), optional
            Round the object; x1 and y1 are exclusive. It needs no positive mark.
        level : float, optional
            Without it, a fitted model chooses the object's extent. With it, marks spread along the
            merges until they meet the other kind, positive ones only up to this level.

        Examples
        --------
        >>> import leffort
        >>> image = np.zeros((60, 80), np.uint8)
        >>> image[10:30, 20:50] = 255
        >>> tree = leffort.segment(image)
        >>> int(tree.select([(30, 20)]).sum()), int(tree.select(box=(18, 8, 53, 31)).sum())
        (600, 600)
        """
        marks = self._marks("positive", positive), self._marks("negative", negative)
        if level is None:
            return self._core.select_object(*marks, None if box is None else as_box(box)).view(bool)
        if box is not None:
            raise ValueError("give a box or a level, not both: a box leaves the level to the model")
        return self._core.select(*marks, real("level", level)).view(bool)

    def _level(self, level: float | None) -> float:
        return self.default_level if level is None else real("level", level)

    def _marks(self, name: str, marks: ArrayLike) -> NDArray[np.int32]:
        array = np.asarray(marks)
        if array.dtype == bool or (array.shape == self.shape and array.shape[1] != 2):
            marked = np.flatnonzero(as_mask(name, array, self.shape).view(bool))
            array = np.column_stack(np.divmod(marked, self.shape[1])[::-1])
        return as_pixels(name, array, self.shape)

    def graph(
        self,
        labels: ArrayLike | None = None,
        image: ImageLike | None = None,
        *,
        bgr: bool = False,
        background: int | None = ZERO,
    ) -> RegionGraph:
        """Return the regions of a cut and the borders between them.

        Parameters
        ----------
        labels : integer or bool array of shape (height, width), optional
            Anyone's labels; by default `cut()`.
        image : array, Pillow image or path, optional
            Gives the mean colours.
        bgr : bool
            The array's channels are in OpenCV's order.
        background : int or None
            The label that is no region.

        Examples
        --------
        >>> from leffort import segment
        >>> segment(np.zeros((1, 3))).graph([[7, 500, 9]]).edges.tolist()  # Rows of 7, 9 and 500.
        [[0, 2], [1, 2]]
        """
        cut, ids = as_regions(self.cut() if labels is None else labels, background)
        plane("labels", cut, self.shape)
        first, second, length, strength = _core.measure_borders(self._core, cut)
        edges = np.column_stack([first, second]).astype(np.int64) - 1
        area, box, centroid, _ = _core.measure_regions(cut, None)
        color = None
        if image is not None:
            picture = read_picture(image, bgr=bgr)
            color = picture.mean_colors(plane("labels", cut, picture.shape))
        return RegionGraph(edges, length, strength, area, box, centroid, color, ids)

    def save(self, path: PathLike) -> None:
        """Write a `.leffort` file, which `leffort.load` and the C++ library read."""
        write_whole(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        """Return the contents of that file."""
        return self._core.to_bytes()

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return _from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Hierarchy of {self.n_atoms} atoms over {self.shape[0]}x{self.shape[1]} pixels>"

    def _repr_png_(self) -> bytes:
        return contour_png(self.ucm())


def _from_bytes(content: bytes) -> Hierarchy:
    """Pickles refer to this name, so it stays."""
    return Hierarchy(_core.from_bytes(content))


def load(path: PathLike) -> Hierarchy:
    """Read a `.leffort` file. A truncated, altered or newer one raises `ValueError`."""
    content = Path(path).read_bytes()
    try:
        return _from_bytes(content)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
