"""The evaluator on results and truth as people save them."""

import json

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageDraw
from pycocotools import mask as coco_mask
from scipy import ndimage

import leffort
from leffort import _core
from leffort.evaluation import evaluate, human_scores

QUARTERS = np.kron([[1, 2], [3, 4]], np.ones((50, 50), int))
CROSS = np.logical_or.outer(*[np.arange(100) == 49] * 2)


def saved(path, values):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(imagecodecs.png_encode(np.ascontiguousarray(values)))
    return path


def fb(results, truth, **options):
    return evaluate([results], [truth], **options).summary["fb_ods"]


@pytest.mark.parametrize(
    "edges",
    [
        *(CROSS.astype(dtype) * dtype(top) for dtype in (np.uint8, np.uint16) for top in (1, 255)),
        CROSS * np.uint16(65535),
        np.dstack([CROSS * np.uint8(255)] * 3),
        np.dstack([np.zeros((100, 100, 3), np.uint8), CROSS * np.uint8(255)]),
    ],
)
def test_an_edge_map_scores_alike_however_it_is_stored(tmp_path, edges):
    scored = evaluate([saved(tmp_path / "x.png", edges)], [QUARTERS], kind="edges")
    assert scored.per_level["fb"].min() > 0.98


@pytest.mark.parametrize("white", [np.uint8(1), np.uint8(255), 1.0])
def test_dark_lines_are_refused_until_the_polarity_is_given(white):
    with pytest.raises(ValueError, match="--polarity dark"):
        fb(~CROSS * white, QUARTERS, kind="edges")
    assert fb(~CROSS * white, QUARTERS, kind="edges", polarity="dark") > 0.98
    assert fb(~CROSS * white, QUARTERS, kind="edges", polarity="bright") < 0.5


def test_whole_numbers_that_may_be_lines_are_not_taken_for_labels():
    with pytest.raises(ValueError, match="edges or labels"):
        fb(CROSS.astype(int), QUARTERS)


def test_a_cut_that_holds_one_thin_thing_is_labels():
    cut = CROSS.astype(np.int32) + 1
    assert fb(cut, QUARTERS) == fb(cut, QUARTERS, kind="labels")
    assert fb([cut], cut) == 1
    with pytest.raises(ValueError, match="drawn edges"):
        fb([cut], np.where(CROSS, 30, 230))


@pytest.mark.parametrize("channel", range(4))
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_labels_count_in_any_channel_and_bit(tmp_path, channel, dtype):
    colors = np.full((100, 100, 4), 200, dtype)
    colors[..., channel] = QUARTERS
    path = saved(tmp_path / "x.png", colors)
    assert evaluate([path], [QUARTERS], kind="labels").summary["cover_ods"] == 1
    assert evaluate([QUARTERS], [path]).summary["cover_ods"] == 1


def test_palette_entries_of_one_colour_are_distinct_labels(tmp_path):
    image = Image.fromarray(QUARTERS.astype(np.uint8))
    image.putpalette([9] * 768)
    image.save(tmp_path / "x.png")
    assert evaluate([QUARTERS], [tmp_path / "x.png"]).summary["cover_ods"] == 1


@pytest.mark.parametrize("ending", [".tif", ".npy", ".csv"])
def test_labels_in_other_files(tmp_path, ending):
    path, labels = tmp_path / f"0{ending}", QUARTERS.astype(np.int32) * 100_000
    writers = {".tif": tifffile.imwrite, ".npy": np.save}
    writers.get(ending, lambda *both: np.savetxt(*both, "%d", ","))(path, labels)
    assert evaluate(tmp_path, tmp_path, kind="labels").summary["cover_ods"] == 1
    assert evaluate(tmp_path, [QUARTERS], kind="labels").summary["cover_ods"] == 1


@pytest.mark.parametrize("width", [1, 3, 7])
@pytest.mark.parametrize(
    ("paper", "ink"), [("black", "white"), ("white", "black"), ("white", "red")]
)
@pytest.mark.parametrize("smooth", [1, 3])
def test_drawn_truth_is_refused_until_named_and_then_thinned(tmp_path, width, paper, ink, smooth):
    image = Image.new("RGB", (400 * smooth, 300 * smooth), paper)
    box = [smooth * side for side in (100, 50, 300, 250)]
    ImageDraw.Draw(image).ellipse(box, outline=ink, width=width * smooth)
    image.resize((400, 300)).save(path := tmp_path / "ring.png")
    disc = (np.hypot(*np.ogrid[-150:150, -200:200]) < 100 - width / 2).astype(int)
    with pytest.raises(ValueError, match=r"ring.png.*--truth-kind edges"):
        fb(disc, path)
    scores = evaluate([disc], [path], truth_kind="edges").summary
    assert scores["fb_ods"] > 0.9
    assert "cover_ods" not in scores
    assert "cover_ods" in evaluate([disc], [path], truth_kind="labels").summary


