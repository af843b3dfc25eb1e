"""The difficulty, fit-difficulty and study-difficulty commands."""

from __future__ import annotations

import json
from argparse import Namespace
from typing import Any

import numpy as np
from tqdm import tqdm

from leffort._input.photos import Photo, Photos
from leffort._input.pixels import rgb_samples
from leffort._output.pictures import png_bytes
from leffort._output.tables import csv_text
from leffort._support.arguments import thread_count
from leffort._support.failures import FAILURES, describe
from leffort._support.files import check_not_input, prepare_folder, write_whole
from leffort._support.parallel import spread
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

    def row(photo: Photo) -> dict[str, Any] | str:
        try:
            image = rgb_samples(photo.path)
            if options.maps:
                target = options.maps / f"{photo.stem}.difficulty.png"
                if photo.problem or photos.holds(target):
                    raise ValueError(
                        photo.problem or f"{target} is among the inputs; choose another folder"
                    )
                write_whole(
                    target,
                    png_bytes(np.rint(255 * difficulty_map(image, threads=1)).astype(np.uint8)),
                )
            estimate = estimate_difficulty(image, model, threads=1)
        except FAILURES as error:
            return describe(error, photo.path)
        return {"file": str(photo.path)} | {name: getattr(estimate, name) for name in _COLUMNS[1:]}

    rows, total = [], photos.count()
    outcomes = spread(row, photos, None, thread_count(options.workers, "workers"))
    for outcome in tqdm(outcomes, total=total, unit="photo", leave=False, disable=None):
        if isinstance(outcome, str):
            complain(outcome)
        else:
            rows.append(outcome)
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
    return len(rows) < total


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
        threads=options.workers,
        progress=True,
    )
    model.save(options.out)


def study_difficulty(options: Namespace) -> None:
    from leffort.difficulty.report import report_study

    print(report_study(options.bsds, options.scores, options.column, options.out, options.repeats))
