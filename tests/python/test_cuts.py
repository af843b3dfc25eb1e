import pickle

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure

import leffort
from partitions import assert_partition


def assert_nested(fine, coarse):
    assert len(np.unique(fine.astype(np.int64) << 32 | coarse)) == len(np.unique(fine))


def random_case(rng, photo):
    shape = tuple(rng.integers(*[(1, 5), (1, 40), (105, 140)][rng.integers(3)], 2))
    image = [
        photo[: shape[0], : shape[1]],
        rng.integers(0, 256, (*shape, 3), np.uint8),
        np.full(shape, rng.integers(256), np.uint8),
        (np.indices(shape) // rng.integers(1, 9)).sum(0) % 2 == 0,
    ][rng.integers(4)]
    mask = ndimage.gaussian_filter(rng.normal(size=shape), rng.uniform(0, 4)) > 0
    mask.flat[0] = True
    return image, {
        "preset": rng.choice(["fast", "paper"]),
        "mask": mask if rng.random() < 0.5 else None,
        "boundaries": rng.random(shape) if rng.random() < 0.2 else None,
        "working_megapixels": 0.01 if rng.random() < 0.7 else None,
    }


@pytest.mark.parametrize("seed", range(80))
def test_cuts_are_exact_connected_nested_and_survive_saving(seed, photo, tmp_path):
    rng = np.random.default_rng(seed)
    image, options = random_case(rng, photo)
    tree, mask = leffort.segment(image, **options), options["mask"]
    islands, pixels = (
        (1, np.prod(tree.shape)) if mask is None else (ndimage.label(mask)[1], mask.sum())
    )
    counts = sorted(
        {islands, pixels, *rng.integers(islands, pixels + 1, 2), min(islands + 3, pixels)}
    )
    cuts = [tree.cut(n_regions=count) for count in counts]
    for count, cut, coarser in zip(counts, cuts, [cuts[0], *cuts], strict=False):
        assert_partition(cut, count, mask)
        assert_nested(cut, coarser)

    tidy = tree.cut(level=0.02, min_area=25)
    assert_partition(tidy, tidy.max(), mask)
    for label in np.flatnonzero(np.bincount(tidy.ravel())[1:] < 25) + 1:
        assert np.array_equal(tidy == label, cuts[0] == cuts[0][tidy == label][0])

    tree.save(tmp_path / "x.leffort")
    for copy in (leffort.load(tmp_path / "x.leffort"), pickle.loads(pickle.dumps(tree))):
        for name in ("atoms", "parents", "levels", "costs", "default_level"):
            assert np.array_equal(getattr(copy, name), getattr(tree, name))


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_levels_run_from_superpixels_to_one_region(large_photo, preset):
    tree = leffort.segment(large_photo, preset)
    counts = [tree.cut(level=level).max() for level in np.linspace(0.01, 0.99, 50)]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > 300
    assert counts[-1] <= 2
    assert len(set(counts)) > 25
    assert 3 <= tree.cut().max() <= {"fast": 60, "paper": 100}[preset]


def test_a_cost_cut_applies_the_merges_up_to_that_price(tree):
    merged = (tree.costs[tree.n_atoms :] <= 2.5).sum()
    assert np.array_equal(tree.cut(cost=2.5), tree.cut(n_regions=tree.n_atoms - merged))


@pytest.mark.parametrize("level", [0.05, 0.3, 0.7])
def test_thresholding_the_contour_map_gives_the_cut(tree, level):
    ucm = tree.ucm()
    assert ucm.shape == (2 * tree.shape[0] + 1, 2 * tree.shape[1] + 1)
    assert np.array_equal(ucm[0], ucm[1])
    assert np.array_equal(
        measure.label(ucm <= level, connectivity=2)[1::2, 1::2], tree.cut(level=level)
    )


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"n_regions": 0}, ValueError, "at least 1"),
        ({"n_regions": 10**7}, ValueError, "at most"),
        ({"n_regions": 2.5}, TypeError, "whole number"),
        ({"level": 1.5}, ValueError, "0..1"),
        ({"level": np.nan}, ValueError, "0..1"),
        ({"cost": -1}, ValueError, "0 or more"),
        ({"level": 0.5, "n_regions": 3}, ValueError, "only one"),
        ({"n_regions": 3, "min_area": 9}, ValueError, "min_area"),
    ],
)
def test_an_impossible_cut_is_refused(tree, arguments, error, cause):
    with pytest.raises(error, match=cause):
        tree.cut(**arguments)


def test_islands_never_merge(photo):
    mask = np.ones(photo.shape[:2], bool)
    mask[:, 100] = False
    tree = leffort.segment(photo, mask=mask)
    assert tree.cut(level=1).max() == 2
    with pytest.raises(ValueError, match="island"):
        tree.cut(n_regions=1)
