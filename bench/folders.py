"""Times the 500 BSDS photos from JPEG to label files, start-up included."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Sequence
from functools import partial

from common import BSDS, COMMAND, heading, race, row, run

PEERS = {
    "OpenCV": "cv2.ximgproc.segmentation.createGraphSegmentation(0.8, 300, 50).processImage(image)",
    "fast-slic": "fast_slic.avx2.SlicAvx2(num_components=600, num_threads=1).iterate(image)",
}
SCRIPT = """
import multiprocessing, pathlib, sys, cv2, fast_slic.avx2
cv2.setNumThreads(1)
def work(path):
    image = cv2.imread(str(path))
    cv2.imwrite(f'{sys.argv[2]}/{path.stem}.png', LABELS.astype('uint16'))
with multiprocessing.get_context('fork').Pool(2) as pool:
    pool.map(work, list(pathlib.Path(sys.argv[1]).rglob('*.jpg')))
"""


def into_new_folder(arguments: Sequence[object], _turn: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        run(*arguments, out)


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    segment = [*COMMAND, "segment", BSDS / "images", "--save", "labels", "--workers"]
    commands = {"leffort, two cores": [*segment, 2, "-o"], "leffort, one core": [*segment, 1, "-o"]}
    commands["leffort's `draft`, two cores"] = [*segment, 2, "--preset", "draft", "-o"]
    for name, labels in PEERS.items():
        commands[f"{name}, two processes"] = [
            sys.executable,
            "-c",
            SCRIPT.replace("LABELS", labels),
            BSDS / "images",
        ]
    times = race({name: partial(into_new_folder, one) for name, one in commands.items()}, range(3))
    heading("500 photos", "Seconds", "Against the first row")
    for name, taken in times.items():
        row(name, f"{taken:.1f}", f"{taken / times['leffort, two cores']:.2f}")


if __name__ == "__main__":
    main()
