"""One self-contained web page for exploring a hierarchy."""

from __future__ import annotations

import base64
import html
import io
import json
import zlib
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from leffort import _core
from leffort._hierarchy import Hierarchy
from leffort._input.arrays import plane
from leffort._input.pixels import ImageLike, read_image

SHOWN_SIDE = 1600  # The page draws at most this size; masks keep the photo's own.


def explorer_page(
    tree: Hierarchy, image: ImageLike, name: str = "photo", *, bgr: bool = False
) -> str:
    """Return HTML that works offline: slide through the levels, select regions and save a mask."""
    rgb = read_image(image, bgr=bgr)
    atoms = plane("the hierarchy", tree.atoms, rgb.shape)
    height, width = atoms.shape
    shown = [
        max(1, side * min(SHOWN_SIDE, max(width, height)) // max(width, height))
        for side in (width, height)
    ]
    small = io.BytesIO()
    Image.fromarray(rgb).resize((shown[0], shown[1]), Image.Resampling.BOX).save(
        small, "JPEG", quality=95
    )
    flat = atoms.ravel()
    starts = np.r_[0, np.flatnonzero(flat[1:] != flat[:-1]) + 1]
    areas, _, _, colors = _core.measure_regions(atoms, rgb)
    data = {
        "size": [width, height],
        "shown": shown,
        "level": tree.default_level,
        "photo": base64.b64encode(small.getvalue()).decode(),
        "runLengths": _packed(np.diff(starts, append=flat.size), "<i4"),
        "runAtoms": _packed(flat[starts], "<i4"),
        "parents": _packed(tree.parents, "<i4"),
        "levels": _packed(tree.levels, "<f4"),
        "sums": _packed(np.c_[colors * areas[:, None], areas], "<f4"),
    }
    return Template(Path(__file__).with_suffix(".html").read_text("utf-8")).substitute(
        name=html.escape(name.encode("utf-8", "replace").decode()),
        data=json.dumps(data),
        script=Path(__file__).with_suffix(".js").read_text("utf-8"),
    )


def _packed(values: NDArray[Any], dtype: str) -> str:
    return base64.b64encode(zlib.compress(values.astype(dtype).tobytes(), 1)).decode()
