"""From folders of photos to a model file. Run it again after a stop, and it carries on."""

from __future__ import annotations

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import nn

from leffort._models.detector import detector_for
from leffort._models.foundation import filled_model
from leffort._models.presets import DATA, packaged_file
from training.data.pool import prepared
from training.data.sources import Source
from training.data.stand_ins import StandIns
from training.fitting.scenes import gather_examples, make_scenes, with_callers_maps, with_network
from training.fitting.stages import ablate, with_gated_cost, with_paper_cost
from training.metadata import layout, read_entries, write_model, write_source
from training.networks.course import distil, labelled
from training.networks.files import DESIGNS, design_of, export, fingerprint, restore
from training.networks.optimise import Schedule

STAGES = ("network", "cost", "paper", "compiled", "ablation")


def _model(name: str) -> Path:
    return packaged_file(name) if name in DESIGNS else Path(name)


def _source(words: list[str]) -> Source:
    times = int(words.pop()[1:]) if words[-1][0] == "x" and words[-1][1:].isdigit() else 1
    photos, *truth = map(Path, words)
    if len(truth) > 1:
        raise ValueError("give each folder of photos its own option")
    return Source(photos, *truth, times=times)  # type: ignore[misc, arg-type]


def parse(arguments: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser("python -m training", description=__doc__)
    add = parser.add_argument
    add("out", type=Path, help="the model file to write")
    for name, meaning in (
        ("--photos", "to train on; a last word such as x3 draws them three times as often"),
        ("--held-out", "for the cost, the levels and the large teacher, but not for the network"),
    ):
        add(name, nargs="+", action="append", default=[], metavar=("PHOTOS", "TRUTH"), help=meaning)
    add("--start", type=_model, default="fast", help="a preset or model file (default: fast)")
    add("--afresh", action="store_true", help="keep its design, but start from random weights")
    add("--teacher", default="best", help="a preset, a model file, or large (default: best)")
    add("--steps", type=int, default=3000)
    add("--minutes", type=float, default=Schedule.minutes, help="end by then, with fewer steps")
    add("--rate", type=float, default=0.005)
    add("--batch", type=int, default=8)
    add("--runs", type=Path, default=Path("runs"), help="for caches and checkpoints")
    add("--stages", nargs="+", choices=STAGES, default=STAGES[:2])
    options = parser.parse_args(arguments)
    try:
        options.photos = [_source(words) for words in options.photos]
        options.held_out = [_source(words) for words in options.held_out]
    except ValueError as error:
        parser.error(str(error))
    options.teacher = None if options.teacher == "large" else _model(options.teacher)
    if "network" in options.stages and not options.photos:
        parser.error("the network needs --photos")
    if set(options.stages) != {"network"} and not options.held_out:
        parser.error("a cost needs --held-out")
    return options


def train(options: Namespace) -> nn.Module:
    cache = options.runs / "cache"
    held_out = [] if options.teacher else prepared(options.held_out, cache)
    pool = labelled(prepared(options.photos, cache), held_out, options.teacher, options.runs)
    torch.manual_seed(0)
    origin = design_of(options.start) if options.afresh else fingerprint(options.start)
    network = DESIGNS[origin]() if options.afresh else restore(options.start)
    schedule = Schedule(options.steps, options.rate, options.batch, options.minutes)
    distil(network, origin, pool, schedule, options.runs)
    return network


def _filled(path: Path) -> Path:
    is_hollow = any(tensor.doc_string for tensor in onnx.load(path).graph.initializer)
    return filled_model(path) if is_hollow else path


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(arguments)
    stages = set(options.stages)
    graph = export(train(options)) if "network" in stages else onnx.load(options.start)
    entries = read_entries(options.start)
    if stages != {"network"}:
        runnable = options.runs / "network.onnx"
        write_model(graph, entries, runnable)
        network = detector_for(_filled(runnable), 1)
        # By its name, best is fetched only if some photo needs it.
        teacher = "best" if options.teacher in (None, _model("best")) else _filled(options.teacher)
        examples = gather_examples(options.held_out, StandIns(teacher, options.runs / "trees"))
        scenes = make_scenes(examples, with_network(network, network.model))
        if "cost" in stages:
            entries = with_gated_cost(entries, scenes)
        if "paper" in stages:
            entries = with_paper_cost(entries, scenes)
        if "ablation" in stages:
            ablate(scenes)
        if "compiled" in stages:
            paper = {key: value for key, value in entries.items() if key.startswith("paper.")}
            for start, maker in (
                ({**layout("callers_map", embedding=False), **paper}, with_callers_maps(network)),
                (layout("no_detector", embedding=False), with_network(None)),
            ):
                write_source(with_gated_cost(start, make_scenes(examples, maker)))
    write_model(graph, entries, options.out)
    # Only the package's own copy goes without the foundation's weights.
    if design_of(options.out) == "best" and not options.out.parent.samefile(DATA):
        shutil.copyfile(filled_model(options.out), options.out)


if __name__ == "__main__":
    main()
