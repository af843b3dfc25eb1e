"""Fits the small network that gives cut-outs their soft edge, on generated composites.

python -m training.matte PHOTOS MASKS
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from tqdm import tqdm

import leffort
from leffort import _core
from leffort.evaluation.folders import named_photos
from training.soap import Soap
from training.tables import SOURCES, write_table

CLUES, INSIDE, FREEDOM, WIDTH = 22, 0, 21, 24
Pair = tuple[Path, Path]
Map = NDArray[Any]


def _blurred(values: Map, sigma: float) -> Map:
    return np.asarray(cv2.GaussianBlur(values, (0, 0), sigma)) if sigma > 0.2 else values


def _field(shape: tuple[int, ...], grain: float, rng: np.random.Generator) -> Map:
    """Smooth noise of about unit spread."""
    coarse = rng.standard_normal([2 + int(side / grain) for side in shape], np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC))


def _hair(solid: Map, scale: float, rng: np.random.Generator) -> Map:
    """Strands that leave the outline in tufts, and thin out with their length."""
    soft = _blurred(solid, 4)
    outward = np.arctan2(*(-np.array(np.gradient(soft))))
    lean, tufts = _field(solid.shape, 60, rng) * rng.uniform(0.2, 1), _field(solid.shape, 25, rng)
    roots = np.argwhere((np.abs(soft - 0.7) < 0.2) & (_field(solid.shape, 150, rng) > -0.6))
    clear = np.ones_like(solid)
    length, density = scale * np.exp(rng.uniform(1, 3)), np.exp(rng.uniform(-4.5, -2.2))
    for _ in range(4 if len(roots) else 0):
        y, x = roots[rng.integers(len(roots), size=1 + int(density * len(roots)))].T
        steps = np.arange(6)[:, None]
        angles = (
            outward[y, x]
            + lean[y, x]
            + rng.normal(0, 0.25, len(x))
            + steps * rng.normal(0, 0.12, len(x))
        )
        stride = rng.gamma(2, length / 12, len(x)) * np.exp(0.4 * tufts[y, x]) * (steps > 0)
        paths = np.stack(
            [x + (stride * np.cos(angles)).cumsum(0), y + (stride * np.sin(angles)).cumsum(0)], 2
        )
        layer = np.zeros(solid.shape, np.uint8)
        lines = list((16 * paths.swapaxes(0, 1)).astype(np.int32, order="C"))
        cv2.polylines(
            layer, lines, False, 255, max(1, round(scale * rng.uniform(0.5, 1.6))), cv2.LINE_AA, 4
        )
        clear *= 1 - layer * np.float32(rng.uniform(0.15, 0.8) / 255)
    return 1 - clear * (1 - solid)


def _gravel(back: Map, rng: np.random.Generator) -> Map:
    """Enlarged photos lack the grain of asphalt or grass, whose specks may look like the object."""
    grain, shape = rng.uniform(1.5, 5), back.shape[:2]
    tint = np.dstack([_field(shape, grain, rng) for _ in range(3)]) * rng.uniform(0, 0.06)
    light = (_field(shape, grain, rng) + 0.5 * _field(shape, 3 * grain, rng))[..., None]
    return np.asarray(back * np.exp(rng.uniform(0.08, 0.35) * light + tint)).clip(0, 255)


def _shade(alpha: Map, zoom: float, rng: np.random.Generator) -> Map:
    """The light that is left where an object stands on the ground; its own rim darkens too."""
    near = _blurred(alpha, zoom * rng.uniform(2, 6))
    contact = _field(alpha.shape, 150, rng).clip(0, 1) * (4 * near * (1 - near)).clip(0) ** 0.7
    return np.asarray(1 - rng.uniform(0.6, 0.95) * contact)[..., None]


def _ragged(image: Map, alpha: Map, rng: np.random.Generator) -> Map:
    """A mask that is made of a tree's small regions, some of them on the wrong side."""
    regions = leffort.segment(image, threads=1).cut(
        n_regions=alpha.size // int(rng.integers(40, 400))
    )
    votes = np.bincount(regions.ravel(), _blurred(alpha, 2).ravel())
    shares = votes / np.bincount(regions.ravel()).clip(1)
    doubt = rng.uniform(-0.5, 0.5, len(shares)) * rng.uniform(0.5, 1)
    return np.asarray(shares + doubt)[regions]


