"""python/training/difficulty, which is not installed."""

import sys
from importlib import util
from pathlib import Path

import numpy as np
import pytest

from folders import save
from leffort.difficulty import load_model
from leffort.difficulty.model import to_f

pytest.importorskip("higra")
# Its parent on the path would hide the installed leffort.
spec = util.spec_from_file_location(
    "training", Path(__file__).parents[2] / "python/training/__init__.py"
)
sys.modules.setdefault("training", util.module_from_spec(spec))

from training.difficulty import labels  # noqa: E402
from training.difficulty.__main__ import main  # noqa: E402
from training.difficulty.fit import Scored, fit  # noqa: E402


def test_the_pool_gives_the_proportions_and_real_scores_the_scale():
    rng, weights = np.random.default_rng(0), np.array([2, 0, 0, 0, 0.5, 0])
    few, many = rng.random((4, 6)), rng.random((2000, 6))
    model = fit(Scored(few, to_f(few @ weights + 0.3)), Scored(many, to_f(many @ weights / 2 + 1)))
    assert list(model.weights.values()) == pytest.approx(weights, abs=0.05)
    assert model.intercept == pytest.approx(0.3, abs=0.05)


def test_a_plain_shape_is_labelled_easier_than_a_photo_and_only_once(
    large_photo, tmp_path, monkeypatch
):
    shape = np.random.default_rng(0).integers(200, 208, (320, 480, 3), np.uint8)
    shape[80:240, 120:360, 1:] -= 180
    photos = [tmp_path / f"{name}.png" for name in ("shape", "photo", "blank")]
    for image, path in zip((shape, large_photo, 0 * shape), photos, strict=True):
        save(image, path)
    scores = labels.model_labels(photos, "fast", tmp_path / "runs")
    assert list(scores) == photos[:2]
    assert scores[photos[0]] > 0.95 > scores[photos[1]] > 0.4
    monkeypatch.delattr(labels, "contour_map")
    assert labels.model_labels(photos, "fast", tmp_path / "runs") == scores


def test_the_command_fits_without_reading_test_photos(large_photo, tmp_path, capsys):
    rows = ["id,best_classic", "unread,0.5"]
    for index in range(12):
        save(large_photo[20 * index :][:150, :200], tmp_path / "images" / "val" / f"{index}.jpg")
        rows.append(f"{index},{0.9 - index / 30}")
    (tmp_path / "images" / "test").mkdir()
    (tmp_path / "images" / "test" / "unread.jpg").write_text("not a photo")
    (tmp_path / "scores.csv").write_text("\n".join(rows))
    save(large_photo, tmp_path / "pool.jpg")
    arguments = [tmp_path / "m.json", tmp_path, tmp_path / "scores.csv", "--teacher", "fast"]
    main(list(map(str, [*arguments, "--photos", tmp_path / "pool.jpg", "--runs", tmp_path])))
    assert capsys.readouterr().out.startswith("12 real scores and 1 model labels")
    assert load_model(tmp_path / "m.json").weights.keys() == load_model("default").weights.keys()
