"""Georeferenced rasters, checked by reading the results back with GDAL."""

import json
from pathlib import Path

import numpy as np
import pytest
import tifffile

from folders import contents, labels_in, save

rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")
from rasterio import Affine, features, warp  # noqa: E402
from rasterio.control import GroundControlPoint  # noqa: E402

UTM = {"crs": "EPSG:32631", "transform": Affine(0.5, 0, 500_000, 0, -0.5, 4_100_000)}
PLACES = {
    "utm": UTM,
    "turned": {"crs": "EPSG:3857", "transform": Affine(2, 1, -8e6, 1, -2, -4e6)},
    "south up": {"crs": "EPSG:4326", "transform": Affine(1e-4, 0, 100, 0, 1e-4, -30)},
    "wide": {"crs": "EPSG:3035", "transform": Affine(5000, 0, 4e6, 0, -5000, 4e6)},
    "antimeridian": {"crs": "EPSG:32760", "transform": Affine(100, 0, 810_000, 0, -100, 8.1e6)},
}
LINE = "segment", "in", "-o", "out", "--save", "labels,geojson,geotiff", "--regions", 9


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


def write_raster(pixels, name="in/x.tif", **profile):
    height, width, count = pixels.shape
    size = {"height": height, "width": width, "count": count, "dtype": pixels.dtype}
    with rasterio.open(name, "w", **size, **profile) as raster:
        raster.write(np.moveaxis(pixels, 2, 0))


def assert_in_place(wanted, crs, transform):
    with rasterio.open("out/x.labels.tif") as raster:
        assert (raster.crs, raster.transform, raster.nodata) == (crs, transform, 0)
        assert np.array_equal(raster.read(1), wanted)
    found = json.loads(Path("out/x.geojson").read_text())["features"]
    shapes = [shapely.geometry.shape(one["geometry"]) for one in found]
    assert shapely.is_valid(shapes).all()
    for part in shapely.get_parts(shapes):
        assert part.exterior.is_ccw
        assert -180 <= part.bounds[0] < part.bounds[2] <= min(180, part.bounds[0] + 90)
    back = [
        (warp.transform_geom("EPSG:4326", crs, one["geometry"]), one["properties"]["label"])
        for one in found
    ]
    assert np.array_equal(features.rasterize(back, wanted.shape, transform=transform), wanted)


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_outputs_lie_where_the_raster_lies(photo, command, place):
    write_raster(photo, **place)
    assert command(*LINE) == (0, "", "")
    assert_in_place(labels_in("out/x.labels.png"), **place)
    assert command("segment", ".", "-o", "again", "--save", "labels")[0] == 0
    assert list(contents(Path("again"))) == ["in/x.labels.png"]


@pytest.mark.parametrize("way", ["value", "nan", "alpha"])
def test_no_data_has_no_polygon(photo, command, way):
    has_data = np.tri(*photo.shape[:2], 60, dtype=bool)[..., None]
    pixels, profile = {
        "value": (np.where(has_data, photo, -9999.0), {"nodata": -9999}),
        "nan": (np.where(has_data, photo, np.nan), {}),
        "alpha": (
            np.dstack([photo, has_data * np.uint8(255)]),
            {"photometric": "rgb", "alpha": "yes"},
        ),
    }[way]
    write_raster(pixels, **UTM, **profile)
    assert command(*LINE) == (0, "", "")
    assert_in_place(labels_in("out/x.labels.png") * has_data[..., 0], **UTM)


@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, -1)])
def test_a_turned_tiff_keeps_the_grid_that_gdal_sees(photo, command, orientation, turns):
    keys = 1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, 32631
    tags = [(33550, "d", 3, (0.5, 0.5, 0)), (33922, "d", 6, (0, 0, 0, 5e5, 4.1e6, 0))]
    tags += [(34735, "H", 16, keys), (274, "H", 1, orientation)]
    tifffile.imwrite("in/x.tif", photo, extratags=tags)
    assert command(*LINE) == (0, "", "")
    assert_in_place(np.rot90(labels_in("out/x.labels.png"), turns), **UTM)


@pytest.mark.parametrize("name", ["in/x.png", "in/x.jp2"])
def test_other_formats_have_places_too_and_may_be_moved(photo, command, name):
    for place in (UTM, PLACES["turned"]):
        write_raster(photo, name, **place)
        assert command(*LINE) == (0, "", "")
        assert_in_place(labels_in("out/x.labels.png"), **place)


@pytest.mark.parametrize("cause", ["no reference system", "control points"])
def test_an_unknown_place_on_the_globe_is_refused_and_the_rest_written(photo, command, cause):
    if cause == "control points":
        points = [GroundControlPoint(y, x, 5e5 + x, 4e6 - y) for x, y in [(0, 0), (90, 0), (0, 90)]]
        write_raster(photo, crs=UTM["crs"], gcps=points)
    else:
        save(photo, Path("in/x.jpg"))
        Path("in/x.jgw").write_text("0.5\n0\n0\n-0.5\n500000\n4100000\n")
    status, _, errors = command(*LINE)
    assert (status, cause in errors, errors.count("\n")) == (1, True, 1)
    assert contents(Path("out")).keys() == {"x.labels.png", "x.labels.tif"}


def test_without_the_extra_only_a_georeferenced_file_is_refused(photo, script):
    write_raster(photo, **UTM)
    save(photo, Path("in/plain.tif"))
    source = """
import sys, leffort
sys.modules["rasterio"] = None
for one in leffort.segment_files("in", "out", "geojson"): print(one.error)
"""
    plain, placed = script(source).splitlines()
    assert (plain, "leffort[geo]; run: pip install" in placed) == ("None", True)
    assert list(contents(Path("out"))) == ["plain.geojson"]
