"""Clicks, scribbles and boxes."""

import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import leffort
from leffort.evaluation import evaluate_selection, simulate_clicks


def iou(found, wanted):
    return (found & wanted).sum() / (found | wanted).sum()


@pytest.fixture(scope="module")
def shapes():
    image = np.zeros((90, 120, 3), np.uint8)
    image[10:40, 10:50], image[50:80, 60:110] = (250, 40, 40), (40, 90, 250)
    return leffort.segment(image), image[..., 0] > 200, image[..., 2] > 200


def test_clicks_and_scribbles_pick_objects(shapes):
    tree, red, blue = shapes
    assert np.array_equal(tree.select([(20, 20)]), red)
    assert np.array_equal(tree.select([(20, 20), (70, 60)], [(2, 2)]), red | blue)
    assert np.array_equal(tree.select(ndimage.binary_erosion(blue, iterations=9), red), blue)


@pytest.mark.parametrize("box", [(10, 10, 50, 40), (6.2, 7.7, 53.1, 44), (-4, -3, 52, 42)])
def test_a_box_picks_what_fills_it(shapes, box):
    tree, red, _ = shapes
    assert np.array_equal(tree.select(box=box), red)


def test_a_selection_leaves_its_box_only_for_a_mark(shapes, tree):
    assert not np.delete(tree.select(box=(50, 30, 120, 100)), np.s_[50:120], 1).any()
    drawn, red, blue = shapes
    assert np.array_equal(drawn.select([(20, 20), (70, 60)], box=(10, 10, 50, 40)), red | blue)


def test_floats_go_to_the_nearest_pixel(tree):
    height, width = tree.shape
    wanted = tree.select([(60, 71), (0, 0)], [(width - 1, height - 1)])
    found = tree.select([(60.4, 70.6), (-0.4, 0.2)], [(width - 0.2, height - 0.5)])
    assert np.array_equal(found, wanted)
    assert np.array_equal(tree.regions_at(60.4, 70.6), tree.regions_at(60, 71))


@pytest.mark.parametrize("options", [{}, {"level": 0.5}, {"box": (40, 30, 150, 120)}])
@pytest.mark.parametrize("share", [0.0002, 0.002, 0.2])
def test_every_mark_is_honoured_even_within_one_atom(tree, options, share):
    marks = np.random.default_rng(0).choice(3, tree.shape, p=[1 - 2 * share, share, share])
    marks[50, 50:52] = 1, 2
    mask = tree.select(marks == 1, marks == 2, **options)
    assert mask[marks == 1].all()
    assert not mask[marks == 2].any()


def test_an_explicit_level_gives_that_cuts_region(tree):
    for level in (0, 0.3, 0.7, 1):
        cut = tree.cut(level=level)
        assert np.array_equal(tree.select([(60, 70)], level=level), cut == cut[70, 60])


@pytest.mark.parametrize("zoom", [1, 6])
def test_a_correction_changes_only_the_part_it_points_at(zoom):
    parts = np.zeros((200, 300), int)
    parts[50:150, 60:220], parts[30:50, 80:110], parts[30:50, 112:118] = 1, 2, 3
    parts = parts.repeat(zoom, 0).repeat(zoom, 1)
    colors = np.array([(40, 110, 60), (200, 150, 90), (185, 130, 80), (190, 140, 110)])
    noise = np.random.default_rng(0).normal(0, 2, (*parts.shape, 3))
    tree = leffort.segment((colors[parts] + noise).astype(np.uint8))
    body, ear, strip = ((zoom * x, zoom * y) for x, y in ((140, 100), (95, 40), (115, 38)))
    for mask in (
        tree.select([body, ear], [strip]),
        tree.select([ear], [strip], box=zoom * np.array([60, 30, 220, 150])),
    ):
        assert mask[parts == 2].mean() > 0.95
        assert mask[parts == 3].mean() < 0.1
        assert iou(mask, np.isin(parts, (1, 2))) > 0.98


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("box", [None, (40, 30, 150, 120)])
def test_each_correction_flips_one_connected_part_and_nothing_else(tree, box, seed):
    rng = np.random.default_rng(seed)
    positive, negative = [] if box else [(60, 70)], []
    mask = tree.select(positive, box=box)
    for _ in range(20):
        y, x = rng.integers((30, 40), (120, 150))
        if (x, y) in positive + negative:
            continue
        (negative if mask[y, x] else positive).append((x, y))
        before, mask = mask, tree.select(positive, negative, box=box)
        changed = mask != before
        assert changed[y, x]
        assert ndimage.label(changed)[1] == 1
        assert (mask[changed] == mask[y, x]).all()
    # What the tree remembers only saves time.
    assert np.array_equal(
        pickle.loads(pickle.dumps(tree)).select(positive, negative, box=box), mask
    )


def test_a_mark_that_is_right_already_changes_nothing(tree):
    mask = tree.select([(60, 70)])
    inside, outside = (np.argwhere(one)[::-1, ::-1][0] for one in (mask, ~mask))
    assert np.array_equal(tree.select([(60, 70), inside], [outside]), mask)


