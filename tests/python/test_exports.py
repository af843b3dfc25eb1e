from xml.etree import ElementTree

import numpy as np
import pytest

import leffort
from ragged import ragged_classes, ragged_labels

shapely = pytest.importorskip("shapely")


def shapes_of(labels, simplify=0):
    features = leffort.to_geojson(labels, simplify=simplify, background=0)["features"]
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


def test_svg_has_a_path_in_the_mean_colour_for_each_region():
    paths = ElementTree.fromstring(leffort.to_svg([[1, 2, 2]], np.uint8([[255, 10, 20]])))
    assert [(one.get("fill"), one.get("d")) for one in paths] == [
        ("#ffffff", "M0 0 1 0 1 1 0 1Z"),
        ("#0f0f0f", "M1 0 3 0 3 1 1 1Z"),
    ]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("tolerance", [0, 3])
def test_labels_in_pieces_give_valid_multipolygons(seed, tolerance):
    labels = ragged_classes(seed) + 1
    y, x = np.indices(labels.shape) + 0.5
    shapes = shapes_of(labels, tolerance)
    assert shapely.is_valid(list(shapes.values())).all()
    assert sum(shape.area for shape in shapes.values()) == labels.size
    for label, shape in () if tolerance else shapes.items():
        assert np.array_equal(shapely.contains_xy(shape, x, y), labels == label)


def test_a_selected_mask_has_polygons(tree):
    mask = tree.select([(5, 5), (200, 135)], [(100, 70)])
    rings = [shapely.Polygon(ring) for ring in leffort.polygons(mask)[1]]
    assert sum(one.area if one.exterior.is_ccw else -one.area for one in rings) == mask.sum()


@pytest.mark.parametrize(
    "transform",
    [(2, 0, 10, 0, -3, 50), [[0, 2, 10], [3, 1, 50]], [[1, 2, 3], [4, 9, 6], [0, 0, 1]]],
)
def test_a_transform_moves_polygons_and_outlines_stay_anticlockwise(transform):
    labels = ragged_labels(3)
    a, b, c, d, e, f = np.ravel(transform)[:6]
    moved = leffort.to_geojson(labels, transform=transform)["features"]
    for feature, plain in zip(moved, shapes_of(labels).values(), strict=True):
        shape = shapely.geometry.shape(feature["geometry"])
        assert shape.equals(shapely.affinity.affine_transform(plain, [a, b, d, e, c, f]))
        assert shape.exterior.is_ccw
        assert not any(hole.is_ccw for hole in shape.interiors)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"transform": (500_000, 0.5, 0, 4_100_000, 0, -0.5)}, "from_gdal"),
        ({"transform": (1, 2, 3)}, "six numbers"),
        ({"transform": (1, 2, 1, 2, 4, 1)}, "an area"),
        ({"crs": "EPSG:32631"}, "needs the transform"),
    ],
)
def test_a_bad_transform_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        leffort.to_geojson([[1]], **options)
