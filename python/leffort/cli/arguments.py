"""Every command's arguments."""

from __future__ import annotations

from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn

from leffort import __version__
from leffort._models.presets import PRESETS
from leffort.cli.printing import printable


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}; see {self.prog} --help\n")


def build_parser() -> ArgumentParser:
    parser = _Parser("leffort", description="A photo in, its whole hierarchy of regions out.")
    parser.add_argument("--version", action="version", version=f"leffort {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module, add_arguments, summary in [
        ("segment", "segmenting", _segment, "write the regions of photos or whole folders"),
        ("view", "segmenting", _view, "write a web page for exploring one photo's hierarchy"),
        ("cutout", "cutout", _cutout, "cut an object out of a photo, with a soft edge"),
        (
            "model",
            "segmenting",
            _model,
            "print the path of a preset's ONNX file, making it if need be",
        ),
        ("evaluate", "scoring", _evaluate, "score any method's edges, regions or superpixels"),
        ("benchmark", "scoring", _benchmark, "segment, time and score a set of photos"),
        ("difficulty", "difficulty", _difficulty, "list photos from the hardest to the easiest"),
        (
            "fit-difficulty",
            "difficulty",
            _fit_difficulty,
            "fit a difficulty model to your own scores",
        ),
        (
            "study-difficulty",
            "difficulty",
            _study_difficulty,
            "repeat the difficulty paper's study",
        ),
    ]:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=(module, name.replace("-", "_")))
        add_arguments(command)
    return parser


def _preset(parser: ArgumentParser) -> None:
    named = f"{', '.join(PRESETS)} or a model file (default: fast)"
    parser.add_argument("--preset", default="fast", help=named)


def _analysis(parser: ArgumentParser) -> None:
    _preset(parser)
    parser.add_argument(
        "--working-megapixels",
        type=float,
        metavar="MP",
        help="the network sees the photo at this size; inf is native (default: 0.15)",
    )


def _workers(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="cores to use (default: all)")


def _overwrite(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="in the output folder, replace even files that leffort did not write or you edited",
    )


def number_list(text: str) -> tuple[int, ...]:
    return tuple(int(number) for number in text.split(","))


def _reading(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bands", type=number_list, metavar="R,G,B", help="which three, or one, counted from 0"
    )
    parser.add_argument("--page", type=int, metavar="N", help="of a stack, counted from 0")


def _photos(parser: ArgumentParser) -> None:
    _reading(parser)
    parser.add_argument(
        "photos", nargs="+", type=Path, metavar="PHOTOS", help="files, or folders to walk"
    )
    _overwrite(parser)
    _workers(parser)


def _segment(parser: ArgumentParser) -> None:
    _photos(parser)
    parser.add_argument("-o", "--out", type=Path, required=True, help="the output folder")
    parser.add_argument(
        "--save",
        default="labels,overlay",
        metavar="KINDS",
        help="any of labels,overlay,ucm,tree,geojson,geotiff,svg,coco (default: labels,overlay)",
    )
    _analysis(parser)
    cut = parser.add_mutually_exclusive_group()
    cut.add_argument("--regions", type=int, metavar="N", help="cut into exactly N regions")
    cut.add_argument(
        "--level", type=float, metavar="T", help="cut at this level, 0 to 1; higher is coarser"
    )
    cut.add_argument("--superpixels", type=int, metavar="N", help="exactly N regions of even size")
    parser.add_argument(
        "--compactness", type=float, metavar="C", help="of superpixels, 0 to 100 (default: 1)"
    )
    parser.add_argument("--min-area", type=int, metavar="A", help="no region has under A pixels")
    parser.add_argument(
        "--simplify", type=float, default=0, metavar="PIXELS", help="how far polygons may stray"
    )
    parser.add_argument(
        "--coco-masks",
        choices=("polygons", "rle"),
        default="polygons",
        help="rle is run-length codes (default: polygons)",
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster, on shared storage"
    )


def _view(parser: ArgumentParser) -> None:
    parser.add_argument("photo", type=Path)
    _reading(parser)
    parser.add_argument(
        "-o", "--out", type=Path, required=True, metavar="PAGE", help="the HTML file"
    )
    _analysis(parser)


def point(text: str) -> tuple[float, float]:
    x, y = map(float, text.split(","))
    return x, y


def box(text: str) -> tuple[float, ...]:
    left, top, right, bottom = map(float, text.split(","))
    return left, top, right, bottom


