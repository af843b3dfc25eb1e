import struct
import warnings
import zlib

import cv2
import imagecodecs
import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin

import leffort
from leffort.evaluation import evaluate


def with_alpha(image, alpha=255):
    return np.dstack([image, np.broadcast_to(np.uint8(alpha), image.shape[:2])])


FORMS = {
    "uint16": lambda image: image * np.uint16(257),
    "big-endian": lambda image: (image * np.uint16(257)).astype(">u2"),
    "float32": lambda image: image / np.float32(255),
    "float64": lambda image: image / 255,
    "floats to 255": lambda image: image.astype(np.float32),
    "int64": lambda image: image.astype(np.int64),
    "rgba": with_alpha,
    "rgba, 16 bits": lambda image: with_alpha(image) * np.uint16(257),
    "fortran": np.asfortranarray,
    "slice": lambda image: image.repeat(2, axis=1)[:, ::2],
    "negative strides": lambda image: image[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "pillow": Image.fromarray,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dimmed", [1, 12])
def test_the_same_picture_gives_the_same_results(photo, form, dimmed):
    image = photo // dimmed
    assert leffort.segment(FORMS[form](image)).to_bytes() == leffort.segment(image).to_bytes()
    for model in ("default", "paper"):
        assert leffort.estimate_difficulty(
            FORMS[form](image), model
        ) == leffort.estimate_difficulty(image, model)


def test_gray_palette_and_bgr_forms_agree(photo, tree):
    gray = photo[..., 1]
    assert (
        len(
            {
                leffort.segment(one).to_bytes()
                for one in (gray, gray[..., None], np.dstack([gray] * 3))
            }
        )
        == 1
    )
    palette = Image.fromarray(photo).quantize(64)
    assert (
        leffort.segment(palette).to_bytes()
        == leffort.segment(np.asarray(palette.convert("RGB"))).to_bytes()
    )
    assert leffort.segment(photo[..., ::-1].copy(), bgr=True).to_bytes() == tree.to_bytes()


@pytest.mark.parametrize(
    "dim", [lambda image: image.astype(np.uint16) * 16, lambda image: image // 8]
)
def test_12_bit_and_dark_photos_segment_well(photo, tree, dim):
    assert (
        evaluate([leffort.segment(dim(photo))], [tree.cut(n_regions=8)]).summary["cover_ods"] > 0.8
    )


@pytest.mark.parametrize("name", ["a.png", "b.TIFF", "c.WebP", "d.bmp", "фото 写真.PNG"])
def test_lossless_files_give_their_pixels(photo, tmp_path, name):
    Image.fromarray(photo).save(tmp_path / name, lossless=True)
    assert np.array_equal(leffort.read_image(tmp_path / name), photo)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "CMYK", "I;16"])
@pytest.mark.parametrize("compression", [None, "tiff_lzw"])
def test_a_tiff_of_any_mode_reads_as_its_pillow_image(photo, tmp_path, mode, compression):
    image = (
        Image.fromarray(photo[..., 0] * np.uint16([200]))
        if mode == "I;16"
        else Image.fromarray(photo).convert(mode)
    )
    image.save(tmp_path / "x.tif", compression=compression)
    assert np.array_equal(leffort.read_image(tmp_path / "x.tif"), leffort.read_image(image))


@pytest.mark.parametrize(
    ("mode", "options"), [("RGB", {"progressive": True}), ("CMYK", {}), ("L", {})]
)
def test_jpeg_variants_decode(photo, tmp_path, mode, options):
    image = Image.fromarray(photo).convert(mode)
    image.save(tmp_path / "x.JPG", quality=98, subsampling=0, **options)
    assert (
        np.abs(
            leffort.read_image(tmp_path / "x.JPG") - np.asarray(image.convert("RGB"), int)
        ).mean()
        < 3
    )


@pytest.mark.parametrize("suffix", [".png", ".tif", ".ppm", ".jp2"])
def test_16_bit_colour_files_keep_their_low_bits(photo, tmp_path, suffix):
    deep = photo.astype(np.uint16) * 16
    lossless = [cv2.IMWRITE_JPEG2000_COMPRESSION_X1000, 1000] * (suffix == ".jp2")
    cv2.imwrite(str(tmp_path / f"x{suffix}"), deep[..., ::-1], lossless)
    assert np.array_equal(leffort.read_image(tmp_path / f"x{suffix}"), leffort.read_image(deep))
    assert len(np.unique(leffort.read_image(deep))) > 200


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_what_a_viewer_shows(photo, tmp_path, suffix, orientation):
    exif, path = Image.Exif(), tmp_path / f"x{suffix}"
    exif[0x0112] = orientation
    Image.fromarray(photo).save(path, exif=exif)
    with Image.open(path) as first, Image.open(path) as second:
        shown = np.asarray(ImageOps.exif_transpose(first))
        assert np.array_equal(leffort.read_image(path), shown)
        assert np.array_equal(leffort.read_image(second), shown)


@pytest.mark.parametrize("suffix", [".gif", ".ppm", ".jp2", ".avif", ".tga", ".qoi"])
def test_other_still_formats_read_as_pillow_shows_them(photo, tmp_path, suffix):
    Image.fromarray(photo).save(path := tmp_path / f"x{suffix}")
    with Image.open(path) as image:
        assert np.array_equal(leffort.read_image(path), image.convert("RGB"))


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        *[(".jpg", mode) for mode in ("L", "RGB", "CMYK")],
        *[(suffix, "RGBA") for suffix in (".png", ".tif", ".webp", ".bmp", ".avif", ".gif")],
    ],
)
def test_pillows_size_limit_is_neither_obeyed_nor_touched(
    photo, tmp_path, monkeypatch, suffix, mode
):
    exif, path = Image.Exif(), tmp_path / f"x{suffix}"
    exif[0x0112] = 6
    Image.fromarray(photo).convert(mode).save(path, exif=exif)
    wanted, filters = leffort.read_image(path), list(warnings.filters)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert np.abs(leffort.read_image(path) - wanted.astype(int)).max() <= 1
    assert (Image.MAX_IMAGE_PIXELS, warnings.filters) == (100, filters)
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(ValueError, match="truncated"):
        leffort.read_image(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
@pytest.mark.parametrize("exif", [b"junk", b"II*\0\x08\0\0\0\x09\0\x12"])
def test_broken_exif_is_no_reason_to_refuse(photo, tmp_path, suffix, exif):
    Image.fromarray(photo).save(tmp_path / f"x{suffix}", exif=b"Exif\0\0" + exif)
    assert leffort.read_image(tmp_path / f"x{suffix}").shape == photo.shape


def test_huge_or_broken_png_text_is_no_reason_to_refuse(photo, tmp_path, capfd):
    notes, path = PngImagePlugin.PngInfo(), tmp_path / "x.png"
    notes.add_text("workflow", "x" * 5_000_000, zip=True)
    notes.add_text("author", "someone")
    Image.fromarray(photo).save(path, pnginfo=notes, icc_profile=b"not a profile")
    path.write_bytes(path.read_bytes().replace(b"someone", b"another"))
    assert np.array_equal(leffort.read_image(path), photo)
    assert capfd.readouterr() == ("", "")


def test_bands_choose_from_arrays_and_any_file(photo, tmp_path):
    Image.fromarray(photo).save(tmp_path / "x.png")
    assert np.array_equal(leffort.read_image(tmp_path / "x.png", bands=(2, 1, 0)), photo[..., ::-1])
    assert np.array_equal(leffort.read_image(np.dstack([photo, ~photo]), bands=[3, 4, 5]), ~photo)
    with pytest.raises(ValueError, match="from 0 to 2"):
        leffort.read_image(tmp_path / "x.png", bands=(1, 2, 3))


def test_every_png_type_reads_as_libpng_reads_it(shared):
    paths = [
        path for path in (shared / "inputs" / "png").glob("*.png") if not path.name.startswith("x")
    ]
    assert len(paths) >= 20
    for path in paths:
        pixels = imagecodecs.png_decode(path.read_bytes())
        pixels = pixels[..., [0, 0, 0, 1]] if pixels.shape[2:] == (2,) else pixels
        assert np.array_equal(leffort.read_image(path), leffort.read_image(pixels)), path.name


def test_colour_under_full_transparency_has_no_effect(photo):
    alpha = np.zeros(photo.shape[:2], np.uint8)
    alpha[20:120, 30:150] = 255
    scrambled = np.where(alpha[..., None], photo, photo[::-1])
    assert (
        leffort.segment(with_alpha(photo, alpha)).to_bytes()
        == leffort.segment(with_alpha(scrambled, alpha)).to_bytes()
    )


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 2), (2, 1), (3, 3), (7, 5000), (5000, 7), (1, 400_000)]
)
def test_any_size_segments(shape):
    image = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    count = min(2000, shape[0] * shape[1])
    labels = leffort.segment(image).cut(n_regions=count)
    assert (labels.shape, labels.max()) == (shape, count)


