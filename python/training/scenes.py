"""Photos with their cues worked out once, ready to be merged again and again."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from leffort import _core
from leffort._models.detector import Detector, open_session
from leffort._models.foundation import filled_model
from leffort.evaluation import Truth, suppress_non_maxima
from training.samples import Sample, flat_graphic

Maker = Callable[[Sample], _core.Scene]


@dataclass(frozen=True)
class Scene:
    sample: Sample
    cues: _core.Scene

    @cached_property
    def truth(self) -> Truth:
        return Truth.of(list(np.moveaxis(self.sample.labels, 2, 0)))


def remembering(model: Path) -> Detector:
    """A network whose outputs are kept beside its file, as several stages need them."""
    folder = model.parent / "maps" / hashlib.sha256(model.read_bytes()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    session = open_session(filled_model(model) if "best" in model.stem else model, 1)

    def detect(image: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
        path = folder / f"{hashlib.sha256(image.tobytes()).hexdigest()[:16]}.npz"
        if not path.exists():
            np.savez(path.with_suffix(".part.npz"), *session.run(None, {"image": image}))
            path.with_suffix(".part.npz").replace(path)
        return list(np.load(path).values())

    return detect


def with_network(detector: Detector | None) -> Maker:
    return lambda sample: _core.Scene(sample.image, detector, None)


def with_callers_maps(detector: Detector) -> Maker:
    """Callers bring all sorts: soft, faint, thinned and exact maps, and plain gradients."""

    def make(sample: Sample) -> _core.Scene:
        rng = np.random.default_rng(list(sample.name.encode()))
        image, sort = sample.image, rng.random()
        strength: NDArray[Any] = detector(image)[0]
        if sample.labels.shape[2] == 1:  # A map that is sure outweighs the pixels.
            strength = sample.targets[..., 0]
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


def extra_samples(samples: list[Sample]) -> list[Sample]:
    """Mirror images, every fifth of them gray, and drawings."""
    extras = [sample.mirrored() for sample in samples]
    for index in range(0, len(extras), 5):
        gray = cv2.cvtColor(extras[index].image, cv2.COLOR_RGB2GRAY)
        extras[index] = replace(extras[index], image=np.dstack([gray] * 3))
    return extras + drawings(len(samples) // 3, samples[0].name)


def drawings(count: int, seed: str) -> list[Sample]:
    rng = np.random.default_rng(list(seed.encode()))
    sizes: Any = rng.choice([64, 128, 256, 384], count)
    return [
        replace(flat_graphic(int(size), rng), name=f"{seed}-drawing-{index}")
        for index, size in enumerate(sizes)
    ]


def make_scenes(samples: list[Sample], make: Maker) -> list[Scene]:
    return [Scene(sample, make(sample)) for sample in samples]
