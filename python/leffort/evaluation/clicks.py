"""A simulated user, who selects objects with clicks or a box, for any method."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leffort._input.arrays import as_mask
from leffort._input.pixels import read_image
from leffort._support.extras import needs_extra
from leffort._support.parallel import map_all
from leffort.evaluation.folders import Collection, named_photos, named_truth, naming, photos_for
from leffort.evaluation.objects import SMALL
from leffort.evaluation.summary import Table
from leffort.evaluation.truth import Truth, Unread, read_truth

Point: TypeAlias = tuple[int, int]
Selector: TypeAlias = Callable[..., ArrayLike]
"""Takes lists of positive and negative (x, y) clicks and a keyword `box`, and returns a mask."""

MOST_CLICKS = 20
GOALS = {"noc85": 0.85, "noc90": 0.9}


def tight_box(mask: NDArray[np.bool_]) -> tuple[int, int, int, int]:
    """x0, y0, x1, y1; the last two exclusive."""
    rows, columns = np.flatnonzero(mask.any(1)), np.flatnonzero(mask.any(0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def simulate_clicks(
    select: Selector, wanted: ArrayLike, ignored: ArrayLike | None = None, *, box: bool = False
) -> Iterator[float]:
    """Yield the IoU after each click, until nothing is wrong or the caller stops.

    Each click goes to the deepest point of what is still missed or extra, never twice to one
    pixel. With `box`, the first answer is to the object's tight box alone.

    Examples
    --------
    >>> from itertools import islice
    >>> square = np.pad(np.ones((4, 4), bool), 2)
    >>> everything = lambda positive, negative, box: np.ones((8, 8), bool)
    >>> list(islice(simulate_clicks(everything, square), 2))
    [0.25, 0.25]
    """
    shape = np.shape(wanted)
    truth = as_mask("wanted", wanted, shape).view(bool)
    known = np.ones(shape, bool) if ignored is None else as_mask("ignored", ignored, shape) == 0
    if not (truth := truth & known).any():
        raise ValueError("the object has no pixel")
    frame = tight_box(truth) if box else None
    clicks: tuple[list[Point], ...] = ([], [])
    chosen, is_first = np.zeros(shape, bool), True
    while (box and is_first) or _click((truth & ~chosen, chosen & ~truth), clicks):
        answer = select(list(clicks[0]), list(clicks[1]), box=frame)
        chosen, is_first = as_mask("the selection", answer, shape).view(bool) & known, False
        yield float(np.count_nonzero(chosen & truth) / np.count_nonzero(chosen | truth))


def _click(errors: tuple[NDArray[np.bool_], ...], clicks: tuple[list[Point], ...]) -> bool:
    """Adds one, if there is a wrong pixel left to click."""
    with needs_extra("study", "simulating clicks"):
        from scipy.ndimage import distance_transform_edt

    deepest, click = 0.0, None
    for error, own in zip(errors, clicks, strict=True):
        if not error.any():
            continue
        left, top, right, bottom = tight_box(error)
        depth = distance_transform_edt(np.pad(error[top:bottom, left:right], 1))[1:-1, 1:-1]
        for x, y in own:
            if left <= x < right and top <= y < bottom:
                depth[y - top, x - left] = 0
        y, x = divmod(int(depth.argmax()), depth.shape[1])
        if depth[y, x] > deepest:
            deepest, click = depth[y, x], (own, (left + x, top + y))
    if click:
        click[0].append(click[1])
    return click is not None


@dataclass(frozen=True)
class SelectionEvaluation:
    per_object: Table = field(repr=False)
    """`name`, `id`, `area`, `first_click_iou`, `noc85`, `noc90` and `box_iou`, as far as asked."""

    @property
    def summary(self) -> dict[str, float]:
        """The means over the objects, and their number."""
        keys = [key for key in self.per_object if key not in ("name", "id", "area")]
        means = {key: float(self.per_object[key].mean()) for key in keys}
        return means | {"objects": len(self.per_object["name"])}


def evaluate_selection(
    method: Callable[[NDArray[np.uint8]], Selector],
    photos: Collection,
    truth: Collection,
    *,
    clicks: bool = True,
    boxes: bool = True,
    void: int | None = None,
    min_area: int = SMALL,
    threads: int | None = 1,
    progress: bool = False,
) -> SelectionEvaluation:
    """Score an interactive method by the clicks it needs, and by its answer to a tight box.

    `noc85` and `noc90` count the clicks to an IoU of 0.85 and 0.9, as 20 where that fails.

    Parameters
    ----------
    method : callable
        Takes a photo and returns its selector, as `lambda rgb: leffort.segment(rgb).select` does.
    photos, truth, void
        As in `evaluate_superpixels`. In label images, 0 is no object.
    clicks, boxes : bool
        Which of the two to try.
    min_area : int
        Objects of fewer pixels are left out.
    """
    people = named_truth(truth)
    files = photos_for(named_photos(photos), people)

    def rows_of(name: str) -> list[dict[str, Any]]:
        with naming(name, people[name]):
            annotations = read_truth(people[name], "labels", void)
        is_coco = isinstance(people[name], Unread)
        rows, select = [], None
        for key, mask, ignored in _objects(annotations, min_area, has_ground=not is_coco):
            select = select or method(read_image(files[name]))
            row = {"name": name, "id": str(key), "area": np.count_nonzero(mask)}
            if clicks:
                row |= _click_scores(simulate_clicks(select, mask, ignored))
            if boxes:
                row["box_iou"] = next(simulate_clicks(select, mask, ignored, box=True))
            rows.append(row)
        return rows

    rows = [row for one in map_all(rows_of, people, threads, "clicking" * progress) for row in one]
    if not rows:
        raise ValueError(f"the truth holds no object of {min_area} pixels or more")
    return SelectionEvaluation({key: np.array([row[key] for row in rows]) for key in rows[0]})


def _objects(truth: Truth, min_area: int, has_ground: bool) -> Iterator[tuple[Any, Any, Any]]:
    """Each one's id, mask and ignored pixels."""
    for layer in truth.objects:
        labels = layer.labels if layer.valid is None else layer.labels * layer.valid
        areas = np.bincount(labels.ravel(), minlength=len(layer.ids) + 1)
        for label, key in enumerate(layer.ids, 1):
            if areas[label] >= max(min_area, 1) and not (has_ground and key <= 0):
                yield key, labels == label, None if layer.valid is None else ~layer.valid


def _click_scores(overlaps: Iterator[float]) -> dict[str, float]:
    seen: list[float] = []
    for overlap in overlaps:
        seen.append(overlap)
        if len(seen) == MOST_CLICKS or overlap >= max(GOALS.values()):
            break
    needed = {
        key: next((count for count, one in enumerate(seen, 1) if one >= goal), MOST_CLICKS)
        for key, goal in GOALS.items()
    }
    return {"first_click_iou": seen[0], **needed}
