from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure

import leffort

shapely = pytest.importorskip("shapely")


def ragged_labels(seed):
    """Full of holes, single pixels and regions that touch themselves at a corner."""
    rng = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(rng.normal(size=rng.integers(1, 45, 2)), rng.uniform(0, 2))
    return measure.label(np.digitize(field, [-0.03, 0.15]) + seed % 2, connectivity=1)


def shapes_of(labels, simplify=0):
    features = leffort.to_geojson(labels, simplify=simplify)["features"]
    return {one["properties"]["label"]: shapely.geometry.shape(one["geometry"]) for one in features}


@pytest.mark.parametrize("seed", range(30))
def test_polygons_are_valid_and_hold_exactly_their_pixels(seed):
    labels = ragged_labels(seed)
    y, x = np.indices(labels.shape) + 0.5
    shapes = shapes_of(labels)
    assert list(shapes) == list(range(1, labels.max() + 1))
    for label, shape in shapes.items():
        assert shape.is_valid
        assert shape.exterior.is_ccw
        assert shape.area == (labels == label).sum()
        assert np.array_equal(shapely.contains_xy(shape, x, y), labels == label)


@pytest.mark.parametrize("seed", range(1, 30, 2))
@pytest.mark.parametrize("tolerance", [0.8, 2, 50])
def test_simplified_polygons_still_tile_the_image(seed, tolerance):
    labels = ragged_labels(seed)
    exact, simple = (list(shapes_of(labels, one).values()) for one in (0, tolerance))
    assert shapely.is_valid(simple).all()
    assert shapely.area(simple).sum() == shapely.union_all(simple).area == labels.size
    assert (
        shapely.hausdorff_distance(shapely.boundary(exact), shapely.boundary(simple)).max()
        <= tolerance
    )


def test_simplifying_saves_most_vertices(tree):
    exact, simple = (
        shapely.get_num_coordinates(list(shapes_of(tree.cut(), one).values())).sum()
        for one in (0, 1.5)
    )
    assert simple < exact / 3


@pytest.mark.parametrize("seed", range(10))
def test_coco_codes_equal_those_of_pycocotools(tree, seed):
    coco = pytest.importorskip("pycocotools.mask")
    labels = ragged_labels(seed) if seed else tree.cut()
    annotations = leffort.to_coco(labels)["annotations"]
    assert len(annotations) == labels.max()
    for annotation in annotations:
        code = coco.encode(np.asfortranarray(labels == annotation["id"], np.uint8))
        assert annotation["segmentation"] == {
            "size": code["size"],
            "counts": code["counts"].decode(),
        }
        assert (annotation["area"], annotation["bbox"]) == (
            coco.area(code),
            coco.toBbox(code).tolist(),
        )


def test_svg_has_a_path_in_the_mean_colour_for_each_region():
    paths = ElementTree.fromstring(leffort.to_svg([[1, 2, 2]], np.uint8([[255, 10, 20]])))
    assert [(one.get("fill"), one.get("d")) for one in paths] == [
        ("#ffffff", "M0 0 1 0 1 1 0 1Z"),
        ("#0f0f0f", "M1 0 3 0 3 1 1 1Z"),
    ]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [([[1, 2, 1]], "several pieces"), ([[-1, 1]], "renumber"), ([[2**30]], "renumber")],
)
def test_bad_labels_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        leffort.polygons(labels)
