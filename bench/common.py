"""Data, peers and timing that the benchmarks share."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

import leffort

Array = NDArray[Any]
ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("LEFFORT_SHARED", ROOT.parent / "shared"))
BSDS = SHARED / "bsds500"
WALLPAPERS = Path("/usr/share/backgrounds")
COMMAND = [sys.executable, "-m", "leffort"]

cv2.setNumThreads(1)


def photo_paths(split: str) -> list[Path]:
    if not (paths := sorted((BSDS / "images" / split).glob("*.jpg"))):
        raise SystemExit(
            f"no photos under {BSDS}; name the folder that holds bsds500 in LEFFORT_SHARED"
        )
    return paths


def photos(split: str, count: int | None = None) -> list[Array]:
    return [leffort.read_image(path).copy() for path in photo_paths(split)[:count]]


def truth_paths(split: str) -> list[Path]:
    return [BSDS / "groundTruth" / split / f"{path.stem}.mat" for path in photo_paths(split)]


def mosaic(height: int, width: int) -> Array:
    """Test photos side by side, so that every pixel has real detail."""
    tiles = [one[:320, :480] for one in photos("test", 60) if one.shape[0] < one.shape[1]]
    image = np.empty((height, width, 3), np.uint8)
    for index, (y, x) in enumerate(
        (y, x) for y in range(0, height, 320) for x in range(0, width, 480)
    ):
        image[y : y + 320, x : x + 480] = tiles[index % len(tiles)][: height - y, : width - x]
    return image


def phone_photo(index: int = 0) -> Array:
    """A test photo enlarged to 12 megapixels, with sensor noise."""
    image = cv2.resize(
        photos("test", index + 1)[index], (4000, 3000), interpolation=cv2.INTER_CUBIC
    )
    return np.asarray(
        cv2.add(image, np.random.default_rng(0).integers(0, 6, image.shape, np.uint8))
    )


def large_photos() -> list[Array]:
    """Real ones of 4 to 16 megapixels."""
    if not (paths := sorted(WALLPAPERS.glob("*_by_*.jpg"))):
        raise SystemExit(f"no photos in {WALLPAPERS}; install Debian's lomiri-wallpapers-16.04")
    images = (leffort.read_image(path).copy() for path in paths)
    return [image for image in images if image.size > 1.2e7]


def opencv_graph(image: Array, k: float = 300) -> Array:
    contrib: Any = cv2
    return np.asarray(
        contrib.ximgproc.segmentation.createGraphSegmentation(0.8, k, 50).processImage(image)
    )


def fast_slic(image: Array, count: int) -> Array:
    from fast_slic.avx2 import SlicAvx2

    return np.asarray(SlicAvx2(num_components=count, num_threads=1).iterate(image))


def felzenszwalb(image: Array, scale: float = 300) -> Array:
    from skimage import segmentation

    return np.asarray(segmentation.felzenszwalb(image, scale, 0.8, 50))


def ours(preset: str = "fast", threads: int = 1, **cut: Any) -> Callable[[Array], Array]:
    return lambda image: leffort.segment(image, preset, threads).cut(**cut)


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def race(runners: Mapping[str, Callable[[Any], object]], inputs: Sequence[Any]) -> dict[str, float]:
    """Median seconds. The runners take turns on each input, so noise hits them alike."""
    times = [[seconds(runner, one) for runner in runners.values()] for one in inputs]
    return dict(zip(runners, np.median(times, axis=0).tolist(), strict=True))


def run(*arguments: object) -> str:
    return subprocess.run(
        list(map(str, arguments)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: object) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))
