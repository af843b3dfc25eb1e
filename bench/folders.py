"""Times the 500 BSDS photos from JPEG to label files, start-up included."""

from __future__ import annotations

import os
import sys
import tempfile

from common import BSDS, COMMAND, heading, race, row, run

OPENCV_SCRIPT = """
import multiprocessing, pathlib, sys, cv2
cv2.setNumThreads(1)
def work(path):
    graph = cv2.ximgproc.segmentation.createGraphSegmentation(0.8, 300, 50)
    labels = graph.processImage(cv2.imread(str(path)))
    cv2.imwrite(f'{sys.argv[2]}/{path.stem}.png', labels.astype('uint16'))
with multiprocessing.get_context('fork').Pool(2) as pool:
    pool.map(work, list(pathlib.Path(sys.argv[1]).rglob('*.jpg')))
"""


def into_new_folder(*arguments: object) -> None:
    with tempfile.TemporaryDirectory() as out:
        run(*arguments, out)


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    segment = [*COMMAND, "segment", BSDS / "images", "--save", "labels", "--workers"]
    times = race(
        {
            "leffort, two cores": lambda _: into_new_folder(*segment, 2, "-o"),
            "leffort, one core": lambda _: into_new_folder(*segment, 1, "-o"),
            "OpenCV, two processes": lambda _: into_new_folder(
                sys.executable, "-c", OPENCV_SCRIPT, BSDS / "images"
            ),
        },
        range(7),
    )
    heading("500 photos", "Seconds", "Against the first row")
    for name, taken in times.items():
        row(name, f"{taken:.1f}", f"{taken / times['leffort, two cores']:.2f}")


if __name__ == "__main__":
    main()
