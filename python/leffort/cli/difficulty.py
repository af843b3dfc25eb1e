"""The difficulty, fit-difficulty and study-difficulty commands."""

from __future__ import annotations

import json
from argparse import Namespace
from typing import Any

import numpy as np
from tqdm import tqdm

from leffort._input.photos import Photo, Photos
from leffort._input.pixels import read_picture
from leffort._output.tables import csv_text
from leffort._support.arguments import thread_count
from leffort._support.extras import MissingExtraError
from leffort._support.failures import describe
from leffort._support.files import check_not_input, prepare_folder, write_whole
from leffort._support.parallel import spread
from leffort._support.png import png_bytes
from leffort._support.stamps import Stamp, kept_message, write_reports
from leffort.cli.printing import complain, printable
from leffort.difficulty import difficulty_map, estimate_difficulty, fit_model, load_model

_COLUMNS = ("file", "expected_f", "difficulty", "label")


def difficulty(options: Namespace) -> bool:
    model, photos = load_model(options.model), Photos(options.photos, options.maps)
    if options.csv:
        check_not_input(options.csv, [options.model, *(photo.path for photo in photos)])
        prepare_folder(options.csv.parent)
    if options.maps:
        prepare_folder(options.maps)

    def row(photo: Photo) -> tuple[dict[str, Any] | None, str | None]:
        """And what went wrong. A map that cannot be written does not cost the photo its row."""
        found = None
        try:
            image = read_picture(photo.readable_path(), bands=options.bands, page=options.page)
            estimate = estimate_difficulty(image, model, threads=1)
            found = {"file": str(photo.path)} | {
                key: getattr(estimate, key) for key in _COLUMNS[1:]
            }
            if options.maps:
                target = options.maps / f"{photo.stem}.difficulty.png"
                photos.check_output(photo, target)
                grays = np.rint(255 * difficulty_map(image, threads=1)).astype(np.uint8)
                stamp = Stamp(options.maps, photo.stem, overwrite=options.overwrite)
                if kept := stamp.write({target: png_bytes(grays)}):
                    raise FileExistsError(kept_message(kept))
        except MissingExtraError:
            raise
        except Exception as error:  # Whatever one file does to a decoder, the job goes on.
            return found, describe(error, photo.path)
        return found, None

    rows, failed, total = [], False, photos.survey()
    outcomes = spread(row, photos, None, thread_count(options.workers, "workers"))
    for found, problem in tqdm(outcomes, total=total, unit="photo", leave=False, disable=None):
        if problem:
            complain(problem)
            failed = True
        if found:
            rows.append(found)
    rows.sort(key=lambda row: row["expected_f"])
    if options.csv and rows:
        write_whole(
            options.csv,
            "\ufeff" + csv_text({name: [row[name] for row in rows] for name in _COLUMNS}),
        )
    if options.json:
        print(json.dumps(rows, indent=2))
    elif rows:
        print("expected F  difficulty  label  file")
        for file, expected, hardness, label in (row.values() for row in rows):
            print(f"{expected:10.3f}  {hardness:10.3f}  {label:5}  {printable(file)}")
    return failed


def fit_difficulty(options: Namespace) -> None:
    check_not_input(
        options.out, [options.scores, *(photo.path for photo in Photos(options.photos))]
    )
    prepare_folder(options.out.parent)
    model = fit_model(
        options.photos,
        options.scores,
        column=options.column,
        features=options.features,
        bands=options.bands,
        page=options.page,
        threads=options.workers,
        progress=True,
    )
    model.save(options.out)


def study_difficulty(options: Namespace) -> None:
    from leffort.difficulty.report import report_study

    prepare_folder(options.out)
    main_rows, files = report_study(options.bsds, options.scores, options.column, options.repeats)
    print(main_rows)
    write_reports(options.out, files, options.overwrite)
