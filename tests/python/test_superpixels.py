import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import leffort
from leffort.evaluation import superpixel_measures
from partitions import assert_partition


def pictures(large_photo):
    y, x = np.indices((200, 300))
    return {
        "photo": large_photo,
        "flat": np.zeros((200, 300), np.uint8),
        "noise": np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8),
        "dots": (y % 9 < 2) & (x % 9 < 2),
        "stripes": x % 6 < 3,
        "strip": large_photo[:3],
    }


@pytest.mark.parametrize("kind", ["photo", "flat", "noise", "dots", "stripes", "strip"])
@pytest.mark.parametrize("count", [1, 7, 200, 1500])
def test_they_are_exact_connected_and_even(large_photo, kind, count):
    labels = leffort.superpixels(pictures(large_photo)[kind], count)
    assert_partition(labels, count)
    areas = np.bincount(labels.ravel())[1:]
    assert areas.mean() / 10 <= areas.min()
    assert areas.max() <= 4 * areas.mean()


@pytest.mark.parametrize("seed", range(12))
def test_any_count_fits_any_mask(photo, seed):
    rng = np.random.default_rng(seed)
    image = photo[: rng.integers(1, 60), : rng.integers(1, 90)]
    mask = ndimage.gaussian_filter(rng.normal(size=image.shape[:2]), rng.uniform(0, 5)) > 0
    mask.flat[-1] = True
    islands = ndimage.label(mask)[1]
    for count in islands, rng.integers(islands, mask.sum() + 1), mask.sum():
        assert_partition(leffort.superpixels(image, count, mask=mask), count, mask)


def test_they_keep_more_of_the_photo_than_squares_do(large_photo):
    y, x = np.indices(large_photo.shape[:2]) // 20
    squares = y * 100 + x
    ours = leffort.superpixels(large_photo, len(np.unique(squares)))
    kept = [
        superpixel_measures(one, image=large_photo)["explained_variance"] for one in (ours, squares)
    ]
    assert 1 - kept[0] < 0.8 * (1 - kept[1])


def test_compactness_makes_them_rounder(large_photo):
    roundness = [
        superpixel_measures(leffort.superpixels(large_photo, 300, compactness=one))["compactness"]
        for one in (0, 1, 10, 100)
    ]
    assert roundness == sorted(roundness)
    assert roundness[-1] > 1.5 * roundness[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 0}, "at least 1"),
        ({"n": 65}, "at most 64"),
        ({"n": 2, "compactness": -1}, "0..100"),
        ({"n": 2, "compactness": np.nan}, "0..100"),
        ({"n": 2, "mask": np.eye(8)}, "island"),
    ],
)
def test_an_impossible_request_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        leffort.superpixels(np.zeros((8, 8)), **arguments)


def test_the_command_writes_them(photo, command, tmp_path):
    Image.fromarray(photo).save(tmp_path / "x.png")
    start = "segment", tmp_path / "x.png", "-o", tmp_path / "out", "--compactness", 3
    assert command(*start, "--superpixels", 50) == (0, "", "")
    written = Image.open(tmp_path / "out" / "x.labels.png")
    assert np.array_equal(written, leffort.superpixels(photo, 50, compactness=3))
    assert "for superpixels" in command(*start)[2]
