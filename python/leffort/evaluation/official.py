"""Writes the Berkeley benchmark's text files, which existing plotting scripts read."""

from __future__ import annotations

import numpy as np

from leffort._output.tables import csv_text
from leffort._support.files import PathLike
from leffort._support.stamps import write_reports
from leffort.evaluation.summary import Evaluation
from leffort.evaluation.superpixel_run import SuperpixelEvaluation

_SUMMARY_FILES = {
    "eval_bdry": "fb_level fb_ods_r fb_ods_p fb_ods fb_ois_r fb_ois_p fb_ois ap",
    "eval_cover": "cover_level cover_ods cover_ois cover_best",
    "eval_RI_VOI": "pri_level pri_ods pri_ois voi_level voi_ods voi_ois",
}
_LEVEL_FILES = {
    "eval_bdry_thr": "level fb_r fb_p fb",
    "eval_cover_th": "level cover",
    "eval_RI_VOI_thr": "level pri voi",
}
_IMAGE_FILES = {
    "eval_bdry_img": "row fb_level fb_r fb_p fb",
    "eval_cover_img": "row cover_level cover reverse_cover",
}


def write_tables(
    evaluation: Evaluation | SuperpixelEvaluation, folder: PathLike, *, overwrite: bool = False
) -> None:
    """Write the official `eval_*.txt` files that apply, and a CSV file of each `per_` table.

    A file that leffort did not write, or that was edited since, is replaced only with `overwrite`.
    """
    texts = {
        "per_image.csv": csv_text(evaluation.per_image),
        "per_level.csv": csv_text(evaluation.per_level),
    }
    if isinstance(evaluation, Evaluation):
        texts |= _official_texts(evaluation)
        if evaluation.per_object:
            texts["per_object.csv"] = csv_text(evaluation.per_object)
    write_reports(folder, texts, overwrite)


def _official_texts(evaluation: Evaluation) -> dict[str, str]:
    texts = {}
    numbered = evaluation.per_image | {"row": np.arange(1, len(evaluation.images) + 1)}
    summary = {name: np.array([value]) for name, value in evaluation.summary.items()}
    for table, files in (
        (summary, _SUMMARY_FILES),
        (evaluation.per_level, _LEVEL_FILES),
        (numbered, _IMAGE_FILES),
    ):
        for name, columns in files.items():
            if set(columns.split()) <= table.keys():
                rows = np.column_stack([table[column] for column in columns.split()])
                lines = (" ".join(f"{x:10g}" for x in row) + "\n" for row in rows)
                texts[f"{name}.txt"] = "".join(lines)
    return texts
