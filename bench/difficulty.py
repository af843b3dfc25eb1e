"""On BSDS500 test: the difficulty map against real errors, routing by difficulty, and the times."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from scipy import ndimage
from sklearn.metrics import roc_auc_score

import leffort
from common import ROOT, Array, heading, ours, photos, race, row, truth_paths
from leffort._output.figures import new_figure, save_figure
from leffort._support.parallel import map_all
from leffort.evaluation import Evaluation, Truth, evaluate
from leffort.evaluation.labels import label_boundaries

SHARES = np.linspace(0, 1, 11)
BLOCK = 16


def wrong_pixels(labels: Array, truth: Truth) -> Array:
    """Boundaries that nobody drew, and those that most people drew but we missed."""
    found = label_boundaries(labels) > 0
    drawn = np.mean([ndimage.maximum_filter(one, 7) for one in truth.boundaries], axis=0)
    missed = np.any(truth.boundaries, axis=0) & (drawn > 0.5) & ~ndimage.maximum_filter(found, 7)
    return np.asarray(found & (drawn == 0) | missed)


def blocks(values: Array) -> Array:
    rows, columns = (side // BLOCK for side in values.shape)
    return np.asarray(
        values[: rows * BLOCK, : columns * BLOCK]
        .reshape(rows, BLOCK, columns, BLOCK)
        .mean((1, 3))
        .ravel()
    )


def score_map(images: list[Array], trees: list[leffort.Hierarchy], truth: list[Truth]) -> None:
    wrong = np.hstack(
        [blocks(wrong_pixels(tree.cut(), one)) > 0 for tree, one in zip(trees, truth, strict=True)]
    )
    heading("Predictor", "AUC for a wrong boundary in a block")
    predictors: dict[str, Callable[[Array], Array]] = {
        "`difficulty_map`": partial(leffort.difficulty_map, threads=1),
        "gradient strength": lambda image: ndimage.gaussian_gradient_magnitude(
            cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) / 255, 1.5
        ),
    }
    for name, predict in predictors.items():
        predicted = np.hstack([blocks(predict(image)) for image in images])
        row(name, f"{roc_auc_score(wrong, predicted):.3f}")


def routed(fast: Evaluation, best: Evaluation, order: Array) -> Array:
    """The integrated measure and Fb of the default cuts, as more of `order` goes to best."""
    curve = []
    for share in SHARES:
        sent = set(order[: round(share * len(order))].astype(str))
        mixed = Evaluation(
            {name: (best if name in sent else fast).images[name] for name in fast.images}, {}
        )
        curve.append([mixed.per_level[measure][0] for measure in ("integrated", "fb")])
    return np.array(curve)


def main() -> None:
    images, truth = photos("test"), [Truth.of(path) for path in truth_paths("test")]
    estimate = partial(leffort.estimate_difficulty, threads=1)
    times = race(
        {
            "fast": ours(),
            "default model": estimate,
            "paper's model": partial(estimate, model="paper"),
        },
        images,
    )
    heading("Call", "ms", "Share of `fast`")
    for name, taken in times.items():
        row(name, f"{1000 * taken:.1f}", f"{taken / times['fast']:.2f}")

    trees = [leffort.segment(image, threads=1) for image in images]
    score_map(images, trees, truth)

    fast, best = (
        evaluate([tree.cut() for tree in trees], truth),
        evaluate(map_all(ours("best"), images), truth),
    )
    hardest = routed(fast, best, np.argsort([estimate(image).expected_f for image in images]))
    rng = np.random.default_rng(0)
    chance = np.array([routed(fast, best, rng.permutation(len(images))) for _ in range(200)])
    heading(
        "Sent to best",
        "Integrated: hardest",
        "Random",
        "Fb: hardest",
        "Random",
        "Random orders beaten",
    )
    for index, share in enumerate(SHARES):
        cells = [
            f"{value:.4f}"
            for pair in zip(hardest[index], chance[:, index].mean(0), strict=True)
            for value in pair
        ]
        row(f"{share:.0%}", *cells, f"{(hardest[index, 0] > chance[:, index, 0]).mean():.0%}")

    figure = new_figure(6.5, 4)
    axes = figure.subplots()
    axes.plot(SHARES, hardest[:, 0], "o-", label="the hardest go to best")
    axes.plot(SHARES, chance[..., 0].mean(0), "k:", label="random photos go to best")
    spread = np.percentile(chance[..., 0], [5, 95], axis=0)
    axes.fill_between(SHARES, *spread, color="0.9", label="90% of random orders")
    axes.set(xlabel="Share of photos that go to best", ylabel="Integrated measure")
    axes.legend()
    save_figure(figure, ROOT / "docs" / "images" / "routing.png")


if __name__ == "__main__":
    main()