def test_two_valued_masks_of_solid_things_are_regions():
    y, x = np.indices((200, 300))
    for mask in (np.hypot(y - 90, x - 99) < 60, np.hypot(y % 20 - 9, x % 20 - 9) < 4):
        assert fb(mask.astype(int), mask) == 1


def test_people_who_drew_edges_are_compared_by_boundaries():
    assert human_scores([[CROSS, np.roll(CROSS, 1, 0)]], truth_kind="edges")["fb"] > 0.95


def test_void_pixels_count_for_nothing():
    truth, result = QUARTERS.copy(), QUARTERS.copy()
    truth[ndimage.binary_dilation(CROSS, iterations=2)] = truth[10:30, 10:30] = 255
    result[15:25, 15:25] = 9
    scores = evaluate([result], [truth], void=255).summary
    figures = [scores[name] for name in ("cover_ods", "pri_ods", "voi_ods", "best_region")]
    assert figures == pytest.approx([1, 1, 0, 1])
    assert scores["fb_ods"] > 0.97
    assert evaluate([result], [truth]).summary["cover_ods"] < 0.9


@pytest.mark.parametrize("seed", range(5))
def test_a_contour_map_is_cut_into_8_connected_pieces(seed):
    cells = np.random.default_rng(seed).random((41, 61)) < 0.25
    cells[1::2, 1::2] = True
    found = _core.cut_contour_map(cells.view(np.uint8))
    wanted = ndimage.label(cells, np.ones((3, 3)))[0][1::2, 1::2]
    assert (
        len(set(zip(found.flat, wanted.flat, strict=True))) == found.max() == len(set(wanted.flat))
    )


def test_panoptic_truth_has_pieces_for_covering_and_whole_objects(tmp_path, command):
    ids = np.full((40, 90), 70_000)
    ids[:, :10] = ids[:, 80:] = 5
    ids[:, 20:30], ids[:, 40:50] = 0, 6
    saved(
        tmp_path / "truth" / "7.png", np.dstack([ids >> 8 * i for i in range(3)]).astype(np.uint8)
    )
    segments = [(5, 1, 0), (6, 1, 1), (70_000, 2, 0)]
    data = {
        "images": [{"id": 1, "file_name": "a.jpg"}],
        "categories": [{"id": 1, "isthing": 1}, {"id": 2, "isthing": 0}],
        "annotations": [
            {
                "image_id": 1,
                "file_name": "7.png",
                "segments_info": [
                    dict(zip(("id", "category_id", "iscrowd"), one, strict=True))
                    for one in segments
                ],
            }
        ],
    }
    (tmp_path / "truth.json").write_text(json.dumps(data))
    stripes = np.digitize(np.arange(90), [10, 24, 40, 50, 80]).astype(np.uint8)
    saved(tmp_path / "ours" / "a.labels.png", np.tile(stripes, (40, 1)))
    places = tmp_path / "ours", tmp_path / "truth.json"
    scores = json.loads(command("evaluate", *places, "--json", "-o", tmp_path / "tables")[1])
    assert (scores["cover_ods"], scores["best_region"]) == (1, 0.5)
    assert (tmp_path / "tables" / "per_object.csv").read_text().split()[1:] == ["a,5,800,0.5"]


def test_instances_may_be_polygons_or_runs_and_may_overlap(photo, tree, tmp_path, command):
    labels, shape = tree.cut(n_regions=6), photo.shape[:2]
    ring = [[20.2, 10.5, 150, 30, 90.7, 120]]
    masks = [
        labels == 2,
        labels <= 3,
        coco_mask.decode(coco_mask.frPyObjects(ring, *shape))[..., 0],
    ]
    packed = coco_mask.encode(np.asfortranarray(masks[0], np.uint8))
    changes = np.flatnonzero(np.diff(masks[1].ravel("F"), prepend=False, append=~masks[1][-1, -1]))
    outlines = [
        {"size": shape, "counts": packed["counts"].decode()},
        {"size": shape, "counts": np.diff(changes, prepend=0).tolist()},
        ring,
    ]
    data = {
        "images": [{"id": 0, "file_name": "x/a.png", "height": shape[0], "width": shape[1]}],
        "annotations": [
            {"id": i, "image_id": 0, "segmentation": one} for i, one in enumerate(outlines)
        ],
    }
    (truth := tmp_path / "truth.json").write_text(json.dumps(data))
    found = evaluate({"a": labels}, truth).per_object
    wanted = [
        max(
            ((labels == k) & (mask > 0)).sum() / ((labels == k) | (mask > 0)).sum()
            for k in range(1, 7)
        )
        for mask in masks
    ]
    assert found["best_region"][np.argsort(found["id"])] == pytest.approx(wanted)
    saved(tmp_path / "photos" / "a.png", photo)
    scores = json.loads(command("benchmark", tmp_path / "photos", "--truth", truth, "--json")[1])
    assert (
        scores["best_region"]
        == evaluate({"a": leffort.segment(photo)}, truth).summary["best_region"]
    )
    assert scores["best_region"] >= np.mean(wanted)
