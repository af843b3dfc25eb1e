"""The soft edge's error on photos with true alpha, and its time beside `segment`'s."""

from __future__ import annotations

import cv2
import numpy as np

import leffort
from common import SHARED, heading, race, row

MATTES = SHARED / "mattes"


def main() -> None:
    cases, errors = [], []
    for path in sorted((MATTES / "images").glob("*.png")):
        image = leffort.read_image(path)
        true = leffort.read_image(MATTES / "alpha" / path.name)[..., 0] / 255
        cases.append((mask := true > 0.5, image))
        blurred = cv2.GaussianBlur(mask.astype(float), (0, 0), 1)
        estimates = mask, blurred, leffort.cut_out(mask, image)[..., 3] / 255
        errors.append([np.abs(one - true).sum() for one in estimates])
    hard, *soft = np.transpose(errors)
    heading("Error, as a share of the hard mask's", "Summed over photos", "Mean of photos")
    for name, error in zip(("Gaussian blur", "`cut_out`"), soft, strict=True):
        row(name, f"{error.sum() / hard.sum():.3f}", f"{(error / hard).mean():.3f}")

    mask, image = cases[0]
    large = (
        cv2.resize(mask.astype(np.float32), (4000, 3000)) > 0.5,
        cv2.resize(image, (4000, 3000), interpolation=cv2.INTER_CUBIC),
    )
    heading("One thread", "`cut_out`, ms", "`segment`, ms")
    for name, inputs in ("The mattes", cases), ("One of them at 12 MP", [large] * 3):
        times = race(
            {
                "cut_out": lambda case: leffort.cut_out(*case),
                "segment": lambda case: leffort.segment(case[1], threads=1),
            },
            inputs,
        )
        row(name, *(f"{1000 * one:.1f}" for one in times.values()))


if __name__ == "__main__":
    main()
