"""TIFF layouts, checked against the samples that were written."""

import logging
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

import leffort
from leffort._input.decode import read_raster

DTYPES = ["u1", "u2", "u4", "i1", "i2", "i4", "f2", "f4", "f8"]
AS_SHOWN = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: np.rot90(a, 2),
    4: lambda a: a[::-1],
    5: lambda a: np.rot90(a, -1)[:, ::-1],
    6: lambda a: np.rot90(a, -1),
    7: lambda a: np.rot90(a)[:, ::-1],
    8: np.rot90,
}


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def write_any_layout(path, rng):
    """Returns the bands and alpha that a viewer would show, and the page to ask for."""
    dtype, count, has_alpha = np.dtype(pick(rng, *DTYPES)), rng.integers(1, 7), rng.random() < 0.4
    shape = (*rng.integers(20, 70, 2), count + has_alpha)
    if dtype.kind == "f":
        samples = rng.normal(0, 900, shape).astype(dtype)
    else:
        samples = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
    if has_alpha:
        samples[..., -1] = rng.integers(0, 2, shape[:2]) * (
            1 if dtype.kind == "f" else np.iinfo(dtype).max
        )
    colors = 3 if count >= 3 and rng.random() < 0.5 else 1
    planar = shape[2] > 1 and rng.random() < 0.5
    compression = pick(rng, None, "lzw", "deflate", "packbits", "zstd", "lzma")
    orientation = rng.integers(1, 9)
    layout = {
        "photometric": "rgb" if colors == 3 else "minisblack",
        "planarconfig": "separate" if planar else "contig" if shape[2] > 1 else None,
        "extrasamples": ["unspecified"] * (count - colors) + ["unassalpha"] * has_alpha,
        "compression": compression,
        "predictor": compression in ("lzw", "deflate") and rng.random() < 0.5,
        "extratags": [(274, "H", 1, orientation, False)],
        "metadata": None,
        **pick(rng, {"tile": (16, 32)}, {"rowsperstrip": 7}, {}),
    }
    order = "<" if layout["predictor"] else pick(rng, "<", ">")
    company = pick(rng, "none", "preview", "overview", "plain overview", "page")
    with tifffile.TiffWriter(path, byteorder=order, bigtiff=rng.random() < 0.3) as file:

        def write(values, **options):
            stored = np.moveaxis(values, 2, 0) if planar else values
            file.write(stored[..., 0] if shape[2] == 1 else stored, **layout, **options)

        if company == "preview":
            write(samples[::3, ::3], subfiletype=1, subifds=pick(rng, 1, None))
        if company == "page":
            write(samples[::-1])
        write(samples)
        if "overview" in company:
            write(samples[::2, ::2], subfiletype=int(company == "overview"))
    shown = AS_SHOWN[orientation](samples)
    alpha = shown[..., -1] if has_alpha else None
    return shown[..., :count], alpha, 1 if company == "page" else None


@pytest.mark.parametrize("seed", range(200))
def test_any_layout_gives_the_samples_that_were_written(tmp_path, capfd, seed):
    rng, path = np.random.default_rng(seed), tmp_path / "x.tif"
    bands, alpha, page = write_any_layout(path, rng)
    count = bands.shape[2]
    chosen = None if count <= 3 and seed % 2 else rng.integers(0, count, pick(rng, 1, 3))
    raster = read_raster(path, chosen, page)
    assert np.array_equal(raster.bands, bands if chosen is None else bands[..., chosen])
    if alpha is None:
        assert raster.alpha is None
    else:
        assert np.array_equal(raster.alpha > 0, alpha > 0)
    shown = leffort.read_image(path, bands=chosen, page=page)
    assert shown.shape == (*bands.shape[:2], 3)
    assert alpha is None or (shown[alpha == 0] == 128).all()
    if page:
        with pytest.raises(ValueError, match=r"2 pages.*--page"):
            leffort.read_image(path, bands=chosen)
    if count > 3:
        with pytest.raises(ValueError, match=f"{count} bands.*--bands"):
            leffort.read_image(path, page=page)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("seed", range(200))
