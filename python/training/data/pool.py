"""The samples of photos and drawings, kept on disk by their content."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

import leffort
from leffort._support.files import checksum
from leffort._support.parallel import map_all
from training.data.collages import shrunken_mosaic
from training.data.drawings import drawing
from training.data.samples import OBJECT, Sample, make_sample
from training.data.sources import Kind, Labels, Source, TruthFile, read_labels, working_copy

MOSAIC_SHAPE = (288, 384)


@dataclass(frozen=True)
class Entry:
    path: Path  # Of a `Sample`.
    times: float
    shape: tuple[int, ...]
    kind: Kind | None
    truth: TruthFile | None = field(default=None, compare=False)


def prepared(sources: Sequence[Source], cache: Path) -> list[Entry]:
    def prepare(job: tuple[Path, TruthFile | None, float]) -> Entry:
        photo, truth, times = job
        image = working_copy(leffort.read_image(photo))
        labels = read_labels(truth) if truth else None
        if labels and labels.valid.shape != image.shape[:2]:
            raise ValueError(f"{photo} and its truth differ in size")
        key = hashlib.sha256(checksum(photo).encode())
        key.update(labels.kind.encode() + labels.layers.tobytes() if labels else b"")
        path = cache / "samples" / f"{key.hexdigest()[:24]}.npz"
        if not path.exists():
            make_sample(image, labels).save(path)
        return Entry(path, times, image.shape[:2], labels.kind if labels else None, truth)

    jobs = [(*pair, source.times) for source in sources for pair in source.pairs()]
    return map_all(prepare, jobs, progress="reading")


def mosaics(entries: Sequence[Entry], count: int, cache: Path) -> list[Entry]:
    """Shrunken photos side by side, since few sets have objects that are small in their photo."""
    marked = [entry for entry in entries if entry.truth and entry.kind != "people"]
    chances = np.array([entry.times for entry in marked], float)

    def assemble(seed: int) -> Entry:
        rng = np.random.default_rng(seed)
        kind = marked[rng.choice(len(marked), p=chances / chances.sum())].kind
        alike = chances * [entry.kind == kind for entry in marked]
        side = 2 if kind == "objects" else int(rng.integers(2, 5))
        tiles = [marked[at] for at in rng.choice(len(marked), side**2, p=alike / alike.sum())]
        key = hashlib.sha256(str([tile.path.name for tile in tiles]).encode())
        path = cache / "mosaics" / f"{key.hexdigest()[:24]}.npz"
        if not path.exists():
            truths = [read_labels(tile.truth) for tile in tiles if tile.truth]
            photos = [Sample.load(tile.path).pixels[..., :3] for tile in tiles]
            make_sample(*shrunken_mosaic(photos, truths, side, MOSAIC_SHAPE)).save(path)
        return Entry(path, 1, MOSAIC_SHAPE, kind)

    return map_all(assemble, range(count if marked else 0), progress="tiling")


def drawings(count: int, size: int, cache: Path) -> list[Entry]:
    """Each region of a drawing is an object too."""

    def draw(seed: int) -> Entry:
        path = cache / "drawings" / f"{size}-{seed}.npz"
        if not path.exists():
            image, layer = drawing(size, np.random.default_rng(seed))
            labels = Labels("people", layer[..., None].astype(np.int32), np.ones(layer.shape, bool))
            sample = make_sample(image, labels)
            sample.nearby[..., 1], sample.nearby[..., 3] = sample.nearby[..., 0], 255
            sample.cells[..., OBJECT] = sample.cells[..., 0] + 1
            sample.save(path)
        return Entry(path, 1, (size, size), "people")

    return map_all(draw, range(count), progress="drawing")


def with_share(entries: Sequence[Entry], share: float) -> list[Entry]:
    """Their `times` then add up to `share`."""
    total = sum(entry.times for entry in entries)
    return [replace(entry, times=entry.times * share / total) for entry in entries]
