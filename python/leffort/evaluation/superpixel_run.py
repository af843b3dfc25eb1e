"""The superpixel benchmark over a set of images, against the count."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort._input.pixels import read_image
from leffort._input.raster import Bands
from leffort._support.arguments import whole
from leffort._support.parallel import map_all
from leffort.evaluation.folders import (
    Collection,
    check_paired,
    named_photos,
    named_results,
    named_truth,
    naming,
    photos_for,
    result_folders,
)
from leffort.evaluation.results import Edges, Segmentations, read_result
from leffort.evaluation.summary import Table
from leffort.evaluation.superpixels import TOLERANCE, superpixel_measures
from leffort.evaluation.truth import read_truth

COUNTS = (200, 600, 1200, 5000)


@dataclass(frozen=True)
class SuperpixelEvaluation:
    """A method's `superpixel_measures` for each image, at each of its settings."""

    images: dict[str, list[dict[str, float]]] = field(repr=False)
    protocol: dict[str, Any]

    @cached_property
    def per_level(self) -> Table:
        """One row a setting, by rising count: the means over the images."""
        rows = self.per_image
        means = {
            name: column.reshape(len(self.images), -1).mean(0)
            for name, column in rows.items()
            if name != "name"
        }
        order = np.argsort(means["count"], kind="stable")
        return {name: column[order] for name, column in means.items()}

    @cached_property
    def per_image(self) -> Table:
        """One row for each image and setting."""
        rows = [{"name": name, **row} for name, rows in self.images.items() for row in rows]
        return {column: np.array([row[column] for row in rows]) for column in rows[0]}


def evaluate_superpixels(
    results: Collection,
    truth: Collection,
    photos: Collection | None = None,
    *,
    counts: Sequence[int] = COUNTS,
    kind: str | None = None,
    truth_kind: str | None = None,
    void: int | None = None,
    bands: Bands = None,
    page: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> SuperpixelEvaluation:
    """Score any method's superpixels by `superpixel_measures`.

    Parameters
    ----------
    results : folder, list or dict
        For each image a label array or file, a list of label arrays with one for each setting, or
        a `Hierarchy`. A folder may instead hold one folder for each setting.
    truth, truth_kind, void
        As in `evaluate`.
    photos : folder, list or dict, optional
        Needed for explained variance. `bands` and `page` are those of `read_image`.
    counts : sequence of int
        Hierarchies are cut into this many regions.
    kind : {"labels", "mat", "tree"}, optional
        Which of several files for an image to take.
    """
    if kind == "edges":
        raise ValueError("the superpixel benchmark needs regions, not edges")
    if not len(counts) or min(whole("each of counts", count) for count in counts) < 1:
        raise ValueError(f"counts must be one or more numbers from 1, not {counts}")
    people = named_truth(truth)
    settings = [named_results(one, kind) for one in result_folders(results, kind)]
    for sources in settings:
        check_paired(sources, people)
    pictures = None if photos is None else photos_for(named_photos(photos), people)

    def score(name: str) -> list[dict[str, float]]:
        with naming(name, people[name]):
            annotations = read_truth(people[name], truth_kind, void)
        image = None if pictures is None else read_image(pictures[name], bands=bands, page=page)
        rows = []
        for sources in settings:
            with naming(name, sources[name]):
                for labels in _levels(sources[name], annotations.shape, counts):
                    rows.append(superpixel_measures(labels, annotations, image))
        return rows

    images = dict(zip(people, map_all(score, people, threads, "scoring" * progress), strict=True))
    _check_alike(images)
    return SuperpixelEvaluation(images, {"images": len(images), "tolerance": TOLERANCE})


def _levels(source: Any, shape: tuple[int, ...], counts: Sequence[int]) -> Iterator[NDArray[Any]]:
    result = read_result(source, shape, "labels")
    if isinstance(result, Segmentations):
        yield from result.labels
    elif not isinstance(result, Edges):
        yield from result.cuts_into(counts)


def _check_alike(images: Mapping[str, list[dict[str, float]]]) -> None:
    forms = {(len(rows), *rows[0]): name for name, rows in images.items()}
    if len(forms) > 1:
        first, second, *_ = forms.values()
        raise ValueError(f"{first} and {second} differ in their number of levels or kind of truth")
