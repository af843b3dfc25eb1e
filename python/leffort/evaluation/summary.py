"""Pools the images' scores into the benchmark's tables and figures."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leffort.evaluation.curves import (
    average_precision,
    best_point,
    f_measure,
    precision_at,
    recall_precision,
)
from leffort.evaluation.integrated import integrated_measure
from leffort.evaluation.objects import SMALL
from leffort.evaluation.scoring import REGION_COLUMNS, ImageScores

Table = dict[str, NDArray[Any]]  # Columns by name; pandas.DataFrame takes it as it is.


@dataclass(frozen=True)
class Evaluation:
    """A method's scores on a set of images. Region measures are absent for edge maps."""

    images: dict[str, ImageScores] = field(repr=False)
    protocol: dict[str, Any]

    @cached_property
    def per_level(self) -> Table:
        """One row a level, pooled over the images."""
        recall, precision = recall_precision(self._counts.sum(0))
        table = {"level": self._levels, "fb_r": recall, "fb_p": precision}
        table["fb"] = f_measure(recall, precision)
        if self._regions:
            table["cover"] = np.average(self._regions["cover"], 0, self._annotators)
            table |= {
                name: self._regions[name].mean(0) for name in ("pri", "voi", "fop_r", "fop_p")
            }
            table["fop"] = f_measure(table["fop_r"], table["fop_p"])
            table["integrated"] = integrated_measure(table)
        return table

    @cached_property
    def per_image(self) -> Table:
        """One row an image, with each measure at the level that suits that image best."""
        points = np.array([best_point(self._levels, counts) for counts in self._counts])
        table = {"name": np.array(list(self.images))}
        table |= dict(zip(("fb_level", "fb_r", "fb_p", "fb"), points.T, strict=True))
        if regions := self._regions:
            covering = regions["cover"].argmax(1)
            parts = f_measure(regions["fop_r"], regions["fop_p"]).argmax(1)
            table["cover_level"] = self._levels[covering]
            for names, chosen in (
                (("cover", "reverse_cover"), covering),
                (("fop_r", "fop_p"), parts),
            ):
                table |= {name: _pick(regions[name], chosen) for name in names}
            table["fop"] = f_measure(table["fop_r"], table["fop_p"])
            table |= {"pri": regions["pri"].max(1), "voi": regions["voi"].min(1)}
        return table

    @cached_property
    def per_object(self) -> Table:
        """One row for each true object, with its best region's IoU. Empty if there are none."""
        tables = [
            {"name": np.full(len(image.objects["id"]), name), **image.objects}
            for name, image in self.images.items()
            if image.objects and len(image.objects["id"])
        ]
        columns = tables[0] if tables else ()
        return {column: np.concatenate([one[column] for one in tables]) for column in columns}

    @cached_property
    def summary(self) -> dict[str, float]:
        """The headline figures. `x_level` is the level at which `x_ods` is reached."""
        figures = self._boundary_figures() | (self._region_figures() if self._regions else {})
        if objects := self.per_object:
            figures["best_region"] = objects["best_region"].mean()
            if (small := objects["area"] < SMALL).any():
                figures["best_region_small"] = objects["best_region"][small].mean()
        return {name: float(value) for name, value in figures.items() if not np.isnan(value)}

    def _boundary_figures(self) -> dict[str, Any]:
        level, recall, precision, f = best_point(self._levels, self._counts.sum(0))
        own_best = f_measure(*recall_precision(self._counts)).argmax(1)
        own_recall, own_precision = recall_precision(_pick(self._counts, own_best).sum(0))
        curve = self.per_level["fb_r"], self.per_level["fb_p"]
        return {
            "fb_ods": f,
            "fb_ods_r": recall,
            "fb_ods_p": precision,
            "fb_level": level,
            "fb_ois": f_measure(own_recall, own_precision),
            "fb_ois_r": own_recall,
            "fb_ois_p": own_precision,
            "ap": average_precision(*curve),
            "precision_at_half_recall": precision_at(0.5, *curve),
        }

    def _region_figures(self) -> dict[str, Any]:
        levels, images = self.per_level, self.per_image
        figures: dict[str, Any] = {}
        for name in ("fop", "cover", "pri", "voi", "integrated"):
            best = levels[name].argmin() if name == "voi" else levels[name].argmax()
            figures |= {f"{name}_ods": levels[name][best], f"{name}_level": self._levels[best]}
        best_covers = [image.best_cover for image in self.images.values()]
        return figures | {
            "fop_ois": f_measure(images["fop_r"].mean(), images["fop_p"].mean()),
            "fop_ap": average_precision(levels["fop_r"], levels["fop_p"]),
            "cover_ois": np.average(images["cover"], weights=self._annotators),
            "cover_best": np.average(best_covers, weights=self._annotators),
            "pri_ois": images["pri"].mean(),
            "voi_ois": images["voi"].mean(),
        }

    @property
    def _levels(self) -> NDArray[Any]:
        return next(iter(self.images.values())).levels

    @property
    def _annotators(self) -> list[int]:
        return [image.annotators for image in self.images.values()]

    @cached_property
    def _counts(self) -> NDArray[Any]:
        return np.array([image.counts for image in self.images.values()])

    @cached_property
    def _regions(self) -> Table:
        """(images, levels) for each region measure."""
        rows = [image.regions for image in self.images.values() if image.regions is not None]
        return dict(zip(REGION_COLUMNS, np.transpose(rows, (2, 0, 1)), strict=True)) if rows else {}


def _pick(values: NDArray[Any], levels: NDArray[Any]) -> NDArray[Any]:
    """Each image's values at its own level."""
    return np.asarray(values[np.arange(len(values)), levels])
