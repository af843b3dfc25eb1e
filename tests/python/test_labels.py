"""Anyone's labels, and values pooled over them."""

import warnings

import numpy as np
import pytest
from skimage.segmentation import slic

import leffort
from ragged import ragged_labels

# Each counts the regions that it finds.
TAKERS = {
    "polygons": lambda labels, **options: len(leffort.polygons(labels, **options)),
    "geojson": lambda labels, **options: len(leffort.to_geojson(labels, **options)["features"]),
    "svg": lambda labels, **options: leffort.to_svg(labels, **options).count("<path"),
    "coco": lambda labels, **options: len(leffort.to_coco(labels, **options)["annotations"]),
    "pool": lambda labels, **options: len(leffort.pool(labels, labels, **options)),
    "graph": lambda labels, **options: len(
        leffort.segment(np.zeros(labels.shape)).graph(labels, **options).area
    ),
}


@pytest.mark.parametrize("count", TAKERS.values(), ids=TAKERS)
def test_a_label_0_is_never_dropped_in_silence(photo, count):
    labels = slic(photo, 20, start_label=0)
    with pytest.warns(UserWarning, match="background=None") as caught:
        assert count(labels) == labels.max()
    assert caught[0].filename == __file__
    own = leffort.segment(photo, mask=labels > 0).cut(n_regions=7)
    with warnings.catch_warnings(action="error"):
        assert count(labels, background=None) == labels.max() + 1
        assert count(labels, background=0) == count(labels - 1, background=-1) == labels.max()
        assert (count(own), count(own[::-1]), count(labels > 3)) == (7, 7, 1)


@pytest.mark.parametrize(
    "ids",
    [
        np.int32([16_777_215, 3, 9_000_000]),
        np.uint32([4_000_000_000, 3, 70_000]),
        np.int64([2**63 - 1, -(2**63), 5]),
        np.uint64([2**62, 1, 2]),
        np.int8([7, -1, 2]),
    ],
)
def test_any_ids_give_the_regions_that_small_ones_give(photo, tree, ids):
    plain = tree.cut(n_regions=3)
    labels, order = ids[plain - 1], np.argsort(ids)
    for number, label in enumerate(ids.tolist(), 1):
        assert np.array_equal(
            leffort.polygons(labels)[label][0], leffort.polygons(plain)[number][0]
        )
    assert np.array_equal(leffort.mean_colors(labels, photo), leffort.mean_colors(plain, photo))
    assert np.array_equal(leffort.overlay(labels, photo), leffort.overlay(plain, photo))
    graph, wanted = tree.graph(labels, photo), tree.graph(plain, photo)
    assert graph.label.tolist() == sorted(ids.tolist())
    assert np.array_equal(graph.mean_color, wanted.mean_color[order])
    assert sorted(np.sort(order[graph.edges]).tolist()) == wanted.edges.tolist()


@pytest.mark.parametrize("channels", [(), (1,), (2,), (3,), (4,), (19,), (2, 3)])
@pytest.mark.parametrize("kind", ["?", "u1", "i1", ">u2", "i4", "u8", "f2", "f4", "f8"])
def test_pooled_means_equal_those_of_each_mask(channels, kind):
    labels = 1000 * ragged_labels(4)
    first = np.random.default_rng(0).uniform(0, 100, (*channels, *labels.shape)).astype(kind)
    last = np.moveaxis(first, (-2, -1), (0, 1))
    wanted = [last[labels == label].mean(0, float) for label in np.unique(labels)[1:]]
    for values in (last, last.copy(), last.copy()[:, ::-1].copy()[:, ::-1]):
        assert leffort.pool(labels, values, background=0) == pytest.approx(np.array(wanted))


@pytest.mark.parametrize(
    "names", [np.uint8([9, 200, 255]), np.int64([-1, 5, 10**12]), [False, True]]
)
def test_the_majority_is_the_commonest_class_and_the_lowest_of_equals(names):
    labels, names = ragged_labels(7), np.asarray(names)
    picks = np.random.default_rng(0).integers(len(names), size=labels.shape)
    wanted = [names[np.bincount(picks[labels == label]).argmax()] for label in np.unique(labels)]
    found = leffort.pool(labels, names[picks], "majority")
    assert (found.tolist(), found.dtype) == (wanted, names.dtype)


def test_hidden_values_do_not_count_and_nan_stays_in_its_region():
    labels, values = [[1, 1, 2, 3]], np.array([[4, np.nan, np.nan, 6]])
    assert leffort.pool(labels, np.ma.masked_invalid(values)).tolist() == [4, None, 6]
    assert np.isnan(leffort.pool(labels, values)).tolist() == [True, True, False]
    assert leffort.pool([[0]], [[[1, 2]]]).shape == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[1, 2]], np.zeros((3, 1, 2))), "channels last"),
        (([[1.5]], [[1]]), "labels must be integers"),
        (([[1]], [[0.5]], "majority"), "classes must be integers"),
        (([[1]], [[1]], "median"), "how must be"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        leffort.pool(*arguments)
