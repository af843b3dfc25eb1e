"""Photos with their cues worked out once, ready to be merged again and again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

import leffort
from leffort import _core
from leffort._models.detector import Detector
from leffort.evaluation import Truth, suppress_non_maxima
from training.data.drawings import drawing
from training.data.samples import borders, widened
from training.data.sources import Source, TruthFile, read_labels, working_copy
from training.data.stand_ins import StandIns

TEACHER_LEVELS = (0.42, 0.52, 0.6, 0.68, 0.76)


@dataclass(frozen=True)
class Example:
    image: NDArray[np.uint8]
    labels: NDArray[Any]  # (H, W, annotators).
    origin: str  # "people", "teacher", "mirror" or "drawing".

    @cached_property
    def drawn(self) -> NDArray[np.float32]:
        """Over a half where a border would raise Fb: precision asks for anyone's line nearby, and
        recall for everyone's."""
        nearby = widened(borders(self.labels))
        return np.minimum((nearby.mean(2, np.float32) + nearby.any(2)) / 1.6, 1)

    @cached_property
    def truth(self) -> Truth:
        return Truth.of(list(np.moveaxis(self.labels, 2, 0)))


@dataclass(frozen=True)
class Scene:
    example: Example
    cues: _core.Scene


Maker = Callable[[Example], _core.Scene]


def gather_examples(sources: Sequence[Source], teacher: StandIns) -> list[Example]:
    """The photos, the mirror images of those that people labelled, and some drawings."""
    examples = [_example(*pair, teacher) for source in sources for pair in source.pairs()]
    for index, one in enumerate([one for one in examples if one.origin == "people"]):
        image = one.image if index % 5 else np.dstack([one.image.mean(2).astype(np.uint8)] * 3)
        examples.append(Example(image[:, ::-1].copy(), one.labels[:, ::-1], "mirror"))
    rng = np.random.default_rng(0)
    for size in rng.choice([96, 192, 256, 384], len(examples) // 4):
        image, labels = drawing(int(size), rng)
        examples.append(Example(image, labels[..., None], "drawing"))
    return examples


def _example(photo: Path, truth: TruthFile | None, teacher: StandIns) -> Example:
    image = working_copy(leffort.read_image(photo))
    # Whole objects as truth would teach the cost to lose their parts.
    if truth and (labels := read_labels(truth)).kind == "people":
        return Example(image, labels.layers, "people")
    cuts = teacher.cuts(image, TEACHER_LEVELS)
    return Example(image, np.dstack(cuts).astype(np.uint16), "teacher")


def with_network(detector: Detector | None, model: _core.Model | None = None) -> Maker:
    return lambda example: _core.Scene(example.image, detector, None, model)


def with_callers_maps(detector: Detector) -> Maker:
    """Callers bring all sorts: soft, faint, thinned and exact maps, and plain gradients."""
    rng = np.random.default_rng(0)

    def make(example: Example) -> _core.Scene:
        image, sort = example.image, rng.random()
        strength: NDArray[Any] = detector(image)[0]
        if example.origin == "drawing":  # A map that is sure outweighs the pixels.
            strength = borders(example.labels).mean(2)
            noise = rng.integers(0, 256, image.shape, np.uint8)
            image = [image, np.zeros_like(image), noise, image[::-1]][rng.integers(4)]
        elif sort < 0.2:
            strength = suppress_non_maxima(strength)
        elif sort < 0.35:
            gray = cv2.GaussianBlur(image.mean(2), (0, 0), rng.uniform(0.8, 2))
            strength = np.hypot(*np.gradient(gray))
            strength /= strength.max()
        elif sort < 0.6:
            strength = strength ** rng.uniform(0.6, 1.8)
        return _core.Scene(image, None, np.ascontiguousarray(strength.clip(0, 1), np.float32))

    return make


def make_scenes(examples: Sequence[Example], make: Maker) -> list[Scene]:
    return [Scene(example, make(example)) for example in examples]
