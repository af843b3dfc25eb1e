"""Prints the headline speed table and the profile of each stage."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import leffort
from common import (
    COMMAND,
    ROOT,
    Array,
    fast_slic,
    felzenszwalb,
    heading,
    large_photos,
    mosaic,
    opencv_graph,
    ours,
    phone_photo,
    photo_paths,
    photos,
    race,
    row,
    run,
    seconds,
)
from leffort._models.detector import detector_for

BUILD = ROOT / "build" / "bench"
MEASURE_MEMORY = """
import sys, time, numpy, leffort
def megabytes(field): return int(open('/proc/self/status').read().split(field)[1].split()[0]) / 1024
image, preset, size = numpy.load(sys.argv[1]), sys.argv[2], float(sys.argv[3])
leffort.segment(image[:16, :16], preset, 1)
idle, start = megabytes('VmRSS:'), time.perf_counter()
leffort.segment(image, preset, 1, working_megapixels=size or None).cut()
print(time.perf_counter() - start, idle, megabytes('VmHWM:'))
"""


def in_own_process(
    image: Array, folder: Path, preset: str = "fast", size: float = 0
) -> list[float]:
    """Seconds, then the megabytes held when idle and at the peak."""
    np.save(folder / "image.npy", image)
    return list(
        map(
            float,
            run(sys.executable, "-c", MEASURE_MEMORY, folder / "image.npy", preset, size).split(),
        )
    )


def compare(case: str, times: dict[str, float], own: str, peer: str) -> None:
    row(
        case,
        f"{1000 * times[own]:.4g}",
        peer,
        f"{1000 * times[peer]:.4g}",
        f"{times[peer] / times[own]:.2f}",
    )


def race_cpp(files: list[Path], images: list[Array]) -> None:
    if not (program := BUILD / "bench" / "leffort_whole").exists():
        row("C++: needs ONNX Runtime's package in onnxruntime_ROOT")
        return
    with subprocess.Popen(
        program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        assert child.stdin and child.stdout
        turns = []
        for file, image in [*zip(files, images, strict=True)] * 10:
            print(file, file=child.stdin, flush=True)
            turns.append((float(child.stdout.readline().split()[1]), seconds(ours(), image)))
    times = dict(zip(("C++", "Python"), np.median(turns, axis=0), strict=True))
    compare("`fast` from C++", times, "C++", "Python")


def race_cuts(case: str, tree: leffort.Hierarchy) -> None:
    labels = tree.cut()
    cuts = {"cut": lambda level: tree.cut(level=level), "copying labels": lambda _: labels.copy()}
    compare(case, race(cuts, np.linspace(0, 1, 101).tolist()), *cuts)


def stage_times(files: list[Path], images: list[Array]) -> dict[str, float]:
    network = detector_for("fast", 1)
    for file, image in zip(files, images, strict=True):
        Image.fromarray(image).save(file)
        Path(f"{file}.maps").write_bytes(b"".join(one.tobytes() for one in network(image)))
    figures = defaultdict(list)
    for line in run(BUILD / "bench" / "leffort_stages", *files).splitlines():
        name, value = line.split("\t")
        figures[name].append(float(value))
    return race({"stage: network": network}, images) | {
        name: float(np.median(values)) for name, values in figures.items()
    }


def main(folder: Path) -> None:
    run("cmake", "-S", ROOT, "-B", BUILD, "-DLEFFORT_BENCH=ON")
    run("cmake", "--build", BUILD, "--parallel", 2)
    images, large = photos("test"), phone_photo()
    heading("Case", "leffort, ms", "Against", "ms", "Times as fast")
    fine = {name: ours(name, n_regions=600) for name in ("draft", "fast")}
    times = race({**fine, "fast-slic": partial(fast_slic, count=600)}, images)
    for name in fine:
        compare(f"`{name}`, 600 regions", times, name, "fast-slic")
    compare("`fast`", race({"fast": ours(), "OpenCV": opencv_graph}, images), "fast", "OpenCV")
    times = race({"one thread": ours(), "two": ours(threads=2)}, images)
    compare("`fast`, two threads", times, "two", "one thread")
    compare(
        "`paper`",
        race({"paper": ours("paper"), "scikit-image": felzenszwalb}, images[:60]),
        "paper",
        "scikit-image",
    )
    compare(
        "`best`",
        race({"best": ours("best"), "OpenCV": opencv_graph}, images[:11]),
        "best",
        "OpenCV",
    )
    files = [folder / f"{index}.ppm" for index in range(15)]
    stages = stage_times(files, images[:15])
    compare("Table merger, from pixels", stages, "table", "naive")
    race_cpp(files, images[:15])
    race_cuts("Another cut", leffort.segment(images[0]))
    race_cuts("Another cut, 12 MP", leffort.segment(large))
    starts = {
        "`import leffort`": lambda _: run(sys.executable, "-c", "import leffort"),
        "`leffort segment photo.jpg`": lambda turn: run(
            *COMMAND, "segment", photo_paths("test")[turn], "-o", folder / "out"
        ),
        "`import numpy`": lambda _: run(sys.executable, "-c", "import numpy"),
    }
    times = race(starts, range(15))
    for case in list(starts)[:-1]:
        compare(case, times, case, "`import numpy`")
    saved = 1 - stages["table updates"] / stages["naive updates"]
    print(f"\nThe table saves {saved:.1%} of the naive merger's updates.")

    heading("Frames a second", "One core", "Two")
    sharp = large_photos()
    for preset, frame in product(("draft", "fast"), ((1280, 720), (1920, 1080))):
        frames = [cv2.resize(one, frame, interpolation=cv2.INTER_AREA) for one in sharp]
        times = race({"one": ours(preset), "two": ours(preset, threads=2)}, frames)
        row(f"`{preset}`, {frame[1]}p", *(f"{1 / taken:.0f}" for taken in times.values()))

    heading("Stage of `fast`", "ms")
    for name, value in stages.items():
        if name.startswith("stage: "):
            row(name.removeprefix("stage: "), f"{1000 * value:.2f}")

    heading("Case", "Seconds", "Peak MB", "Above idle")
    cases = [
        ("`paper`", 0.154, 0),
        *(("`fast`", size, 0) for size in (12, 50, 249)),
        ("`fast`, native", 12, 250),
    ]
    for name, megapixels, size in cases:
        image, case = mosaic(*[round(1000 * megapixels**0.5)] * 2), f"{name}, {megapixels} MP"
        preset = name.split("`")[1]
        taken, idle, peak = in_own_process(image, folder, preset, size)
        row(case, f"{taken:.3g}", f"{peak:.0f}", f"{peak - idle:.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
