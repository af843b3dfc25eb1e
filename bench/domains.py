"""Scores on aerial photos and micrographs that no network trained on.

python bench/domains.py DUBAI_DIR NUCLEI_DIR [PRESET...]

The folders are "Semantic segmentation dataset" and "stage1_train", of the sets that
third_party/README.md names. Training leaves out tiles 7 and 8, and the names that start with 9.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from skimage.measure import label

import leffort
from common import Array, felzenszwalb, heading, row
from leffort.evaluation import evaluate

SCALES = (100, 300, 600, 1200)


def aerial(folder: Path) -> Iterator[tuple[Array, Array]]:
    """Each connected piece of a land class is a region. Shrinking keeps the scoring quick."""
    for photo in sorted(folder.glob("Tile [78]/images/*.jpg")):
        colours = leffort.read_image(photo.parents[1] / "masks" / f"{photo.stem}.png")
        classes = colours @ np.array([1, 1 << 8, 1 << 16])
        size = 480, 480 * classes.shape[0] // classes.shape[1]
        image = cv2.resize(leffort.read_image(photo), size, interpolation=cv2.INTER_AREA)
        classes = cv2.resize(classes.astype(np.int32), size, interpolation=cv2.INTER_NEAREST_EXACT)
        yield image, label(classes, background=-1, connectivity=1)


def micrographs(folder: Path) -> Iterator[tuple[Array, Array]]:
    for photo in sorted(folder.glob("9*/images/*.png")):
        masks = [leffort.read_image(one)[..., 0] for one in photo.parents[1].glob("masks/*.png")]
        yield leffort.read_image(photo), np.argmax([0 * masks[0], *masks], axis=0)


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    heading("Images", "Method", "Fb", "Covering")
    for read, folder in zip((aerial, micrographs), sys.argv[1:3], strict=True):
        images, truth = zip(*read(Path(folder)), strict=True)
        results: dict[str, list[object]] = {
            f"`{preset}`": [leffort.segment(image, preset) for image in images]
            for preset in sys.argv[3:] or ("draft", "fast", "best")
        }
        results["Felzenszwalb"] = [[felzenszwalb(one, k) for k in SCALES] for one in images]
        for name, result in results.items():
            scores = evaluate(result, list(truth), levels=9).summary
            cells = (f"{scores[key]:.3f}" for key in ("fb_ods", "cover_ods"))
            row(f"{len(images)} {read.__name__}", name, *cells)


if __name__ == "__main__":
    main()
