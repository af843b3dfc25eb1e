"""Annotation tools read a folder's results. Their libraries are heavy: --group importers."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import leffort
from folders import labels_in, save

NAMES = ["a/x.png", "b/x.png"]


@pytest.fixture(autouse=True)
def photos(photo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, image in zip(NAMES, (photo, photo[::-1, 30:]), strict=True):
        save(image, Path("images", name))


def run(**options):
    outcomes = leffort.segment_files("images", "annotations", "coco,labels", n_regions=6, **options)
    return [labels_in(outcome.outputs[1]) for outcome in outcomes]


def test_label_studio_imports_every_region():
    coco = pytest.importorskip("label_studio_sdk.converter.imports.coco")
    cuts = run()
    coco.convert_coco_to_ls("annotations/annotations.coco.json", "tasks.json")
    tasks = json.loads(Path("tasks.json").read_text())
    for task, name, labels in zip(tasks, NAMES, cuts, strict=True):
        assert task["data"]["image"].endswith(name)
        shapes = [one["value"].get("points") for one in task["annotations"][0]["result"]]
        for label, percents in zip(range(1, 7), filter(None, shapes), strict=True):
            x, y = (np.array(percents) * labels.shape[::-1] / 100).T
            area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
            assert area == pytest.approx((labels == label).sum())


@pytest.mark.parametrize("masks", ["polygons", "rle"])
def test_datumaro_finds_every_photo_and_region(masks):
    datumaro = pytest.importorskip("datumaro")
    streamed = datumaro.components.dataset.StreamDataset
    cuts = run(coco_masks=masks)
    shutil.copy("annotations/annotations.coco.json", "annotations/instances_default.json")
    for dataset in (
        datumaro.Dataset.import_from(".", "coco"),
        streamed.import_from(".", "coco"),
    ):
        items = sorted(dataset.transform("polygons_to_masks"), key=lambda item: item.id)
        for item, name, labels in zip(items, NAMES, cuts, strict=True):
            assert (item.id, item.media.data.shape[:2]) == (name[:-4], labels.shape)
            found = [one.image for one in item.annotations if one.type.name == "mask"]
            found.sort(key=np.argmax)
            assert np.array_equal(found, [labels == label for label in range(1, 7)])
