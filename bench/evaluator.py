"""Times the boundary benchmark against pyEdgeEval's (pip install --no-deps pyEdgeEval)."""

from __future__ import annotations

import numpy as np
import scipy.io
from pyEdgeEval.common.binary_label import evaluate_boundaries_threshold_multiple_gts

import leffort
from common import BSDS, SHARED, Array, heading, photo_paths, race, row, seconds, truth_paths
from leffort._models.detector import detector_for
from leffort.evaluation import Truth, evaluate, suppress_non_maxima

GPB = SHARED / "golden" / "gpb-ucm" / "test"
RUNNERS = {
    "leffort": lambda case: evaluate([case[0]], [case[1]], threads=1),
    "pyEdgeEval": lambda case: evaluate_boundaries_threshold_multiple_gts(
        thresholds=np.arange(1, 100) / 100,
        pred=case[0],
        gts=case[1].boundaries,
        max_dist=0.0075,
        apply_thinning=True,
    ),
}


def main() -> None:
    paths, truth = photo_paths("test")[:3], [Truth.of(path) for path in truth_paths("test")[:3]]
    maps: dict[str, list[Array]] = {
        "gPb-UCM": [
            scipy.io.loadmat(GPB / f"{path.stem}.mat")["ucm2"][2::2, 2::2].copy() for path in paths
        ],
        "soft edges": [
            suppress_non_maxima(detector_for("fast", 1)(leffort.read_image(path))[0])
            for path in paths
        ],
    }
    heading("99 levels, one core", "leffort, s", "pyEdgeEval, s", "Times as fast")
    for name, strengths in maps.items():
        own, peer = race(RUNNERS, list(zip(strengths, truth, strict=True))).values()
        row(name, f"{own:.3f}", f"{peer:.1f}", f"{peer / own:.0f}")
    heading("All measures on a hierarchy, 99 levels", "ns a pixel")
    for zoom in (1, 8):
        image = leffort.read_image(paths[0]).repeat(zoom, 0).repeat(zoom, 1)
        people = Truth.of([one.repeat(zoom, 0).repeat(zoom, 1) for one in truth[0].segmentations])
        taken = seconds(evaluate, [leffort.segment(image)], [people], threads=1)
        pixels = image.size / 3
        row(f"{pixels / 1e6:.2f} MP", f"{1e9 * taken / pixels:.0f}")
    taken = seconds(evaluate, GPB, BSDS / "groundTruth" / "test")
    print(f"\nAll measures on the 200 gPb-UCM files: {taken:.1f} s")


if __name__ == "__main__":
    main()
