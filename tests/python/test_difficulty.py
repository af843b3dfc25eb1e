import csv
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.stats import spearmanr
from skimage.feature import local_binary_pattern
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline

import leffort
from leffort import _core
from leffort.difficulty import DifficultyFeatures, Model, fit_model, load_model
from leffort.difficulty.scores import scored_photos

MODELS = ["default", "paper"]


def test_patterns_and_log_gradients_follow_their_definitions(photo):
    gray = np.ascontiguousarray(photo[..., 1])
    codes = local_binary_pattern(gray, 16, 2, "uniform")[2:-2, 2:-2].astype(int)
    # scikit-image's rounding breaks ties at random on flat patches.
    assert np.abs(np.bincount(codes.ravel()) - _core.pattern_counts(gray)).sum() < 0.02 * codes.size
    logs = np.log(np.maximum(gray, 1.0))
    gradient = logs[:-1, 1:] + logs[1:, :-1] - 2 * logs[:-1, :-1]
    counts, mean, variance = _core.log_gradient(gray)
    assert counts == np.histogram(gradient, np.arange(-80.5, 81) / 10)[0].tolist()
    assert (mean, variance) == pytest.approx((gradient.mean(), gradient.var()))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (300, 400), (7, 5000), (200_000, 1)])
def test_flat_and_tiny_images_give_finite_values(model, shape):
    for image in (np.zeros(shape, np.uint8), np.random.default_rng(0).random(shape)):
        estimate = leffort.estimate_difficulty(image, model)
        assert 0.05 <= round(estimate.expected_f, 9) <= 0.99
        assert estimate.difficulty == 1 / estimate.expected_f
        local = leffort.difficulty_map(image)
        assert local.shape == shape
        assert ((local >= 0) & (local <= 1)).all()