def _cutout(parser: ArgumentParser) -> None:
    parser.add_argument("photo", type=Path)
    _reading(parser)
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="PNG")
    parser.add_argument("--box", type=box, metavar="X0,Y0,X1,Y1", help="round the object")
    for name, place in ("--click", "on the object"), ("--avoid", "not on it"):
        parser.add_argument(
            name,
            type=point,
            action="append",
            default=[],
            metavar="X,Y",
            help=f"{place}; repeatable",
        )
    parser.add_argument("--mask", type=Path, metavar="FILE", help="another tool's, in their place")
    _analysis(parser)


def _model(parser: ArgumentParser) -> None:
    parser.add_argument("preset", choices=("draft", "fast", "best"))
    parser.add_argument(
        "--backbone",
        type=Path,
        metavar="DIR",
        help="holds best's model.safetensors, to skip the download",
    )


def _scoring(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--levels", type=int, default=99, metavar="N", help="thresholds (default: 99)"
    )
    parser.add_argument(
        "--radius",
        type=float,
        metavar="R",
        help="for matching, as a share of the diagonal (default: 0.0075)",
    )
    parser.add_argument(
        "--truth-kind", choices=("labels", "edges"), help="what the truth's pictures hold"
    )
    parser.add_argument("--void", type=int, metavar="LABEL", help="leave out this label's pixels")
    _reading(parser)
    parser.add_argument(
        "--human", action="store_true", help="also score the annotators against each other"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the curves")
    parser.add_argument(
        "-o", "--out", type=Path, metavar="DIR", help="write the official text files and CSV tables"
    )
    _overwrite(parser)
    _workers(parser)


def _evaluate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "results", nargs="+", type=Path, metavar="RESULTS", help="a folder for each method"
    )
    parser.add_argument(
        "truth", type=Path, metavar="TRUTH", help="a folder of .mat files or PNGs, or a COCO file"
    )
    parser.add_argument(
        "--kind",
        choices=("edges", "labels", "mat", "tree"),
        help="what the PNGs hold, or which files to take",
    )
    parser.add_argument(
        "--nms", action="store_true", help="thin soft edges by non-maximum suppression"
    )
    parser.add_argument("--polarity", choices=("bright", "dark"), help="of an edge map's edges")
    parser.add_argument("--superpixels", action="store_true", help="run the superpixel benchmark")
    parser.add_argument("--photos", type=Path, metavar="DIR", help="for its explained variance")
    parser.add_argument(
        "--counts",
        type=number_list,
        metavar="N,N",
        help="for its cuts of hierarchies (default: 200,600,1200,5000)",
    )
    _scoring(parser)


def _bsds(parser: ArgumentParser) -> None:
    parser.add_argument("bsds", type=Path, metavar="BSDS_DIR", help="holds images and groundTruth")


def _benchmark(parser: ArgumentParser) -> None:
    parser.add_argument(
        "bsds", type=Path, metavar="DIR", help="laid out as BSDS500 or COCO is, or just photos"
    )
    parser.add_argument("--truth", type=Path, help="for a folder of photos, as evaluate takes it")
    parser.add_argument("--split", default="test", help="train, val or test (default: test)")
    _preset(parser)
    _scoring(parser)


def _difficulty(parser: ArgumentParser) -> None:
    _photos(parser)
    parser.add_argument("--model", default="default", help="default, paper, or a model's JSON file")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the table")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument("--maps", type=Path, metavar="DIR", help="write where each photo is hard")


def _scores(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scores", type=Path, metavar="CSV", help="photo names, then scores from 0 to 1"
    )
    parser.add_argument("--column", help="the scores' heading, if there are several")


def _fit_difficulty(parser: ArgumentParser) -> None:
    parser.add_argument(
        "photos", type=Path, metavar="PHOTOS", help="the folder of the scored photos"
    )
    _reading(parser)
    _scores(parser)
    parser.add_argument(
        "-o", "--out", type=Path, required=True, metavar="MODEL", help="the JSON file"
    )
    parser.add_argument(
        "--features", choices=("boundary", "paper"), default="boundary", help="default: boundary"
    )
    _workers(parser)


def _study_difficulty(parser: ArgumentParser) -> None:
    _bsds(parser)
    _scores(parser)
    parser.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR", help="for the table and plots"
    )
    _overwrite(parser)
    parser.add_argument(
        "--repeats",
        type=int,
        default=100,
        metavar="N",
        help="of the cross-validation (default: 100)",
    )