def test_a_truncated_file_is_refused_unless_the_picture_is_whole(tmp_path, caplog, seed):
    rng, path = np.random.default_rng(seed), tmp_path / "x.tif"
    bands, _, page = write_any_layout(path, rng)
    content = path.read_bytes()
    path.write_bytes(content[: rng.integers(8, len(content))])
    try:
        outcome = read_raster(path, 0, page).bands
    except ValueError as error:
        outcome = str(error)
    assert "truncated" in outcome if type(outcome) is str else (outcome == bands[..., :1]).all()
    assert not caplog.records


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *[(mode, "jpeg") for mode in ("L", "RGB", "YCbCr", "CMYK")],
        *[("1", kind) for kind in (None, "group3", "group4", "tiff_ccitt")],
        *[(mode, "tiff_lzw") for mode in ("P", "CMYK", "YCbCr", "LAB")],
    ],
)
def test_any_colour_model_is_turned_once(photo, tmp_path, mode, compression, orientation):
    image = Image.fromarray(photo).convert(mode)
    quality = {"quality": 98} if compression == "jpeg" else {}
    image.save(tmp_path / "x.tif", tiffinfo={274: orientation}, compression=compression, **quality)
    shown = AS_SHOWN[orientation](np.asarray(image.convert("RGB"), int))
    assert np.abs(leffort.read_image(tmp_path / "x.tif") - shown).mean() < 2


@pytest.mark.parametrize("orientation", range(1, 9))
def test_subsampled_ycbcr_without_jpeg(photo, tmp_path, orientation):
    gray = photo[:40, :60, 1]
    blocks = gray.reshape(20, 2, 30, 2).swapaxes(1, 2).reshape(-1, 4)
    pixels = np.c_[blocks, np.full((600, 2), 128, np.uint8)].tobytes()
    tags = {256: 60, 257: 40, 258: 8, 259: 1, 262: 6, 273: 8, 274: orientation, 277: 3, 278: 40}
    entries = [struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items()]
    entries += [struct.pack("<HHII", 279, 4, 1, 3600), struct.pack("<HHIHH", 530, 3, 2, 2, 2)]
    header = b"II*\0" + struct.pack("<I", 3608)
    (tmp_path / "x.tif").write_bytes(header + pixels + b"\x0b\0" + b"".join(entries) + bytes(4))
    found = leffort.read_image(tmp_path / "x.tif")
    assert np.array_equal(found[..., 1], AS_SHOWN[orientation](gray))