@pytest.mark.parametrize(
    "function", [leffort.segment, leffort.estimate_difficulty, leffort.difficulty_map]
)
@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.full((9, 9), np.nan), "NaN"),
        (np.full((9, 9), np.inf), "infinity"),
        (np.zeros((3, 20, 30), np.uint8), "channels-first"),
        (np.zeros((20, 30, 2), np.uint8), "2 channels"),
        (np.zeros((20, 30, 5), np.uint8), "5 channels"),
        (np.zeros((0, 30, 3), np.uint8), "empty"),
        (np.zeros((9, 9), complex), "complex"),
        (None, "NoneType"),
    ],
)
def test_a_bad_array_is_refused_with_its_cause(function, image, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        function(image)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mask": np.ones((3, 3))}, "mask must have the image's shape"),
        ({"mask": np.zeros((8, 8))}, "mask is empty"),
        ({"boundaries": np.ones((3, 3))}, "boundaries must have the image's shape"),
        ({"boundaries": np.full((8, 8), 2.0)}, "0..1"),
        ({"preset": "quick"}, "preset"),
        ({"threads": 0}, "threads"),
        ({"working_megapixels": -1}, "working_megapixels"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        leffort.segment(np.zeros((8, 8)), **options)


def giant_png_header():
    header = b"IHDR" + struct.pack(">IIBBBBB", 20_000, 20_000, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n\0\0\0\x0d"
        + header
        + struct.pack(">I", zlib.crc32(header))
        + b"\0\0\0\x09IDAT"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"just some text", "not a known image"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "HEIC"),
        (giant_png_header(), "250"),
        *((suffix, "truncated") for suffix in (".jpg", ".png", ".tif", ".webp", ".bmp")),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_cause(photo, command, tmp_path, content, cause):
    path = tmp_path / "bad.jpg"
    if isinstance(content, str):
        whole = cv2.imencode(content, photo)[1].tobytes()
        content = whole[: len(whole) // 2]
    if content is not None:
        path.write_bytes(content)
    for arguments in (
        ["segment", path, "-o", tmp_path / "out"],
        ["view", path, "-o", tmp_path / "x.html"],
        ["difficulty", path],
    ):
        status, output, errors = command(*arguments)
        assert (status, output, errors.count("\n")) == (1, "", 1)
        assert "bad.jpg" in errors
        assert cause in errors
