"""Simulated users, and the examples that their prompts make."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from leffort import _core
from training.selection.tracer import CELL_UNIT, INPUTS, SIDE

Example = dict[str, NDArray[Any]]
Box = tuple[int, int, int, int]
PIECES, LINKS = 128, 768
SMALLEST = 150  # Pixels.


def examples(
    rehearsal: _core.SelectionRehearsal,
    tree: _core.Hierarchy,
    truth: NDArray[np.bool_],
    rng: np.random.Generator,
) -> Iterator[Example]:
    """One user starts with a click and two with a box; they correct the answers until content."""
    wanted, area = truth.view(np.uint8), int(truth.sum())
    for box, turns in (None, 14), (_box(wanted, rng), 3), (_box(wanted, rng), 1):
        rehearsal.forget()
        marks: dict[bool, list[Any]] = {True: [], False: []}
        chosen = np.zeros_like(wanted)
        care, enough = rng.choice([1, 1, 1, 0.8, 0.4]), rng.choice([0.87, 0.9, 0.93, 0.98])
        for turn in range(turns):
            if turn or not box:
                _correct(chosen, wanted, marks, care, rng)
            positive, negative = (np.array(marks[kind], np.int32).reshape(-1, 2) for kind in marks)
            chosen, seen = rehearsal.select(tree, positive, negative, box, wanted)
            if rng.random() < 4 / (turn + 1):  # Late turns are much alike.
                yield from (padded(found, area) for found in seen)
            if np.count_nonzero(chosen & wanted) > enough * np.count_nonzero(chosen | wanted):
                break


def _box(wanted: NDArray[np.uint8], rng: np.random.Generator) -> Box:
    """Most are tight. The rest are loose, and may also clip the object a little."""
    x, y, width, height = cv2.boundingRect(wanted)
    slack = (
        rng.uniform(-0.05, rng.choice([0.06, 0.15, 0.3]), 4)
        * [-width, -height, width, height]
        * (rng.random() < 0.35)
    )
    left, top, right, bottom = (
        slack.astype(int) + np.array([x, y, x + width, y + height])
    ).tolist()
    return left, top, right, bottom


def _correct(
    chosen: NDArray[np.uint8],
    wanted: NDArray[np.uint8],
    marks: dict[bool, list[Any]],
    care: float,
    rng: np.random.Generator,
) -> None:
    """A click at least `care` times as deep in the error as can be; at times, a stroke."""
    x, y, width, height = cv2.boundingRect(chosen ^ wanted)
    if not width:
        return
    window = np.s_[y : y + height, x : x + width]
    step = 1 + (min(width, height) > 150)
    own, true = chosen[window][::step, ::step], wanted[window][::step, ::step]
    errors = {True: true > own, False: own > true}
    depths = {
        kind: cv2.distanceTransform(np.pad(error, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
        for kind, error in errors.items()
    }
    kind = max(depths, key=lambda kind: depths[kind].max())
    depth = depths[kind]
    if not depth.any():
        return
    places = np.flatnonzero(depth >= care * depth.max())
    ends = [divmod(int(place), depth.shape[1])[::-1] for place in rng.choice(places, 2)]
    points = np.array(ends[:1])
    if care < 0.5 and rng.random() < 0.3:
        stroke = cv2.line(np.zeros(depth.shape, np.uint8), ends[0], ends[1], 1, 2) * errors[kind]
        points = np.argwhere(stroke)[:, ::-1]
    marks[kind] += (points * step + [x, y]).tolist()


def padded(found: dict[str, Any], object_area: int) -> Example:
    """Pieces take the first half of each table of groups, and the regions above the second."""
    count = len(found["pieces"])

    def rows(values: NDArray[Any], length: int, dtype: Any) -> NDArray[Any]:
        table = np.zeros((length, *values.shape[1:]), dtype)
        table[: len(values)] = values[:length]
        return table

    def halves(values: NDArray[Any], dtype: Any) -> NDArray[Any]:
        return np.r_[rows(values[:count], PIECES, dtype), rows(values[count:], PIECES, dtype)]

    looks = np.c_[found["colors"].reshape(count, -1), found["embeddings"].reshape(count, -1)]
    return {
        "groups": halves(found["groups"], np.float16),
        "pieces": rows(found["pieces"], PIECES, np.float16),
        "spans": rows(found["spans"][count:], PIECES, np.uint8),
        "links": rows(found["links"], LINKS, np.float16),
        "looks": rows(looks - looks.mean(0), PIECES, np.float16),
        "areas": rows(np.c_[found["areas"][:count], found["overlaps"]], PIECES, np.float32),
        "cells": np.rint(CELL_UNIT * found["cells"].clip(-2.1, 2.1))
        .astype(np.int8)
        .reshape(SIDE, SIDE, INPUTS),
        "sides": found["points"][..., 0].copy(),
        "wanted": found["points"][..., 1].copy(),
        "window": np.array(found["window_area"] / object_area, np.float32),
    }