@pytest.mark.parametrize("bits", [1, 2, 4, 8, 12, 16])
@pytest.mark.parametrize("photometric", ["minisblack", "miniswhite"])
def test_gray_of_any_depth_runs_from_black_to_white(tmp_path, bits, photometric):
    white = 2**bits - 1
    ramp = np.linspace(0, white, 64).round().astype("u1" if bits <= 8 else "u2")
    stored = np.tile(white - ramp if photometric == "miniswhite" else ramp, (8, 1))
    # Packed here, since only the imagecodecs that needs NumPy 2 can do it.
    packed = np.packbits((stored[..., None] >> np.arange(bits)[::-1] & 1).reshape(8, -1), axis=1)
    tifffile.imwrite(tmp_path / "x.tif", packed, photometric=photometric, byteorder=">")
    with tifffile.TiffFile(tmp_path / "x.tif", mode="r+b") as file:
        file.pages.first.tags["ImageWidth"].overwrite(len(ramp))
        file.pages.first.tags["BitsPerSample"].overwrite(bits)
    found = read_raster(tmp_path / "x.tif").bands[0, :, 0]
    assert np.array_equal(found, ramp * (255 // white if bits < 8 else 1))


@pytest.mark.parametrize(("dtype", "white"), [("u1", 255), ("u2", 65535), ("f4", 1)])
@pytest.mark.parametrize("most", [1, 0.6])
def test_premultiplied_alpha_counts_once(photo, tmp_path, dtype, white, most):
    alpha = np.linspace(0, most, photo.shape[1])[:, None] * np.ones((len(photo), 1, 1))
    stored = np.dstack([photo / 255 * alpha, alpha]) * white
    stored = (stored if white == 1 else stored.round()).astype(dtype)
    tifffile.imwrite(tmp_path / "x.tif", stored, photometric="rgb", extrasamples=["assocalpha"])
    shown = photo * alpha + 128 * (1 - alpha)
    assert np.abs(leffort.read_image(tmp_path / "x.tif") - shown).max() < 2


@pytest.mark.parametrize(
    ("dtype", "fill", "tag"),
    [
        ("i2", -9999, "-9999"),
        ("u2", 0, "0"),
        ("f4", np.nan, None),
        ("f4", np.nan, "nan"),
        ("f4", -3.4028235e38, "-3.40282e+38"),
        ("f4", -99.9, "-99.9"),
    ],
)
def test_no_data_is_a_mask(photo, tmp_path, command, dtype, fill, tag):
    inside = np.tri(*photo.shape[:2], 90, bool)
    heights = (photo[..., 1] * 3.0 + 250).astype(dtype)
    tags = [(42113, "s", 0, tag)] if tag else []
    tifffile.imwrite(
        tmp_path / "x.tif", np.where(inside, heights, fill).astype(dtype), extratags=tags
    )
    wanted = leffort.segment(heights, mask=inside).cut()
    assert np.array_equal(leffort.segment(tmp_path / "x.tif").cut(), wanted)
    assert command("segment", tmp_path / "x.tif", "-o", tmp_path / "out")[0] == 0
    assert np.array_equal(Image.open(tmp_path / "out" / "x.labels.png"), wanted)


def test_commands_take_bands_and_a_page(photo, tmp_path, command):
    stack = np.stack([np.dstack([photo[::-1]] * 2), np.dstack([~photo, photo])])
    path, choice = tmp_path / "x.tif", ("--bands", "3,4,5", "--page", 1)
    tifffile.imwrite(path, stack, photometric="minisblack", planarconfig="contig")
    for words in ("segment", "-o", tmp_path / "o"), ("view", "-o", tmp_path / "v"), ("difficulty",):
        assert "--page" in command(*words, path)[2]
        assert command(*words, path, *choice)[::2] == (0, "")
    assert np.array_equal(Image.open(tmp_path / "o" / "x.labels.png"), leffort.segment(photo).cut())


def test_a_page_that_is_a_mask_is_one(photo, tmp_path):
    inside = np.tri(*photo.shape[:2], 90, bool)
    with tifffile.TiffWriter(tmp_path / "x.tif") as file:
        file.write(photo)
        file.write(inside, photometric="mask", subfiletype=4)
    assert np.array_equal(leffort.segment(tmp_path / "x.tif").cut() > 0, inside)


@pytest.mark.parametrize(
    "layout", [{"imagej": True, "truncate": True}, {"volumetric": True, "tile": (16, 16)}, {}]
)
def test_each_plane_of_a_stack_is_a_page(photo, tmp_path, layout):
    stack = np.stack([np.roll(photo[..., 0], shift) for shift in range(5)])
    tifffile.imwrite(tmp_path / "x.tif", stack, photometric="minisblack", **layout)
    assert np.array_equal(leffort.read_image(tmp_path / "x.tif", page=3)[..., 0], stack[3])
    with pytest.raises(ValueError, match="5 pages"):
        leffort.read_image(tmp_path / "x.tif")
    with pytest.raises(ValueError, match="from 0 to 4"):
        leffort.read_image(tmp_path / "x.tif", page=5)


@pytest.mark.parametrize("tag", [270, 282, 700, 34665, 34675, 42113, 330])
def test_broken_metadata_on_sound_pixels_is_passed_over(photo, tmp_path, caplog, tag):
    path = tmp_path / "x.tif"
    tifffile.imwrite(path, photo, extratags=[(65000, "I", 3, (1, 2, 3))])
    with tifffile.TiffFile(path) as file:
        place = file.pages[0].tags[65000].offset
    content = bytearray(path.read_bytes())
    struct.pack_into("<HHII", content, place, tag, 4, 1 + tag % 3, 2**31)
    path.write_bytes(content)
    assert np.array_equal(leffort.read_image(path), photo)
    assert not caplog.records
    logging.getLogger("tifffile").warning("the host's own")
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("samples", "options", "cause"),
    [
        (np.zeros((8, 8), "c8"), {}, "complex"),
        (np.zeros((8, 8, 3), "u1"), {"photometric": "itulab"}, "colour model"),
    ],
)
def test_a_sound_file_that_is_not_read_is_not_called_damaged(tmp_path, samples, options, cause):
    tifffile.imwrite(tmp_path / "x.tif", samples, **options)
    with pytest.raises(ValueError, match=cause) as caught:
        leffort.read_image(tmp_path / "x.tif")
    assert "damaged" not in str(caught.value).removeprefix(str(tmp_path))
