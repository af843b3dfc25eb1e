"""The ways in which real pictures are worse than clean ones."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray


def degrade(image: NDArray[Any], rng: np.random.Generator, chance: float) -> NDArray[Any]:
    """Blur, sharpening, noise and JPEG artefacts, each with that chance."""
    if rng.random() < chance:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 1.5))
    elif rng.random() < 3 * chance:
        gain = rng.uniform(0.2, 1)
        image = cv2.addWeighted(image, 1 + gain, cv2.blur(image, (3, 3)), -gain, 0)
    if rng.random() < chance:
        noise = rng.standard_normal((*image.shape[:2], rng.choice([1, 3])), np.float32)
        image = (image + 0.5 + noise * np.exp(rng.uniform(0, 3))).clip(0, 255).astype(np.uint8)
    if rng.random() < chance:
        quality = int(rng.integers(15, 90))
        _, coded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])
        image = np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR))
    return image