def composite(pairs: Sequence[Pair], rng: np.random.Generator) -> tuple[Map, Map, Map]:
    """An object on another photo: the picture, its true alpha, and a mask that may be inexact."""
    (photo, outline), (backdrop, _) = (pairs[index] for index in rng.integers(len(pairs), size=2))
    front, solid = leffort.read_image(photo), leffort.read_image(outline)[..., 0] / np.float32(255)
    # The old background must not show through, so the object's colours are carried outward.
    core = cv2.erode((solid > 0.5).astype(np.float32), np.ones((3, 3)))[..., None]
    filled = front * core
    for weight, sigma in (1e-3, 1.5), (1e-6, 6):
        filled = filled + weight * _blurred(np.dstack([front * core, core]), sigma)[..., :3]
    total = core[..., 0] + sum(w * _blurred(core[..., 0], s) for w, s in ((1e-3, 1.5), (1e-6, 6)))
    front = (filled + 1e-12 * front.mean((0, 1))) / (total[..., None] + 1e-12)

    zoom = np.exp(rng.uniform(-0.3, 1.4)) * 400 / max(solid.shape)
    size = round(zoom * solid.shape[1]), round(zoom * solid.shape[0])
    front = cv2.resize(front.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    back = cv2.resize(leffort.read_image(backdrop), size, interpolation=cv2.INTER_CUBIC).astype(
        np.float32
    )
    on_gravel = rng.random() < 0.3
    back = _gravel(back, rng) if on_gravel else _blurred(back, rng.choice([0, 0, 1.5, 4]))
    alpha = (_blurred(cv2.resize(solid, size), zoom) > 0.5).astype(np.float32)
    if rng.random() < (0.7 if on_gravel else 0.15):
        light = _shade(alpha.astype(np.float32), zoom, rng)
        front, back = front * light ** rng.uniform(0.3, 0.9), back * light
    if rng.random() < (0.3 if on_gravel else 0.7):
        front *= 1 + rng.uniform(0, 0.12) * _field(alpha.shape, 2, rng)[..., None]
        alpha = _hair(alpha, max(1, zoom / 2), rng)
    if rng.random() < 0.93:
        sharp = _blurred(alpha, rng.uniform(0.45, 1.1))
        focus = (_field(alpha.shape, 200, rng) + rng.normal(0, 0.7)).clip(0, 1)
        alpha = sharp + focus * (_blurred(alpha, np.exp(rng.uniform(0, 1.3))) - sharp)
    if rng.random() < 0.08:
        front, back = (np.full_like(front, 1) * rng.uniform(0, 255, 3) for _ in range(2))
    gamma, share = rng.choice([1, 2]), alpha[..., None]
    mixed = (share * front.clip(0) ** gamma + (1 - share).clip(0) * back.clip(0) ** gamma) ** (
        1 / gamma
    )
    image = (
        (mixed + rng.standard_normal(mixed.shape, np.float32) * rng.uniform(0, 3))
        .clip(0, 255)
        .astype(np.uint8)
    )
    if rng.random() < 0.4:
        image = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1], 1)
        )
    mask: Map = alpha
    if rng.random() < (0.7 if on_gravel else 0.08):
        mask = _ragged(image, alpha, rng)
    elif rng.random() < 0.25:
        mask = _blurred(alpha, zoom * rng.uniform(0.4, 1.5)) + 0.13 * _field(
            alpha.shape, 6 * zoom, rng
        ).clip(-3, 3)
        if rng.random() < 0.5:
            y, x = np.indices(alpha.shape, np.float32)
            slips = [np.float32(0.5 + zoom / 2) * _field(alpha.shape, 60, rng) for _ in range(2)]
            mask = cv2.remap(
                alpha, x + slips[0], y + slips[1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
    return image, alpha, (mask > 0.5).view(np.uint8)


def examples(pairs: Sequence[Pair], scenes: int, rng: np.random.Generator) -> torch.Tensor:
    """A row for each sampled pixel: its clues, its true alpha, and its weight."""
    rows = []
    for _ in tqdm(range(scenes), "compositing", mininterval=20):
        image, alpha, mask = composite(pairs, rng)
        places, clues = _core.matte_clues(mask, image)
        if not len(places):
            continue
        true = alpha.ravel()[places]
        error = np.abs(true - mask.ravel()[places]).mean()
        weights = np.full(len(places), 0.05 / (error + 0.02))
        rows.append(np.c_[clues, true, weights][rng.integers(len(places), size=3000)].astype("f4"))
    return torch.from_numpy(np.vstack(rows))


def error(network: nn.Module, rows: torch.Tensor, leak: float = 0) -> torch.Tensor:
    hard = (rows[:, INSIDE] + 1) / 2
    alpha = hard + rows[:, FREEDOM] * network(rows[:, :CLUES])[:, 0]
    held = alpha.clamp(0, 1) + leak * (alpha - alpha.detach()) * ((alpha - rows[:, -2]).abs() < 2)
    return ((held - rows[:, -2]).abs() * rows[:, -1]).sum() / (
        (hard - rows[:, -2]).abs() * rows[:, -1]
    ).sum()


def fit(rows: torch.Tensor, steps: int) -> nn.Module:
    torch.manual_seed(0)
    layers = nn.Linear(CLUES, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
    network = nn.Sequential(*layers, nn.Linear(WIDTH, 1))
    optimiser = Soap(network)
    for step in range(steps):
        batch = rows[torch.randint(len(rows), (4096,))]
        optimiser.step(error(network, batch, 0.1), 0.01 * (1 - step / steps))
    return network


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("masks", type=Path, help="of each photo's main object")
    parser.add_argument("--scenes", type=int, default=1500)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--out", type=Path, default=SOURCES / "matte" / "weights.inc")
    options = parser.parse_args()
    masks = named_photos(options.masks)
    pairs = [(file, masks[name]) for name, file in named_photos(options.photos).items()]
    rows = examples(pairs, options.scenes, np.random.default_rng(0))
    held, rest = rows.tensor_split([len(rows) // 10])
    network = fit(rest, options.steps)
    print(f"error on held-out scenes, as a share of the hard mask's: {error(network, held):.3f}")
    write_table(network, options.out, "training.matte")


if __name__ == "__main__":
    main()
