"""Every cut follows the full-size pixels."""

import io

import cv2
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import leffort
from leffort.evaluation import evaluate, superpixel_measures
from partitions import best_iou


def noisy(image, deviation, seed=0):
    noise = np.random.default_rng(seed).standard_normal(image.shape, np.float32)
    return (image + deviation * noise).clip(0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def enlarged(large_photo):
    return noisy(cv2.resize(large_photo, (4000, 3000), interpolation=cv2.INTER_CUBIC), 3)


def test_a_wire_and_a_dot_in_12_megapixels_are_regions(enlarged):
    wire, dot = np.zeros((2, 3000, 4000), np.uint8)
    cv2.line(wire, (2300, 150), (3900, 700), 1, 3)  # Four pixels wide.
    cv2.circle(dot, (2900, 1000), 7, 1, -1)
    tree = leffort.segment(np.where((wire | dot)[..., None], np.uint8(40), enlarged))
    cuts = [tree.cut(n_regions=count) for count in (100, 300, 1000, 5000)]
    for thing in wire, dot:
        assert max(best_iou(labels, thing > 0) for labels in cuts) > 0.85


def test_coarse_borders_lie_on_the_full_size_edge(enlarged):
    y, x = np.ogrid[:3000, :4000]
    disc = (x - 2900) ** 2 + (y - 700) ** 2 < 500**2
    labels = leffort.segment(np.where(disc[..., None], enlarged[::-1] // 2, enlarged)).cut()
    assert superpixel_measures(labels, disc)["border_found"] > 0.98


def test_many_regions_still_follow_the_colours(large_photo):
    y, x = np.indices(large_photo.shape[:2]) // 6
    squares = y * 1000 + x
    ours = leffort.segment(large_photo).cut(n_regions=len(np.unique(squares)))
    kept = [
        superpixel_measures(one, image=large_photo)["explained_variance"] for one in (ours, squares)
    ]
    assert 1 - kept[0] < 0.7 * (1 - kept[1])


@pytest.mark.parametrize("preset", ["draft", "fast", "paper"])
@pytest.mark.parametrize("dpi", [60, 100, 300])
@pytest.mark.parametrize("deviation", [0, 1, 4])
def test_a_chart_has_its_true_regions_at_any_size_and_noise(preset, dpi, deviation):
    figure, file = Figure(), io.BytesIO()
    figure.subplots().pie([5, 1, 2, 3, 3, 7])
    figure.savefig(file, dpi=dpi)
    image = noisy(np.asarray(Image.open(file).convert("RGB")), deviation)
    assert leffort.segment(image, preset).cut().max() == 7


@pytest.mark.parametrize("preset", ["draft", "fast"])
@pytest.mark.parametrize("seed", range(6))
def test_a_thin_curve_is_one_region_of_the_default_cut(preset, seed):
    rng = np.random.default_rng(seed)
    x = np.arange(30, 450)
    points = np.int32(np.c_[x, 160 + rng.uniform(20, 120) * np.sin(x / rng.uniform(40, 90))])
    curve = cv2.polylines(np.zeros((320, 480), np.uint8), [points], False, 1, 2 + seed % 3) > 0
    colors = rng.integers((0, 160), (90, 256), (3, 2)).T
    labels = leffort.segment(noisy(colors[curve * 1], seed), preset).cut()
    assert (labels.max(), best_iou(labels, curve) > 0.9) == (2, True)


@pytest.mark.parametrize("preset", ["draft", "fast"])
@pytest.mark.parametrize("pen", [1, 2, 3])
@pytest.mark.parametrize("scale", [1, 3])
def test_outlines_part_areas_of_one_colour(preset, pen, scale):
    page = np.full((320 * scale, 480 * scale), 255, np.uint8)
    cv2.circle(page, (130 * scale, 150 * scale), 80 * scale, 0, pen, cv2.LINE_AA)
    cv2.rectangle(page, (260 * scale, 60 * scale), (440 * scale, 250 * scale), 0, pen)
    labels = leffort.segment(page, preset).cut()
    assert len(set(labels[150 * scale, np.array([10, 130, 350]) * scale])) == 3
    shades = np.bincount(labels.ravel(), page.ravel())[1:] / np.bincount(labels.ravel())[1:]
    assert np.count_nonzero(shades > 128) == 3
    assert labels.max() <= (5 if pen > 1 else 12)  # A smoothed hairline is dark only along arcs.


def test_a_halftone_does_not_make_an_atom_of_every_dot():
    y, x = np.ogrid[:1500, :2000]
    halftone = np.where(x < 1000, (x + y) % 2 == 0, (x % 2 == 0) & (y % 2 == 0))
    tree = leffort.segment(halftone)
    assert tree.n_atoms < halftone.size / 20
    assert best_iou(tree.cut(n_regions=2), np.broadcast_to(x < 1000, halftone.shape)) > 0.95


@pytest.mark.parametrize("preset", ["draft", "fast"])
def test_small_noise_does_not_make_an_atom_of_every_pixel(preset):
    noise = np.random.default_rng(0).integers(0, 256, (321, 481, 3), np.uint8)
    for image in noise, np.indices((321, 481)).sum(0) % 2 == 0:
        assert leffort.segment(image, preset).n_atoms < 321 * 481 / 4


def test_a_rough_map_makes_about_as_many_atoms_as_the_network(enlarged):
    image = enlarged[:1500, :2000]
    rough = np.abs(np.gradient(image[..., 0] / np.float32(255), axis=1))
    ratio = leffort.segment(image, boundaries=rough).n_atoms / leffort.segment(image).n_atoms
    assert 0.5 < ratio < 3


@pytest.mark.parametrize("size", [(480, 320), (1280, 720)])
def test_draft_follows_the_colours_with_few_atoms(large_photo, size):
    image = cv2.resize(large_photo, size, interpolation=cv2.INTER_AREA)
    draft, fast = (leffort.segment(image, preset) for preset in ("draft", "fast"))
    assert 1000 < draft.n_atoms < 0.75 * fast.n_atoms
    lost = [
        1 - superpixel_measures(tree.cut(n_regions=600), image=image)["explained_variance"]
        for tree in (draft, fast)
    ]
    assert lost[0] < 1.5 * lost[1]


@pytest.mark.parametrize("side", [199, 201, 202, 203, 204])
def test_draft_keeps_islands_apart_and_ignores_threads(large_photo, side):
    image = large_photo[: side + 130, :side]
    mask = np.ones(image.shape[:2], bool)
    mask[:, 100:103] = mask[1, :2] = mask[0, 1] = False  # Two halves, and a lone pixel.
    one, two = (leffort.segment(image, "draft", threads, mask=mask) for threads in (1, 2))
    assert np.array_equal(one.cut(level=1) > 0, mask)
    assert one.cut(level=1).max() == 3
    assert np.array_equal(one.cut(n_regions=50), two.cut(n_regions=50))


def test_a_larger_working_size_keeps_the_objects(large_photo):
    image = cv2.resize(large_photo, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    usual, finer = (leffort.segment(image, working_megapixels=size) for size in (None, np.inf))
    assert evaluate([finer.cut()], [usual.cut()]).summary["cover_ods"] > 0.95
    assert not np.array_equal(finer.cut(n_regions=2000), usual.cut(n_regions=2000))


@pytest.mark.parametrize("source", ["draft", "fast", "paper", "map"])
def test_a_masked_part_is_segmented_as_if_it_were_alone(large_photo, source):
    rng = np.random.default_rng(0)
    y, x = np.indices(large_photo.shape[:2])
    inside = np.hypot(y - 213, x - 320) < 330
    window = np.s_[700:1127, 90:730]
    image, mask = rng.integers(0, 256, (1500, 2000, 3), np.uint8), np.zeros((1500, 2000), bool)
    mask[window] = inside
    image[mask] = large_photo[inside]

    def atoms_and_levels(pixels, mask):
        options = {"boundaries": pixels[..., 0] // 4} if source == "map" else {"preset": source}
        tree = leffort.segment(pixels, mask=mask, **options)
        return tree.atoms[mask].tolist(), tree.levels.tolist()

    assert atoms_and_levels(image, mask) == atoms_and_levels(large_photo, inside)


@pytest.mark.parametrize("preset", ["draft", "fast"])
@pytest.mark.parametrize("scale", [1, 2, 9])
def test_a_transparent_outline_is_a_border_whatever_the_colour(preset, scale):
    y, x = np.indices((160 * scale, 200 * scale)) / scale
    shape = (np.hypot(y - 80, x - 100) < 50) & (x + y < 210)
    image = np.dstack([np.full((*shape.shape, 3), 128), 255 * shape]).astype(np.uint8)
    tree = leffort.segment(image, preset)
    for labels in tree.cut(), tree.cut(level=0.99), leffort.superpixels(image, 2):
        assert np.array_equal(labels == 2, shape)


def test_a_callers_map_places_borders_at_full_size(large_photo):
    image = cv2.resize(large_photo, (1900, 1300))
    disc = cv2.circle(np.zeros((1300, 1900), np.uint8), (900, 700), 400, 1, -1)
    line = cv2.morphologyEx(disc, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    labels = leffort.segment(image, boundaries=line).cut(n_regions=2)
    clear = cv2.dilate(line, np.ones((3, 3), np.uint8), iterations=2) == 0
    assert np.array_equal((labels == 2)[clear], disc[clear])


@pytest.mark.parametrize("preset", ["draft", "fast", "paper"])
def test_specks_do_not_outlast_the_objects(large_photo, preset):
    labels = leffort.segment(large_photo, preset).cut(n_regions=4)
    assert np.bincount(labels.ravel())[1:].min() > 200
