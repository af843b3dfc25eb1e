"""What every decoder gives, and the choices that a file may need."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._input.quiet import without_pillow_warnings
from leffort._support.arguments import whole

Bands = Sequence[int] | int | None


@dataclass(frozen=True)
class Raster:
    """Samples at their full depth and in their own units."""

    bands: NDArray[Any]
    """(height, width, bands), without alpha."""
    alpha: NDArray[Any] | None = None
    """Not multiplied into the bands."""
    valid: NDArray[np.bool_] | None = None
    """False where there is no data."""
    palette: NDArray[Any] | None = None
    """(entries, 3) colours, if the one band holds indices."""

    def upright(self, orientation: object) -> Raster:
        """As a viewer shows it, given the EXIF orientation."""
        return self.each_plane(lambda pixels: turned(pixels, orientation))

    def each_plane(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Raster:
        alpha, valid = (None if one is None else change(one) for one in (self.alpha, self.valid))
        return replace(self, bands=change(self.bands), alpha=alpha, valid=valid)

    def in_color(self) -> Raster:
        if self.palette is None:
            return self
        colors = self.palette.take(self.bands[..., 0], axis=0, mode="clip")
        return replace(self, bands=colors, palette=None)


def with_alpha_last(pixels: NDArray[Any], has_alpha: bool) -> Raster:
    shaped = pixels.reshape(*pixels.shape[:2], -1) if pixels.ndim == 2 else pixels
    return Raster(shaped[..., :-1], shaped[..., -1]) if has_alpha else Raster(shaped)


def turned(pixels: NDArray[Any], orientation: object) -> NDArray[Any]:
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    return pixels[::down, ::across]


def exif_orientation(content: bytes) -> object:
    """None if the metadata is broken, which leaves the pixels sound."""
    from PIL import ExifTags, Image

    with suppress(Exception), without_pillow_warnings():
        exif = Image.Exif()
        exif.load(content)
        return exif.get(ExifTags.Base.Orientation)
    return None


def chosen_bands(bands: Bands, count: int) -> list[int]:
    """One to three of `count` bands."""
    if bands is None:
        if count > 3:
            raise ValueError(
                f"it has {count} bands besides any alpha; choose three, or one, counting from 0, "
                "as in bands=(2, 1, 0) or --bands 2,1,0"
            )
        return list(range(count))
    chosen = [whole("each of bands", band) for band in np.atleast_1d(np.array(bands, object))]
    if not 1 <= len(chosen) <= 3 or not all(0 <= band < count for band in chosen):
        raise ValueError(f"bands must be one to three numbers from 0 to {count - 1}, not {chosen}")
    return chosen


def with_bands(raster: Raster, bands: Bands) -> Raster:
    colored = raster.in_color()
    count = colored.bands.shape[2]
    chosen = chosen_bands(bands, count)
    if chosen == list(range(count)):
        return colored
    return replace(colored, bands=colored.bands[..., chosen])


def chosen_page(page: int | None, count: int) -> int:
    if page is None:
        if count > 1:
            raise ValueError(
                f"it has {count} pages; choose one, counting from 0, as in page=0 or --page 0"
            )
        return 0
    if not 0 <= whole("page", page) < count:
        raise ValueError(f"page must be from 0 to {count - 1}, not {page}")
    return page


@contextmanager
def decoding() -> Iterator[None]:
    """For the call that decodes a file whose header was sound and whose layout is supported."""
    try:
        yield
    except MemoryError:
        raise
    except NotImplementedError as error:
        raise ValueError(f"this layout is not read ({error}); export it in another") from None
    except Exception as error:  # Decoders raise whatever they trip over.
        raise ValueError(f"truncated or damaged; copy or export it again: {error}") from None
