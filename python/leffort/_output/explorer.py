"""One self-contained web page for exploring a hierarchy."""

from __future__ import annotations

import base64
import html
import io
import json
import zlib
from pathlib import Path
from string import Template

import numpy as np
from numpy.typing import NDArray

from leffort._hierarchy import Hierarchy
from leffort._input.arrays import plane
from leffort._input.pixels import ImageLike, read_image
from leffort._output.pictures import region_colors
from leffort._support.png import png_bytes

LOSSLESS_PIXELS = 4e6  # A larger PNG would make the page slow to open.
MOST_PIXELS, LONGEST_SIDE = 100e6, 32_000  # What browsers decode; masks keep the photo's own size.
LONGEST_RUN = 255

_PAGE = Path(__file__).with_name("page")
_SCRIPTS = ("tree", "selection", "view", "saving", "controls")


def explorer_page(
    tree: Hierarchy, image: ImageLike, name: str = "photo", *, bgr: bool = False
) -> str:
    """Return HTML that works offline: slide through the levels, zoom, select regions and save."""
    rgb = read_image(image, bgr=bgr)
    atoms = plane("the hierarchy", tree.atoms, rgb.shape)
    starts = _run_starts(atoms)
    arrays = {
        "runLengths": np.diff(starts, append=atoms.size).astype("u1"),
        "runAtoms": atoms.take(starts).astype("<i4"),
        "parents": tree.parents.astype("<i4"),
        "levels": tree.levels[tree.n_atoms :].astype("<f4"),
        "colors": region_colors(atoms, rgb, False)[1:],
    }
    payloads = {key: zlib.compress(values.tobytes(), 3) for key, values in arrays.items()}
    payloads["photo"] = _photo_file(rgb)
    facts = {"width": tree.shape[1], "height": tree.shape[0], "level": tree.default_level}
    return Template((_PAGE / "page.html").read_text("utf-8")).substitute(
        name=html.escape(name.encode("utf-8", "replace").decode()),
        payloads="\n".join(_element(*item) for item in payloads.items()),
        facts=json.dumps(facts),
        script="\n".join((_PAGE / f"{part}.js").read_text("utf-8") for part in _SCRIPTS),
    )


def _run_starts(atoms: NDArray[np.int32]) -> NDArray[np.intp]:
    """No run passes the end of a row, and a byte holds each length."""
    is_start = np.empty(atoms.shape, bool)
    np.not_equal(atoms[:, 1:], atoms[:, :-1], out=is_start[:, 1:])
    is_start[:, ::LONGEST_RUN] = True
    return np.flatnonzero(is_start)


def _element(name: str, content: bytes) -> str:
    """Browsers pass over a script's text much faster than over a data address."""
    text = base64.b64encode(content).decode()
    return f'<script id="{name}-bytes" type="application/octet-stream">{text}</script>'


def _photo_file(rgb: NDArray[np.uint8]) -> bytes:
    """Encoded anew, so that none of the file's metadata travels with the page."""
    from PIL import Image

    height, width = rgb.shape[:2]
    scale = min(1, (MOST_PIXELS / (height * width)) ** 0.5, LONGEST_SIDE / max(height, width))
    if height * width <= LOSSLESS_PIXELS and scale == 1:
        return png_bytes(rgb)
    size = max(1, round(scale * width)), max(1, round(scale * height))
    content = io.BytesIO()
    photo = Image.fromarray(rgb).resize(size, Image.Resampling.BOX)
    photo.save(content, "JPEG", quality=95, subsampling=0)
    return content.getvalue()
