"""Spreads photos over workers."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from leffort._hierarchy import Hierarchy
from leffort._input.photos import Photo, Photos
from leffort._input.pixels import ImageLike
from leffort._segment import segment
from leffort._support.arguments import thread_count
from leffort._support.failures import FAILURES, describe
from leffort._support.files import PathLike, prepare_folder, remove_parts
from leffort._support.parallel import spread
from leffort.batch.outputs import ENDINGS, Recipe
from leffort.batch.stamps import Stamp


@dataclass(frozen=True)
class Outcome:
    photo: Path
    outputs: tuple[Path, ...] = ()
    error: str | None = None
    """Names the photo and the cause, if it failed."""
    reused: bool = False
    """Its outputs were up to date already."""


def segment_many(
    images: Iterable[ImageLike] | PathLike,
    preset: str = "fast",
    *,
    executor: Executor | None = None,
    workers: int | None = None,
    **options: Any,
) -> Iterator[Hierarchy]:
    """Yield the hierarchy of each image, or of each photo under a folder, lazily and in order.

    Without an executor, `workers` threads do the work; with one, `workers` says how many it has.
    Other options are those of `segment`. A bad image raises when its turn comes, and iterating on
    gives the rest.
    """
    if isinstance(images, str | os.PathLike):
        images = (photo.path for photo in Photos(images))
    work = partial(_hierarchy_or_failure, preset=preset, **{"threads": 1, **options})
    return map(_raising, spread(work, images, executor, thread_count(workers, "workers")))


def _hierarchy_or_failure(image: ImageLike, **options: Any) -> Hierarchy | Exception:
    try:
        return segment(image, **options)
    except FAILURES as error:
        return error


def _raising(result: Hierarchy | Exception) -> Hierarchy:
    if isinstance(result, Exception):
        raise result
    return result


def segment_files(
    photos: PathLike | Iterable[PathLike],
    out: PathLike,
    save: Sequence[str] = ("labels", "overlay"),
    *,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: bool = False,
    **recipe: Any,
) -> Iterator[Outcome]:
    """Do what `leffort segment` does, and yield an `Outcome` for each photo, lazily and in order.

    `executor` and `workers` are as in `segment_many`. The rest are the fields of `Recipe`.
    """
    from tqdm import tqdm

    kinds, how = save.split(",") if isinstance(save, str) else list(save), Recipe(**recipe)
    how.check(kinds)
    found, cores = Photos(photos, out), thread_count(workers, "workers")
    prepare_folder(Path(out))
    remove_parts(Path(out), before=time.time())
    total = found.count()
    threads = 1 if executor else max(1, cores // total)

    def guarded(photo: Photo) -> Photo:
        for output in _outputs(Path(out), photo, kinds).values():
            if not photo.problem and found.holds(output):
                photo = replace(
                    photo,
                    problem=f"{photo.path}: {output} is among the inputs; choose another folder",
                )
        return replace(photo, path=photo.path.absolute()) if executor else photo

    work = partial(
        _segment_file, Path(out).absolute() if executor else Path(out), kinds, how, threads
    )
    outcomes = spread(work, map(guarded, found), executor, cores if executor else min(cores, total))
    return iter(
        tqdm(outcomes, total=total, unit="photo", disable=None if progress and total > 1 else True)
    )


def _outputs(out: Path, photo: Photo, kinds: Sequence[str]) -> dict[str, Path]:
    return {kind: out / f"{photo.stem}{ENDINGS[kind]}" for kind in kinds}


def _segment_file(
    out: Path, kinds: Sequence[str], recipe: Recipe, threads: int, photo: Photo
) -> Outcome:
    if photo.problem:
        return Outcome(photo.path, error=photo.problem)
    outputs = _outputs(out, photo, kinds)
    try:
        stamp = Stamp(out, photo.stem, photo.path, recipe)
        due = [kind for kind in kinds if not stamp.is_current(outputs[kind])]
        for kind in due:
            if stamp.is_of_another_photo(outputs[kind]):
                outputs[kind].unlink()
        if due:
            contents = recipe.render(photo.path, due, threads)
            stamp.write({outputs[kind]: content for kind, content in contents.items()})
    except FAILURES as error:
        return Outcome(photo.path, error=describe(error, photo.path))
    return Outcome(photo.path, tuple(outputs.values()), reused=not due)