@pytest.mark.parametrize("model", MODELS)
def test_size_hardly_changes_the_estimate(large_photo, model):
    enlarged = cv2.resize(large_photo, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    assert leffort.estimate_difficulty(enlarged, model).expected_f == pytest.approx(
        leffort.estimate_difficulty(large_photo, model).expected_f, abs=0.03
    )


def test_a_clear_shape_is_easy_and_clutter_is_not():
    shape = cv2.circle(np.full((320, 480, 3), 220, np.uint8), (240, 160), 90, (200, 30, 30), -1)
    clutter = cv2.resize(
        np.random.default_rng(0).integers(60, 200, (80, 120, 3), np.uint8), (480, 320)
    )
    assert [leffort.estimate_difficulty(one).label for one in (shape, clutter)] == ["easy", "hard"]


@pytest.fixture
def folder(large_photo, tmp_path):
    (tmp_path / "photos").mkdir()
    for index, name in enumerate(["101", "é, b", "=1+1", "d", "e", "f"]):
        Image.fromarray(large_photo[50 * index :, 60 * index :][:150, :200]).save(
            tmp_path / "photos" / f"{name}.jpg"
        )
    return tmp_path / "photos"


def test_the_command_lists_the_hardest_first_and_writes_no_formula(folder, command, monkeypatch):
    monkeypatch.chdir(folder)
    status, output, _ = command("difficulty", ".", "--json", "--csv", "../d.csv", "--maps", "maps")
    rows = json.loads(output)
    assert (status, len(rows)) == (0, 6)
    assert rows == sorted(rows, key=lambda row: -row["difficulty"])
    assert "\n'=1+1.jpg," in (folder.parent / "d.csv").read_text("utf-8-sig")
    assert Image.open(folder / "maps" / "d.difficulty.png").size == (200, 150)
    assert len(scored_photos(folder, "../d.csv", "expected_f")) == 6


@pytest.mark.parametrize(
    "text",
    [
        'name,score\n101.jpg,0.5\n"é, b.jpg",0.25\n',
        '\ufeffName , Score\r\n101, 0.5\r\n"é, b", 0.25\r\n,\r\n',
        "sep=;\nPhoto;Score\n101.jpg;0,5\n\né, b.jpg;0,25",
        "My scores\n\nfile\tquality\tnote\n101.jpg\t50%\tok\né, b.jpg\t25%\t\n",
        '101.jpg,.5\n"e\u0301, b.jpg",2.5E-01\n',
        'name,fb_level,fb,cover\n101,0.1,0.5,0.9\n"photos\\é, b",0.2,0.25,0.8\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(folder, tmp_path, text):
    (tmp_path / "scores.csv").write_bytes(text.encode())
    assert scored_photos(folder, tmp_path / "scores.csv") == {
        folder / "101.jpg": 0.5,
        folder / "é, b.jpg": 0.25,
    }


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_table_reads_in_the_encodings_that_excel_writes(folder, tmp_path, encoding):
    (tmp_path / "scores.csv").write_text("name\tscore\né, b.jpg\t0.25\n", encoding)
    assert scored_photos(folder, tmp_path / "scores.csv") == {folder / "é, b.jpg": 0.25}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,score\nzebra.jpg,0.5\nd.jpg,0.5", "line 2: 'zebra.jpg' is not a photo"),
        ("name,score\nzebra,NA\nd.jpg,0.5", "line 2: 'zebra' is not a photo"),
        ("Scores\nWho,Marks\nzebra,\nyak,n/a\nd.jpg,0.5", "line 3: 'zebra' is not a photo"),
        ("zebra,0.4\nd.jpg,0.5", "line 1: 'zebra' is not a photo"),
        ("PK\3\4", "workbook"),
        ("name,score\nd.jpg,0.5\ne.jpg,75", "line 3: the score of e.jpg"),
        ("name,score\nd.jpg,\ne.jpg,0.5", "line 2: the score of d.jpg"),
        ("name,score\nd.jpg,0,5\ne.jpg,0,7", "more cells"),
        ("name,score\nd.jpg,0.5\nd,0.6", "already has"),
        ("name,mine,yours\nd.jpg,0.5,0.6", "mine, yours"),
        ("", "no row"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(folder, tmp_path, text, cause):
    (tmp_path / "scores.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        fit_model(folder, tmp_path / "scores.csv")


@pytest.mark.parametrize("features", ["boundary", "paper"])
def test_a_users_model_learns_their_scores(folder, command, tmp_path, features):
    photos = sorted(folder.iterdir())
    scores = [
        1
        - leffort.estimate_difficulty(
            path, "paper" if features == "paper" else "default"
        ).expected_f
        for path in photos
    ]
    with (tmp_path / "scores.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows(zip(photos, scores, strict=True))
    assert command(
        "fit-difficulty",
        folder,
        tmp_path / "scores.csv",
        "-o",
        tmp_path / "m.json",
        "--features",
        features,
    ) == (0, "", "")
    assert (
        spearmanr(
            [leffort.estimate_difficulty(path, tmp_path / "m.json").expected_f for path in photos],
            scores,
        )[0]
        > 0.5
    )


def test_a_stored_model_of_every_boundary_feature_keeps_its_meaning(large_photo):
    stored = Path(__file__).parent / "data" / "version-1.difficulty.json"
    assert leffort.estimate_difficulty(large_photo, stored).expected_f == pytest.approx(
        0.8, abs=0.02
    )


@pytest.mark.parametrize("feature", range(4))
def test_a_steep_model_of_any_one_feature_says_what_it_did_in_0_1_0(large_photo, feature):
    former = np.loadtxt(Path(__file__).parent / "data" / "features-0.1.0.csv", delimiter=",")
    crops = [large_photo[y : y + 240, x : x + 320] for y in (0, 90, 180) for x in (0, 160, 320)]
    name, values = (
        DifficultyFeatures("boundary").get_feature_names_out()[feature],
        former[:, feature],
    )
    weight = 2 / np.ptp(values)  # Its estimates run from 0.18 to 0.89.
    model = Model({name: weight}, 0.2 - weight * values.min(), {name: (0, 1)})
    now = [leffort.estimate_difficulty(crop, model).expected_f for crop in crops]
    assert np.abs(now - model.expected_f(values[:, None])).mean() < 0.02


def test_a_version_1_model_opens_and_a_newer_one_is_refused(tmp_path):
    text = """{"format": "leffort-difficulty", "version": 1, "intercept": 1,
               "features": {"Cf": {"weight": 2, "range": [0, 1]}}}"""
    (tmp_path / "m.json").write_text(text)
    assert load_model(tmp_path / "m.json") == Model({"Cf": 2}, 1, {"Cf": (0, 1)})
    for spoilt, cause in [
        (text.replace('n": 1', 'n": 2'), "newer"),
        (text.replace("Cf", "Z"), "unknown"),
        (text[:30], "m.json"),
    ]:
        (tmp_path / "m.json").write_text(spoilt)
        with pytest.raises(ValueError, match=cause):
            load_model(tmp_path / "m.json")


def test_the_features_fit_in_a_pipeline(folder):
    photos, scores = sorted(folder.iterdir()), np.linspace(0, 1, 6)
    pipeline = make_pipeline(DifficultyFeatures(), LinearRegression()).fit(photos, scores)
    assert len(pipeline[0].get_feature_names_out()) == 29
    assert r2_score(scores, pipeline.predict(photos)) > 0.99


def test_the_default_model_was_fitted_for_todays_network(shared):
    table = shared / "golden" / "best_f_per_image.csv"
    scores = scored_photos(shared / "bsds500" / "images", table, "best_classic")
    val = {path: f for path, f in scores.items() if path.parent.name == "val"}
    estimates = [leffort.estimate_difficulty(path, threads=1).expected_f for path in val]
    assert r2_score(list(val.values()), estimates) > 0.45


def test_the_study_reproduces_the_published_baselines_on_val(shared, command, tmp_path):
    table = shared / "golden" / "best_f_per_image.csv"
    assert (
        command(
            "study-difficulty",
            shared / "bsds500",
            table,
            "--column",
            "best_classic",
            "-o",
            tmp_path,
            "--repeats",
            10,
        )[0]
        == 0
    )
    with (tmp_path / "study.csv").open() as file:
        rows = {row["model"]: row for row in csv.DictReader(file)}
    assert len(rows) == 2 + 29 + 15 + 15 + 2
    assert float(rows["Cb, De, Cf"]["val_cv_mse"]) == pytest.approx(0.00639, abs=2e-4)
    assert float(rows["12 components"]["val_cv_mse"]) == pytest.approx(0.00623, abs=2e-4)
