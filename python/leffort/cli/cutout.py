"""The cutout command."""

from __future__ import annotations

from argparse import Namespace

from leffort._cut_out import cut_out
from leffort._input.pixels import read_picture
from leffort._segment import segment
from leffort._support.files import check_not_input, write_whole
from leffort._support.png import png_bytes


def cutout(options: Namespace) -> None:
    if options.out.suffix.lower() != ".png":
        raise ValueError(f"{options.out}: a cut-out is a PNG, so its name must end in .png")
    if bool(options.mask) == bool(options.box or options.click) or (options.mask and options.avoid):
        raise ValueError("point at the object with --box or --click, or else give its --mask")
    check_not_input(options.out, [options.photo, *filter(None, [options.mask])])
    picture = read_picture(options.photo, bands=options.bands, page=options.page)
    mask = options.mask
    if mask is None:
        tree = segment(picture, options.preset, working_megapixels=options.working_megapixels)
        mask = tree.select(options.click, options.avoid, box=options.box)
    write_whole(options.out, png_bytes(cut_out(mask, picture)))
