"""Times the explorer in Chromium, with no GPU: python bench/explorer.py [PHOTO]."""

from __future__ import annotations

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import leffort
from common import heading, mosaic, row

FRAMES = 60
# Each does one frame's input, given how far through the movement it is.
MOVEMENTS = {
    "slide through every level": "detail.value = share; detail.oninput()",
    "zoom in": "picture.onwheel(new WheelEvent('wheel', {deltaY: -25, clientX: 700, clientY: 99}))",
}
FRAME_TIMES = """async () => {
    const times = [];
    for (let frame = 0; frame < %d; frame++) {
        const [share, start] = [frame / %d, performance.now()];
        %s;
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
    }
    return times;
}"""


def main(file: Path) -> None:
    image = leffort.read_image(sys.argv[1]) if sys.argv[1:] else mosaic(3000, 4000)
    tree = leffort.segment(image)
    file.write_text(leffort.explorer_page(tree, image), "utf-8")
    print(f"{tree}, in a page of {file.stat().st_size / 1e6:.0f} MB")
    heading("In a 1440x900 window", "Median, ms", "Worst, ms")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        openings = []
        for _ in range(3):
            page = browser.new_page(viewport={"width": 1440, "height": 900}, offline=True)
            start = time.perf_counter()
            page.goto(file.as_uri())
            page.wait_for_function("window.labels")
            page.evaluate("photo.decode().then(() => new Promise(requestAnimationFrame))")
            openings.append(1000 * (time.perf_counter() - start))
        times = {"open": openings}
        for name, step in MOVEMENTS.items():
            times[f"a frame: {name}"] = page.evaluate(FRAME_TIMES % (FRAMES, FRAMES - 1, step))
    for name, taken in times.items():
        row(name, f"{np.median(taken):.0f}", f"{max(taken):.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "page.html"))
