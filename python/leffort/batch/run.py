"""Spreads photos over workers."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise, tee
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
from leffort._support.stamps import Stamp, kept_message
from leffort.batch.outputs import Recipe, output_path, photo_checksum


@dataclass(frozen=True)
class Outcome:
    photo: Path
    outputs: tuple[Path, ...] = ()
    error: str | None = None
    """Names the photo and the cause, if it failed or some of its outputs were left alone."""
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
    items: Iterable[ImageLike | Photo] = (
        Photos(images) if isinstance(images, str | os.PathLike) else images
    )
    if isinstance(items, Photos):
        items.survey()
    work = partial(_hierarchy_or_failure, preset=preset, **{"threads": 1, **options})
    return map(_raising, spread(work, items, executor, thread_count(workers, "workers")))


def _hierarchy_or_failure(image: ImageLike | Photo, **options: Any) -> Hierarchy | Exception:
    try:
        return segment(image.readable_path() if isinstance(image, Photo) else image, **options)
    except Exception as error:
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
    overwrite: bool = False,
    **recipe: Any,
) -> Iterator[Outcome]:
    """Do what `leffort segment` does, and yield an `Outcome` for each photo, lazily and in order.

    `executor` and `workers` are as in `segment_many`. A file that leffort did not write, or that
    was edited since, is replaced only with `overwrite`. The rest are the fields of `Recipe`.
    """
    kinds, how = save.split(",") if isinstance(save, str) else list(save), Recipe(**recipe)
    how.check(kinds)
    found, cores = Photos(photos, out), thread_count(workers, "workers")
    prepare_folder(Path(out))
    remove_parts(Path(out), before=time.time())
    total = found.survey()
    threads = 1 if executor else max(1, cores // total)

    def guarded(photo: Photo) -> Photo:
        try:
            for output in _outputs(Path(out), photo, kinds).values():
                found.check_output(photo, output)
        except ValueError as error:
            photo = replace(photo, problem=photo.problem or str(error))
        return replace(photo, path=photo.path.absolute()) if executor else photo

    folder = Path(out).absolute() if executor else Path(out)
    work = partial(_segment_file, folder, kinds, how, threads, overwrite)
    sent, listed = tee(map(guarded, found))
    outcomes = spread(work, sent, executor, cores if executor else min(cores, total))
    paired = zip(listed, outcomes, strict=True)
    outcomes = (
        _with_dataset(paired, folder, overwrite) if "coco" in kinds else (o for _, o in paired)
    )
    if not progress or total == 1:
        return outcomes
    from tqdm import tqdm

    return iter(tqdm(outcomes, total=total, unit="photo", disable=None))


def _outputs(out: Path, photo: Photo, kinds: Sequence[str]) -> dict[str, Path]:
    return {kind: output_path(out, photo.stem, kind) for kind in kinds}


def _with_dataset(
    results: Iterable[tuple[Photo, Outcome]], out: Path, overwrite: bool
) -> Iterator[Outcome]:
    """The data set is written before the last outcome is given, which tells of any failure."""
    from leffort.batch.dataset import NAME, new_dataset

    with new_dataset(out) as dataset:
        for result, following in pairwise(chain(results, [None])):
            assert result is not None
            photo, outcome = result
            part = output_path(out, photo.stem, "coco")
            if part in outcome.outputs:
                dataset.add(photo.name, part)
                outputs = tuple(out / NAME if one == part else one for one in outcome.outputs)
                outcome = replace(outcome, outputs=outputs)
            try:
                if following is None:
                    dataset.finish(overwrite)
            except FAILURES as error:
                outcome = replace(outcome, error=_joined(outcome.error, describe(error)))
            yield outcome


def _joined(*problems: str | None) -> str | None:
    return "; ".join(filter(None, problems)) or None


def _segment_file(
    out: Path, kinds: Sequence[str], recipe: Recipe, threads: int, overwrite: bool, photo: Photo
) -> Outcome:
    outputs = _outputs(out, photo, kinds)
    try:
        source = photo_checksum(photo.readable_path())
        stamp = Stamp(out, photo.stem, source, recipe.checksum(), overwrite)
        due = [kind for kind in kinds if not stamp.is_current(outputs[kind])]
        for kind in due:
            stamp.remove_if_stale(outputs[kind])
        contents, refusal = recipe.render(photo.path, due, threads) if due else ({}, None)
        kept = stamp.write({outputs[kind]: content for kind, content in contents.items()})
    except Exception as error:  # Whatever one file does to a decoder, the job goes on.
        return Outcome(photo.path, error=describe(error, photo.path))
    missing = [*kept, *(outputs[kind] for kind in due if kind not in contents)]
    problem = _joined(
        f"{photo.path}: {kept_message(kept)}" if kept else None,
        describe(refusal, photo.path) if refusal else None,
    )
    written = tuple(output for output in outputs.values() if output not in missing)
    return Outcome(photo.path, written, problem, reused=not due)
