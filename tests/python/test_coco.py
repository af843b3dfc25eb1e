import json
from pathlib import Path

import numpy as np
import pytest

import leffort
from folders import contents, labels_in, save
from ragged import ragged_classes, ragged_labels

codes = pytest.importorskip("pycocotools.mask")
COCO = pytest.importorskip("pycocotools.coco").COCO
pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")
DATASET = Path("out/annotations.coco.json")


def indexed(content):
    data = COCO()
    data.dataset = content
    data.createIndex()
    assert (len(data.imgs), len(data.anns)) == (len(content["images"]), len(content["annotations"]))
    return data


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("masks", ["polygons", "rle"])
def test_masks_decode_to_their_regions_with_their_holes(tree, seed, masks):
    labels = (ragged_labels, ragged_classes)[seed % 3 > 0](seed) if seed else tree.cut()
    data = indexed(leffort.to_coco(labels, masks=masks, background=0))
    assert [one["label"] for one in data.anns.values()] == sorted(set(labels.flat) - {0})
    for one in data.anns.values():
        region = labels == one["label"]
        code = codes.encode(np.asfortranarray(region, np.uint8))
        assert np.array_equal(data.annToMask(one), region)
        assert (one["area"], one["bbox"]) == (codes.area(code), codes.toBbox(code).tolist())
        assert masks == "polygons" or one["segmentation"]["counts"] == code["counts"].decode()


def test_simplified_polygons_keep_their_holes():
    y, x = np.indices((300, 400))
    labels = 1 + (np.hypot(y % 100 - 50, x % 100 - 50) < 30)
    data = indexed(leffort.to_coco(labels, simplify=1))
    found, wanted = data.annToMask(data.dataset["annotations"][0]) > 0, labels == 1
    assert (found & wanted).sum() / (found | wanted).sum() > 0.98


@pytest.mark.parametrize("names", [[{"file_name": "a"}, {"file_name": "b"}], [{}, {"image_id": 2}]])
def test_the_results_of_two_images_can_be_joined(tree, names):
    first, second = (leffort.to_coco(tree.cut(n_regions=4), **name) for name in names)
    joined = indexed(first | {key: first[key] + second[key] for key in ("images", "annotations")})
    assert [len(ones) for ones in joined.imgToAnns.values()] == [4, 4]


@pytest.mark.parametrize("masks", ["polygons", "rle"])
def test_a_folder_is_one_data_set_through_every_change(
    photo, command, tmp_path, monkeypatch, masks
):
    def run(*names):
        status = command(
            "segment", "in", "-o", "out", "--save", "coco,labels", "--coco-masks", masks
        )
        data = indexed(json.loads(DATASET.read_text()))
        assert [image["file_name"] for image in data.imgs.values()] == list(names)
        for image in data.imgs.values():
            regions = data.imgToAnns[image["id"]]
            labels = sum(data.annToMask(one).astype(int) * one["label"] for one in regions)
            assert np.array_equal(labels, labels_in(f"out/{image['file_name'][:-4]}.labels.png"))
        return status[0]

    monkeypatch.chdir(tmp_path)
    names = "annotations.png", "a/x.png", "b/é x.jpg"
    for index, name in enumerate(names):
        save(photo[20 * index :], Path("in", name))
    stopped = leffort.segment_files("in", "out", ["coco"], workers=1, coco_masks=masks)
    assert next(stopped).outputs == (DATASET,)
    del stopped
    assert not contents(Path("out"))
    assert run(*names) == run(*names) == 0
    save(photo[::-1, 50:], Path("in/a/x.png"))
    assert run(*names) == 0
    Path("in/a/x.png").write_text("no longer a photo")
    Path("in/annotations.png").unlink()
    assert run(names[2]) == 1


def test_an_edited_data_set_is_kept(photo, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "segment", save(photo, Path("x.png")), "-o", "out", "--save", "coco"
    command(*line)
    DATASET.write_text("corrected")
    status, _, errors = command(*line)
    assert (status, str(DATASET) in errors, DATASET.read_text()) == (1, True, "corrected")
    assert command(*line, "--overwrite")[0] == 0
    assert json.loads(DATASET.read_text())["images"][0]["file_name"] == "x.png"
