"""On BSDS500 val: superpixels, selecting by clicks, and enlarged photos."""

from __future__ import annotations

import cv2
import numpy as np
from scipy import ndimage
from skimage import segmentation

import leffort
from common import Array, heading, photos, row, truth_paths
from leffort.evaluation import Truth, evaluate
from leffort.evaluation.labels import label_boundaries

CLICKS = (1, 3, 5)


def superpixel_scores(labels: Array, truth: Truth) -> Array:
    """The count, the recall of boundaries within 2 pixels, and Neubert and Protzel's error."""
    near = ndimage.maximum_filter(label_boundaries(labels), 5)
    scores = []
    for regions, boundaries in zip(truth.segmentations, truth.boundaries, strict=True):
        count = regions.max() + 1
        overlap = np.bincount(
            (labels * count + regions).ravel(), minlength=(labels.max() + 1) * count
        ).reshape(-1, count)
        leaks = np.minimum(overlap, overlap.sum(1, keepdims=True) - overlap).sum()
        scores.append((len(np.unique(labels)), near[boundaries > 0].mean(), leaks / labels.size))
    return np.asarray(np.mean(scores, axis=0))


def click_scores(tree: leffort.Hierarchy, wanted: Array) -> list[float]:
    """IoU after each click, which goes to the deepest point of what is still wrong."""
    clicks: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    selected, scores = np.zeros_like(wanted), []
    for _ in range(max(CLICKS)):
        if (wrong := selected != wanted).any():
            depths = [
                cv2.distanceTransform(np.pad(wrong & side, 1).view(np.uint8), cv2.DIST_L2, 5)
                for side in (wanted, ~wanted)
            ]
            y, x = divmod(int(np.maximum(*depths)[1:-1, 1:-1].argmax()), wanted.shape[1])
            clicks[bool(wanted[y, x])].append((x, y))
            selected = tree.select(clicks[True], clicks[False])
        scores.append((selected & wanted).sum() / (selected | wanted).sum())
    return [scores[count - 1] for count in CLICKS]


def enlarged_cuts(image: Array, levels: Array) -> list[Array]:
    tree = leffort.segment(
        cv2.resize(image, None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC), threads=1
    )
    return [tree.cut(level=level)[2::5, 2::5].copy() for level in levels]


def main() -> None:
    images, truth = photos("test"), [Truth.of(path) for path in truth_paths("test")]
    trees = [leffort.segment(image, threads=1) for image in images]

    heading("Asked for", "Method", "Regions", "Boundary recall", "Undersegmentation")
    for count in (200, 1000):
        for name, cuts in {
            "leffort": (tree.cut(n_regions=count) for tree in trees),
            "SLIC": (segmentation.slic(image, count) for image in images),
        }.items():
            found, recall, error = np.mean(list(map(superpixel_scores, cuts, truth)), axis=0)
            row(count, name, f"{found:.0f}", f"{recall:.3f}", f"{error:.3f}")

    scores = [
        click_scores(tree, one.segmentations[0] == label)
        for tree, one in zip(trees, truth, strict=True)
        for label in np.flatnonzero(
            np.bincount(one.segmentations[0].ravel()) > 0.01 * np.prod(one.shape)
        )
    ]
    heading("Regions", *(f"IoU after {count}" for count in CLICKS))
    row(len(scores), *(f"{score:.3f}" for score in np.mean(scores, axis=0)))

    levels = np.linspace(0.4, 0.75, 8)
    heading("Photos", "Covering, ODS")
    for name, results in {
        "as they are": [[tree.cut(level=level) for level in levels] for tree in trees],
        "enlarged 5 times": [enlarged_cuts(image, levels) for image in images],
    }.items():
        row(name, f"{evaluate(results, truth).summary['cover_ods']:.4f}")


if __name__ == "__main__":
    main()
