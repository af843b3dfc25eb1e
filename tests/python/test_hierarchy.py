import hashlib
from pathlib import Path

import cv2
import numpy as np
import pytest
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
        (lambda content: content[:8] + b"\3" + content[9:], "newer"),
        (lambda content: b"GIF89a" + content, "not a .leffort"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(tree, tmp_path, spoil, cause):
    (tmp_path / "x.leffort").write_bytes(spoil(tree.to_bytes()))
    with pytest.raises(ValueError, match=f"x.leffort.*{cause}"):
        leffort.load(tmp_path / "x.leffort")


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
