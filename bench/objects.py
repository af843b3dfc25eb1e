"""Covering and the best region for each object, on COCO's panoptic val photos.

python bench/objects.py [PRESET...]
"""

from __future__ import annotations

import sys

import leffort
from common import SHARED, felzenszwalb, heading, row
from leffort.evaluation import Evaluation, benchmark, evaluate

COCO = SHARED / "coco-panoptic"
SCALES = (100, 300, 600, 1200)


def report(name: str, scored: Evaluation) -> None:
    keys = "cover_ods", "best_region", "best_region_small"
    row(name, *(f"{scored.summary[key]:.3f}" for key in keys))


def main() -> None:
    heading("COCO val", "Covering", "Best region", "The same, under 1,024 pixels")
    for preset in sys.argv[1:] or ("draft", "fast", "best"):
        report(f"`{preset}`", benchmark(COCO, "val", preset, levels=19))
    photos = {path.stem: leffort.read_image(path) for path in (COCO / "val2017").glob("*.jpg")}
    peer = {name: [felzenszwalb(photo, one) for one in SCALES] for name, photo in photos.items()}
    report("Felzenszwalb, four scales", evaluate(peer, COCO / "panoptic_val2017.json"))


if __name__ == "__main__":
    main()
