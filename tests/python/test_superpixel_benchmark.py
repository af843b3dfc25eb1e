import json

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage.segmentation import slic

from leffort.evaluation import evaluate_superpixels, superpixel_measures


def test_the_measures_equal_their_definitions(photo, tree):
    labels, truth = slic(photo, 60), tree.cut(n_regions=7)
    regions = [labels == label for label in np.unique(labels)]
    voted, means = np.zeros_like(truth), np.zeros(photo.shape)
    leaks = roundness = 0
    for region in regions:
        shared = np.bincount(truth[region])
        voted[region], means[region] = shared.argmax(), photo[region].mean(0)
        leaks += np.minimum(shared, region.sum() - shared).sum()
        sides = sum(np.diff(np.pad(region, 1), axis=axis).sum() for axis in (0, 1))
        roundness += region.mean() * 4 * np.pi * region.sum() / sides**2

    def border(one):
        return (np.diff(one, axis=0, append=one[-1:]) | np.diff(one, append=one[:, -1:])) != 0

    def found(result):
        return (ndimage.distance_transform_edt(~border(result))[border(truth)] <= 2).mean()

    assert superpixel_measures(labels, truth, photo) == pytest.approx(
        {
            "count": len(regions),
            "pieces": sum(ndimage.label(region)[1] for region in regions),
            "asa": (voted == truth).mean(),
            "undersegmentation_error": leaks / truth.size,
            "boundary_recall": found(labels),
            "border_found": found(voted),
            "explained_variance": means.var((0, 1)).sum() / photo.var((0, 1)).sum(),
            "compactness": roundness,
        }
    )


def test_a_hierarchy_or_its_contour_map_is_cut_at_the_counts(tree):
    truth = [tree.cut(n_regions=7)]
    table = evaluate_superpixels([tree], truth, counts=(50, 3, 9000)).per_level
    assert table["count"].tolist() == [3, 50, 9000]
    assert table["asa"][0] < table["asa"][1] == 1
    assert 40 <= evaluate_superpixels([tree.ucm()], truth, counts=[50]).per_level["count"][0] <= 50


def test_the_command_takes_a_folder_for_each_setting(photo, tree, tmp_path, command):
    pictures = {"photos": photo, "truth": tree.cut(n_regions=7).astype(np.uint8)}
    pictures |= {f"slic/{count}": slic(photo, count).astype(np.uint16) for count in (100, 30)}
    for folder, values in pictures.items():
        (tmp_path / folder).mkdir(parents=True)
        Image.fromarray(values).save(tmp_path / folder / "a.png")
    words = "evaluate", tmp_path / "slic", tmp_path / "truth", "--superpixels"
    outputs = "--plot", tmp_path / "plot.png", "-o", tmp_path / "tables"
    status, output, errors = command(*words, "--photos", tmp_path / "photos", "--json", *outputs)
    assert (status, errors) == (0, "")
    wanted = [
        superpixel_measures(pictures[f"slic/{n}"], pictures["truth"], photo) for n in (30, 100)
    ]
    for name in ("count", "asa", "explained_variance"):
        assert json.loads(output)[name] == [one[name] for one in wanted]
    assert Image.open(tmp_path / "plot.png").width > 500
    assert len((tmp_path / "tables" / "per_image.csv").read_text().split()) == 3
    assert f"{wanted[0]['asa']:.4f}" in command(*words)[1]
