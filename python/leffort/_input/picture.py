"""A picture as it was given, and as the analysis sees it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort import _core

BACKDROP = 128  # Mid gray sets off both black and white shapes.


@dataclass(frozen=True)
class Picture:
    samples: NDArray[Any]
    """(height, width, 3), in the picture's own units: uint8, uint16, float32 or float64."""
    unit: float
    """Brings the samples to 0..255 if their type has a white; otherwise 1."""
    alpha: NDArray[np.uint8] | None = None
    mask: NDArray[np.uint8] | None = None
    """0 where there is no data and 1 elsewhere; None if every pixel has data."""
    stray: NDArray[np.bool_] | None = None
    """Where an array holds NaN or infinity that no mask accounts for."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.samples.shape[0], self.samples.shape[1]

    def within(self, mask: NDArray[np.uint8] | None = None) -> Picture:
        """The picture to analyse: nothing outside the mask counts, and no NaN is inside it."""
        if self.stray is not None and (self.stray if mask is None else self.stray & mask).any():
            raise ValueError(
                "image holds NaN or infinity; leave them out with a mask, "
                "as np.ma.masked_invalid(image) does"
            )
        if mask is None:
            return self
        return replace(self, mask=mask if self.mask is None else mask & self.mask, stray=None)

    @cached_property
    def opaque(self) -> NDArray[np.uint8] | None:
        """1 where a pixel is at least half opaque; None unless some are and some are not."""
        if self.alpha is None:
            return None
        opaque = np.greater_equal(self.alpha, 128, order="C")
        return opaque.view(np.uint8) if opaque.any() and not opaque.all() else None

    @cached_property
    def rgb(self) -> NDArray[np.uint8]:
        """The bytes to analyse and to show. Opaque 8-bit samples are not copied."""
        return self._on_backdrop(self.straight_rgb)

    @property
    def straight_rgb(self) -> NDArray[np.uint8]:
        """The same, before transparency is blended in."""
        if self.samples.dtype == np.uint8:
            return self.samples
        seen = self.mask
        if self.alpha is not None:
            shows = np.greater(self.alpha, 0, order="C").view(np.uint8)
            seen = shows if seen is None else shows & seen
        return _core.reduce_depth(self.samples, seen)

    def unstretched(self) -> NDArray[np.uint8]:
        """Bytes on the type's own scale from black to white, if the samples fit one."""
        if self.samples.dtype == np.uint8 or self.unit == 1 or self.mask is not None:
            return self.rgb
        scaled = np.multiply(self.samples, self.unit, dtype=np.float32)
        return self._on_backdrop(np.rint(scaled, out=scaled).clip(0, 255).astype(np.uint8))

    def mean_colors(self, labels: NDArray[np.int32]) -> NDArray[np.float64]:
        """For the labels from 1, in own units times `unit`, over the pixels that have data."""
        if self.samples.dtype == np.uint8 and self.mask is None:
            return _core.measure_regions(labels, self.rgb)[3]
        count = int(labels.max()) + 1
        counted = (labels if self.mask is None else labels * self.mask).ravel().astype(np.intp)
        sums = []
        for band in np.moveaxis(self.samples, 2, 0):
            values = np.multiply(band, self.unit, dtype=np.float64)
            if self.alpha is not None:
                values = BACKDROP + (values - BACKDROP) * (self.alpha / 255)
            sums.append(np.bincount(counted, values.ravel(), count)[1:])
        areas = np.bincount(counted, minlength=count)[1:, None]
        return np.column_stack(sums) / np.maximum(areas, 1)

    def _on_backdrop(self, color: NDArray[np.uint8]) -> NDArray[np.uint8]:
        if self.alpha is None:
            return color
        alpha = self.alpha[..., None].astype(np.uint16)
        blended = color * alpha
        blended += BACKDROP * (255 - alpha) + 127
        blended //= 255
        return blended.astype(np.uint8)