def test_threads_may_select_from_one_tree(tree):
    prompts = [([(60, 70), (100, 20)], [(62 + step, 70), (9, 9)][: step % 3]) for step in range(30)]
    wanted = [tree.select(*prompt) for prompt in prompts]
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(lambda one: tree.select(*one), prompts)), wanted)


def test_a_tiny_thing_in_a_large_photo_can_be_picked(large_photo):
    image = large_photo.repeat(4, 0).repeat(4, 1)
    dot = np.hypot(*np.ogrid[-200 : len(image) - 200, -2000 : image.shape[1] - 2000]) < 9
    image[dot] = 200, 20, 20
    tree = leffort.segment(image)
    assert iou(tree.select(box=(1990, 190, 2011, 211)), dot) > 0.8
    assert iou(tree.select([(2000, 200)], [(2030, 200)]), dot) > 0.8


def test_a_saved_tree_selects_the_same(tree, photo):
    inside = np.tri(*tree.shape, 40, bool) & (np.arange(tree.shape[1]) > 20)
    for one in (tree, leffort.segment(photo, mask=inside), leffort.segment(photo, "paper")):
        again = pickle.loads(pickle.dumps(one))
        for prompt in {"positive": [(60, 70)]}, {"box": (30, 40, 120, 120)}:
            assert np.array_equal(again.select(**prompt), one.select(**prompt))


def test_a_file_of_the_first_format_selects():
    tree = leffort.load(Path(__file__).parent / "data" / "version-1.leffort")
    height, width = tree.shape
    mask = tree.select([(0, 0)], [(width - 1, height - 1)])
    assert (mask[0, 0], mask[-1, -1]) == (True, False)
    assert tree.select(box=(0, 0, width // 2, height)).any()


def test_islands_of_a_mask_are_picked_one_by_one(photo):
    y, x = np.indices(photo.shape[:2])
    islands = ndimage.label((y % 6 < 4) & (x % 6 < 4))[0]
    tree = leffort.segment(photo, mask=islands)
    assert set(islands[tree.select([(61, 73)])]) == {islands[73, 61]}
    assert all(set(islands[one]) == {islands[73, 61]} for one in tree.regions_at(61, 73))
    assert not tree.select([(5, 5)]).any()
    assert islands[tree.select(box=(0, 0, 50, 50))].all()


def test_the_regions_at_a_point_grow_and_are_regions_of_cuts(tree):
    masks = tree.regions_at(60, 70)
    assert 3 <= len(masks) <= 5
    levels, parents, node = tree.levels, tree.parents, tree.atoms[70, 60] - 1
    cuts = [tree.cut(level=0)]
    while parents[node] != node:
        node = parents[node]
        cuts.append(tree.cut(level=levels[node]))
    for small, large in itertools.pairwise(masks):
        assert small[70, 60]
        assert small.sum() < large.sum()
        assert large[small].all()
        assert any(np.array_equal(cut == cut[70, 60], small) for cut in cuts)


def test_the_likeliest_region_at_a_point_is_the_object(shapes):
    tree, red, _ = shapes
    assert np.array_equal(tree.regions_at(30, 25, count=1), [red])


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [
        ({}, "a box or at least one"),
        ({"negative": [(1, 1)]}, "a box or at least one"),
        ({"positive": [(500, 1)]}, "outside"),
        ({"positive": [(np.nan, 1)]}, "NaN"),
        ({"positive": [(1, 1)], "negative": [(1, 1)]}, "both"),
        ({"box": (50, 50, 20, 80)}, "holds no pixel"),
        ({"box": (900, 0, 950, 80)}, "holds no pixel"),
        ({"box": (1, 2, 3)}, "four"),
        ({"box": (1, 2, 30, 40), "level": 0.5}, "not both"),
    ],
)
def test_a_bad_prompt_is_refused(tree, prompt, cause):
    with pytest.raises(ValueError, match=cause):
        tree.select(**prompt)


def test_the_simulated_user_clicks_the_deepest_error_and_ignores_the_ignored():
    wanted, ignored, extra = np.zeros((3, 40, 60), bool)
    wanted[5:16, 5:16], extra[20:35, 30:45], ignored[:, 50:] = True, True, True
    asked = []

    def select(positive, negative, box):
        asked.append((positive, negative, box))
        return wanted | ignored | (extra & (not negative))

    assert list(simulate_clicks(select, wanted, ignored)) == [121 / (121 + 225), 1]
    assert asked == [([(10, 10)], [], None), ([(10, 10)], [(37, 27)], None)]
    assert len(list(simulate_clicks(select, wanted, ignored, box=True))) == 2
    assert asked[2] == ([], [], (5, 5, 16, 16))


def test_a_method_that_never_gets_there_counts_twenty_clicks():
    labels = np.zeros((60, 80), int)
    labels[10:50, 10:50], labels[:5, :5] = 1, 2

    def method(image):
        return lambda positive, negative, box: np.ones(image.shape[:2], bool)

    scores = evaluate_selection(method, [labels], [labels]).summary
    wanted = {"first_click_iou": 1 / 3, "noc85": 20, "noc90": 20, "box_iou": 1 / 3, "objects": 1}
    assert scores == pytest.approx(wanted)
