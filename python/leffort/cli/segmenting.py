"""The segment, view and model commands."""

from __future__ import annotations

from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import leffort
from leffort._input.pixels import read_picture
from leffort._models.detector import detector_for
from leffort._support.files import check_not_input, write_whole
from leffort.cli.printing import complain


def segment(options: Namespace) -> bool:
    failed = False
    if options.preset not in ("fast", "paper") and not options.scheduler:
        detector_for(options.preset, 1)  # A failed download or a bad file is then reported once.
    place: AbstractContextManager[Any] = nullcontext((None, None))
    if options.scheduler:
        from leffort.batch.cluster import dask_executor

        place = dask_executor(options.scheduler)
    with place as (executor, cluster_threads):
        for outcome in leffort.segment_files(
            options.photos,
            options.out,
            options.save,
            executor=executor,
            workers=cluster_threads if options.workers is None else options.workers,
            progress=True,
            overwrite=options.overwrite,
            preset=options.preset,
            working_megapixels=options.working_megapixels,
            level=options.level,
            n_regions=options.regions,
            min_area=options.min_area,
            superpixels=options.superpixels,
            compactness=options.compactness,
            simplify=options.simplify,
            coco_masks=options.coco_masks,
            bands=options.bands,
            page=options.page,
        ):
            if outcome.error:
                complain(outcome.error)
                failed = True
    return failed


def view(options: Namespace) -> None:
    check_not_input(options.out, [options.photo])
    image = read_picture(options.photo, bands=options.bands, page=options.page)
    tree = leffort.segment(image, options.preset, working_megapixels=options.working_megapixels)
    write_whole(options.out, leffort.explorer_page(tree, image, options.photo.name))


def model(options: Namespace) -> None:
    print(leffort.model_path(options.preset, backbone=options.backbone))
