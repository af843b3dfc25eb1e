"""Runs docs/recipes.md on sample files, and draws its pictures from the results."""

from __future__ import annotations

import json
import re
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from sklearn.datasets import load_sample_image

import leffort
from leffort._output.figures import new_figure, save_figure

DOCS = Path(__file__).resolve().parents[1] / "docs"
Names = dict[str, Any]  # What a recipe leaves behind.


def recipes() -> dict[str, str]:
    """The code above each picture, by the picture's name."""
    pattern = r"```python\n(.*?)```.*?images/recipe-(\w+)\.jpg"
    found = re.findall(pattern, (DOCS / "recipes.md").read_text("utf-8"), re.DOTALL)
    return {name: code for code, name in found}


def run(code: str) -> Names:
    names: Names = {}
    exec(code, names)
    return names


def write_samples() -> None:
    """Into the current folder."""
    photo = load_sample_image("china.jpg")
    Path("photos").mkdir()
    Image.fromarray(photo).save("photo.jpg", quality=95)
    Image.fromarray(photo[:, :400]).save("photos/left.jpg")
    Image.fromarray(photo[:, 240:]).save("photos/right.jpg")
    clip = cv2.VideoWriter("clip.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (400, 400))
    for left in (0, 120, 240):
        clip.write(cv2.cvtColor(photo[:400, left : left + 400], cv2.COLOR_RGB2BGR))
    clip.release()
    write_fields("fields.tif")


def write_fields(path: str) -> None:
    """Blue, green, red and infrared of slanted, furrowed fields, with no data in one corner."""
    import rasterio

    rng = np.random.default_rng(1)
    y, x = np.indices((400, 600))
    across, down = x + 0.25 * y, y - 0.2 * x + 120
    strip = np.digitize(down, [150, 270, 390])
    field = 8 * strip + ((across + rng.uniform(0, 100, 4)[strip]) // 150).astype(int)
    cover = rng.permutation(np.linspace(0, 1, 32))[field, None]
    bands = (1 - cover) * [900, 1300, 1700, 2000] + cover * [300, 800, 400, 4200]
    bands *= rng.uniform(0.75, 1.25, 32)[field, None]
    bands *= 1 + 0.03 * np.sin(np.where(field % 2, across, down))[..., None]
    bands = ndimage.gaussian_filter(bands, (0.7, 0.7, 0)) + rng.normal(0, 25, bands.shape)
    place = {"crs": "EPSG:32631", "transform": rasterio.Affine(2, 0, 420_000, 0, -2, 5_350_000)}
    with rasterio.open(path, "w", "GTiff", 600, 400, 4, dtype="uint16", nodata=0, **place) as file:
        file.write(np.moveaxis(bands * (x + y > 120)[..., None], 2, 0).astype(np.uint16))


def panels(figure: Any, *images: NDArray[Any], extra: int = 0) -> list[Any]:
    row = list(figure.subplots(1, len(images) + extra, squeeze=False)[0])
    for axes, image in zip(row, images, strict=False):
        axes.imshow(image)
        axes.axis("off")
    return row


def graph(figure: Any, names: Names) -> None:
    image, labels, found = names["image"], names["labels"], names["graph"]
    axes = panels(figure, leffort.overlay(labels, image), leffort.mean_colors(labels, image))[1]
    axes.plot(*found.centroid[found.edges].T, color="deepskyblue", linewidth=0.5)
    axes.plot(*found.centroid.T, "w.", markersize=2)


def lime(figure: Any, names: Names) -> None:
    image, shown = names["image"], names["evidence"][..., None] > 0
    outlined = leffort.overlay(names["explanation"].segments, image)
    panels(figure, outlined, np.where(shown, image, image // 5))


def table(figure: Any, names: Names) -> None:
    rows = names["largest"]
    photo, sheet = panels(figure, leffort.overlay(names["labels"], names["image"]), extra=1)
    for label in rows["label"]:
        depth = ndimage.distance_transform_edt(np.pad(names["labels"] == label, 1))
        y, x = np.unravel_index(depth.argmax(), depth.shape)
        photo.text(x, y, label, ha="center", va="center", backgroundcolor="white")
    text = rows.drop(columns=["centroid-0", "centroid-1"]).round(1).to_string(index=False)
    sheet.text(0.5, 0.5, text, family="monospace", ha="center", va="center", size=8)
    sheet.axis("off")


def folder(figure: Any, _: Names) -> None:
    data = json.loads(Path("out/annotations.coco.json").read_text())
    row = panels(
        figure, *(leffort.read_image(f"photos/{one['file_name']}") for one in data["images"])
    )
    for annotation in data["annotations"]:
        for ring in annotation["segmentation"]:
            x, y = np.reshape(ring, (-1, 2)).T - 0.5
            row[annotation["image_id"] - 1].fill(x, y, alpha=0.45, edgecolor="white")


def fields(figure: Any, names: Names) -> None:
    axes = panels(figure, leffort.read_image("fields.tif", bands=(2, 1, 0)), extra=1)[1]
    for field in names["fields"]["features"]:
        green = np.clip(field["properties"]["ndvi"] / 0.85, 0, 1)
        outline = np.array(field["geometry"]["coordinates"][0])
        axes.fill(
            *outline.T,
            facecolor=(0.9 - 0.8 * green, 0.85 - 0.3 * green, 0.5 - 0.3 * green),
            edgecolor="k",
            linewidth=0.5,
        )
    axes.ticklabel_format(useOffset=False)
    axes.tick_params(labelsize=7)


def cutout(figure: Any, names: Names) -> None:
    tower = Image.open("tower.png")
    scene = Image.alpha_composite(Image.new("RGBA", tower.size, "midnightblue"), tower)
    panels(figure, names["image"], np.asarray(scene))


def camera(figure: Any, names: Names) -> None:
    panels(figure, *names["painted"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as workplace, chdir(workplace):
        write_samples()
        for name, code in recipes().items():
            sheet = new_figure(8, 2.75)
            globals()[name](sheet, run(code))
            save_figure(sheet, DOCS / "images" / f"recipe-{name}.jpg")
