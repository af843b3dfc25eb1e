import hashlib
import itertools
from pathlib import Path

import cv2
import numpy as np
import pytest
from scipy import ndimage
from skimage import graph, measure

import leffort


def test_a_version_1_file_opens_whole():
    tree = leffort.load(Path(__file__).parent / "data" / "version-1.leffort")
    assert tree.atoms.tolist() == [[1, 1, 2, 0], [3, 3, 2, 0]]
    assert tree.parents.tolist() == [3, 4, 3, 4, 4]
    assert tree.costs.tolist() == [0, 0, 0, 1.5, 4]
    assert tree.levels.tolist() == [0, 0, 0, 0.25, 0.75]
    assert tree.cut().tolist() == [[1, 1, 2, 0], [1, 1, 2, 0]]


def test_a_photos_file_from_the_first_release_gives_what_it_gave_then():
    tree = leffort.load(Path(__file__).parent / "data" / "saved-by-0.1.0.leffort")
    arrays = (
        tree.atoms,
        tree.parents,
        tree.levels,
        tree.costs,
        tree.cut(),
        tree.cut(n_regions=900),
        tree.ucm(),
    )
    assert [hashlib.sha256(one.tobytes()).hexdigest()[:12] for one in arrays] == [
        "578d5306ed00",
        "729a978a43ae",
        "6798f8f1c15f",
        "fa31f637ae03",
        "a8bd4244cc50",
        "7c0ace935078",
        "0c2ae2492268",
    ]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-9], "truncated"),
        (lambda content: content[:99] + bytes([content[99] ^ 1]) + content[100:], "checksum"),
        (lambda content: content[:8] + b"\2" + content[9:], "newer"),
        (lambda content: b"GIF89a" + content, "not a .leffort"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(tree, tmp_path, spoil, cause):
    (tmp_path / "x.leffort").write_bytes(spoil(tree.to_bytes()))
    with pytest.raises(ValueError, match=f"x.leffort.*{cause}"):
        leffort.load(tmp_path / "x.leffort")


def test_the_regions_at_a_point_grow_and_are_regions_of_cuts(tree):
    masks = tree.regions_at(60, 70)
    assert 3 <= len(masks) <= 5
    cuts = [tree.cut(level=level) for level in np.unique(tree.levels)]
    for small, large in itertools.pairwise(masks):
        assert small[70, 60]
        assert small.sum() < large.sum()
        assert large[small].all()
        assert any(np.array_equal(cut == cut[70, 60], small) for cut in cuts)


def test_clicks_and_scribbles_pick_objects():
    image = np.zeros((90, 120, 3), np.uint8)
    image[10:40, 10:50], image[50:80, 60:110] = (250, 40, 40), (40, 90, 250)
    red, blue = image[..., 0] > 200, image[..., 2] > 200
    tree = leffort.segment(image)
    assert np.array_equal(tree.select([(20, 20)]), red)
    assert np.array_equal(tree.select([(20, 20), (70, 60)], [(2, 2)]), red | blue)
    assert np.array_equal(tree.select(ndimage.binary_erosion(blue, iterations=9), red), blue)


@pytest.mark.parametrize("seed", range(5))
def test_every_mark_is_honoured_even_within_one_atom(tree, seed):
    marks = np.random.default_rng(seed).choice(3, tree.shape, p=[0.99, 0.005, 0.005])
    mask = tree.select(marks == 1, marks == 2)
    assert mask[marks == 1].all()
    assert not mask[marks == 2].any()


@pytest.mark.parametrize(
    ("marks", "cause"),
    [(([],), "at least one"), (([(500, 1)],), "outside"), (([(1, 1)], [(1, 1)]), "both")],
)
def test_bad_marks_are_refused(tree, marks, cause):
    with pytest.raises(ValueError, match=cause):
        tree.select(*marks)


def test_the_region_graph_agrees_with_scikit_image(tree, photo):
    labels = tree.cut(n_regions=60)
    ours = tree.graph(labels, photo)
    assert (ours.edges + 1).tolist() == sorted(map(sorted, graph.RAG(labels, connectivity=1).edges))
    for index, region in enumerate(measure.regionprops(labels, photo)):
        top, left, bottom, right = region.bbox
        assert (ours.area[index], *ours.box[index]) == (region.area, left, top, right, bottom)
        assert ours.centroid[index] == pytest.approx(region.centroid[::-1])
        assert ours.mean_color[index] == pytest.approx(region.intensity_mean)
    ucm = tree.ucm()
    cracks = np.r_[
        ucm[1::2, 2:-1:2][labels[:, 1:] != labels[:, :-1]],
        ucm[2:-1:2, 1::2][labels[1:] != labels[:-1]],
    ]
    assert ours.border_length.sum() == len(cracks)
    assert ours.border_length @ ours.border_strength == pytest.approx(cracks.sum())


def test_pictures(tree, photo):
    labels = tree.cut(n_regions=9)
    means = leffort.mean_colors(labels, photo)
    assert np.abs(means[labels == 4] - photo[labels == 4].mean(0)).max() <= 0.5
    changed = (leffort.overlay(labels, photo) != photo).any(2)
    assert changed[:, :-1][labels[:, 1:] != labels[:, :-1]].all()
    assert changed.mean() < 0.2
    assert cv2.imdecode(np.frombuffer(tree._repr_png_(), np.uint8), cv2.IMREAD_UNCHANGED).std() > 5
