"""Draws the README's pictures."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw
from sklearn.datasets import load_sample_image

import leffort
from common import ROOT, WALLPAPERS, Array, fast_slic
from leffort.evaluation.labels import label_boundaries

CROP, COUNT = np.s_[1590:1970, 2640:3100], 400


def save_row(panels: dict[str, Array], name: str) -> None:
    pictures = []
    for title, panel in panels.items():
        picture = Image.fromarray(np.pad(panel, ((28, 0), (2, 2), (0, 0)), constant_values=255))
        ImageDraw.Draw(picture).text((4, 4), title, "black", font_size=17)
        pictures.append(np.asarray(picture))
    Image.fromarray(np.hstack(pictures)).save(
        ROOT / "docs/images" / name, quality=88, subsampling=0
    )


def outlined(image: Array, labels: Array) -> Array:
    border = label_boundaries(labels, diagonal=False)
    return np.where(border[..., None], np.array([255, 40, 40], np.uint8), image)


def main() -> None:
    image = load_sample_image("china.jpg")
    tree = leffort.segment(image)
    cuts = {"cut(n_regions=1000)": tree.cut(n_regions=1000), "cut()": tree.cut()}
    cuts["cut(n_regions=4)"] = tree.cut(n_regions=4)
    save_row({name: leffort.overlay(cut, image) for name, cut in cuts.items()}, "cuts.jpg")

    image = leffort.read_image(WALLPAPERS / "Bridge_by_Sander_Klootwijk.jpg").copy()
    panels = {
        f"100% crop of {image.size / 3e6:.0f} MP": image[CROP],
        f"fast-slic, {COUNT:,} regions": outlined(image[CROP], fast_slic(image, COUNT)[CROP]),
        f"leffort, {COUNT:,} regions": outlined(
            image[CROP], leffort.segment(image).cut(n_regions=COUNT)[CROP]
        ),
    }
    save_row(panels, "detail.jpg")


if __name__ == "__main__":
    main()
