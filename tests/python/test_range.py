"""The rule that gives the analysis the range where the data lies."""

import numpy as np
import pytest

import leffort
from leffort import _core


def seen(image):
    """What the analysis works on."""
    return _core.exposed(leffort.read_image(image)).astype(float)


def with_patch(image, share, value):
    marked = image.copy()
    marked[: round(share * len(image))] = value
    return marked


def lettered(image):
    """A strip of smooth white marks, whose blended edges take every value."""
    marked = image.astype(float)
    ink = np.random.default_rng(0).normal(-0.6, 1, (6, image.shape[1])).clip(0, 1)
    marked[:6] += ink * (65535 - marked[:6])
    return marked.astype("u2")


RANGES = {
    "10 bits": lambda gray: gray * np.uint16([4]),
    "14 bits": lambda gray: gray * np.uint16([64]),
    "scale bar": lambda gray: with_patch(gray * np.uint16([4]), 0.02, 65535),
    "caption strip": lambda gray: with_patch(gray * np.uint16([16]), 0.15, 65535),
    "lettering": lambda gray: lettered(gray * np.uint16([4])),
    "dark bytes under a bar": lambda gray: with_patch(gray // 5, 0.02, 255),
    "thermal": lambda gray: 29000 + gray * np.uint16([6]),
    "thermal in a black frame": lambda gray: with_patch(29000 + gray * np.uint16([6]), 0.3, 0),
    "kelvin": lambda gray: 293.15 + gray / np.float32(100),
    "metres with a fill": lambda gray: with_patch(gray * 3.1 + 250, 0.2, -9999),
    "signed": lambda gray: gray * np.int16([8]) - 1000,
    "index": lambda gray: gray / 127.5 - 1,
    "tiny": lambda gray: gray * 1e-12,
    "huge": lambda gray: gray * np.int64([3]) + 10**9,
    "haze": lambda gray: gray // 6 + 150,
}


@pytest.mark.parametrize("name", RANGES)
def test_the_data_gets_most_of_the_range_and_keeps_its_order(large_photo, name):
    gray = large_photo[..., 1]
    found, wanted = seen(RANGES[name](gray))[150:, :, 0], gray[150:]
    assert np.corrcoef(found.ravel(), wanted.ravel())[0, 1] > 0.995
    assert found.std() > 0.7 * wanted.std()


def test_an_ordinary_photo_is_neither_changed_nor_copied(large_photo):
    assert np.shares_memory(_core.exposed(leffort.read_image(large_photo)), large_photo)
    deep = np.random.default_rng(0).uniform(-0.4, 0.4, large_photo.shape) + large_photo
    for form in (deep, deep / 255, (deep * 257).clip(0).round().clip(0, 65535).astype("u2")):
        assert np.abs(seen(form) - large_photo).max() <= 1


@pytest.mark.parametrize(
    ("dtype", "mean", "noise"),
    [("u1", 128, 1), ("u1", 3, 1), ("u2", 30000, 20), ("u2", 400, 2), ("f4", 1e3, 0.1)],
)
def test_noise_is_not_blown_up(dtype, mean, noise):
    image = np.random.default_rng(0).normal(mean, noise, (200, 300)).clip(0).astype(dtype)
    assert seen(image).std() < 1.5


def test_a_nearly_flat_picture_stays_flat():
    y, x = np.indices((200, 300))
    vignette = (200 - np.hypot(y - 100, x - 150) / 15).astype("u1")
    specks = np.random.default_rng(0).poisson(0.05, (200, 300, 3)).astype("u1")
    for image in (vignette, specks, (128 + (x > 100)).astype("u1"), with_patch(vignette, 0.02, 0)):
        assert np.array_equal(seen(image), leffort.read_image(image))


@pytest.mark.parametrize(
    ("dtype", "ground", "shape"), [("u1", 0, 1), ("u2", 1000, 1200), ("f4", 250.5, 251)]
)
@pytest.mark.parametrize("side", [4, 90])
def test_a_clean_shape_shows_in_any_units(dtype, ground, shape, side):
    image = np.full((120, 160), ground, dtype)
    image[20 : 20 + side + 4 * (dtype == "u1"), 30 : 34 + side] = shape
    assert np.ptp(seen(image)) > 60


def test_the_rule_has_no_jumps(photo):
    gray = photo[..., 1].astype(float)
    dimmed = [seen(gray / 255 * gain).mean() for gain in np.arange(0.15, 0.6, 0.005)]
    barred = [
        seen(with_patch(gray * 4.1, 0.05, bar))[20:].mean() for bar in np.arange(1e3, 5e3, 12)
    ]
    assert np.abs(np.diff(dimmed)).max() < 4
    assert np.abs(np.diff(barred)).max() < 4


def test_deep_data_gives_the_same_labels_in_any_type_and_after_read_image(photo):
    deep = 29000 + photo * np.uint16([6])
    forms = deep, deep / 65535, deep.astype("f4"), deep.astype("i4"), leffort.read_image(deep)
    assert len({leffort.segment(form).to_bytes() for form in forms}) == 1


@pytest.mark.parametrize("filler", [0, 1e9, np.nan, -np.inf])
def test_deep_pixels_outside_the_mask_have_no_effect(photo, filler):
    inside, deep = np.tri(*photo.shape[:2], 40, bool), photo * 3.3 + 250
    spoilt = np.where(inside[..., None], deep, filler)
    hidden = np.ma.array(spoilt, mask=np.dstack([~inside] * 3))
    trees = [leffort.segment(one, mask=inside) for one in (deep, spoilt)]
    assert trees[0].to_bytes() == trees[1].to_bytes() == leffort.segment(hidden).to_bytes()
    labels = trees[0].cut()
    assert np.isfinite(trees[0].graph(labels, spoilt).mean_color).all()
    assert leffort.overlay(labels, hidden)[inside].std() > 30


def test_nan_inside_the_mask_is_refused():
    with pytest.raises(ValueError, match="NaN"):
        leffort.segment(np.diag([np.nan] * 9), mask=np.tri(9))


@pytest.mark.parametrize(
    ("form", "own"),
    [
        (lambda dark: dark / 255, lambda mean: mean),
        (lambda dark: dark * np.uint16([16]), lambda mean: mean * 16 / 257),
        (lambda dark: dark * np.int16([8]) - 1000, lambda mean: mean * 8 - 1000),
    ],
)
def test_mean_colours_are_the_pictures_own(photo, tree, form, own):
    dark, labels = photo // 4, tree.cut(n_regions=3)
    means = np.array([dark[labels == label].mean(0) for label in (1, 2, 3)])
    assert tree.graph(labels, form(dark)).mean_color == pytest.approx(own(means))


@pytest.mark.parametrize("dtype", ["u1", "u2", "i8", "f4"])
def test_a_boundary_map_of_zeros_and_ones_means_the_same_in_any_type(photo, dtype):
    lines = np.eye(*photo.shape[:2], dtype=bool)
    found, wanted = (leffort.segment(photo, boundaries=one) for one in (lines.astype(dtype), lines))
    assert found.to_bytes() == wanted.to_bytes()
