"""From folders of photos to a model file. Run it again after a stop, and it carries on."""

from __future__ import annotations

import hashlib
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch

from leffort._models.detector import detector_for
from leffort._models.foundation import filled_model
from leffort._models.presets import DATA
from training.data.pool import Source, Teacher
from training.fitting.scenes import gather_examples, make_scenes, with_callers_maps, with_network
from training.fitting.stages import ablate, with_gated_cost, with_paper_cost
from training.metadata import layout, read_entries, write_model, write_source
from training.networks.files import DESIGNS, design_of, export, fingerprint, restore
from training.networks.optimise import Schedule, optimise

STAGES = ("network", "cost", "paper", "compiled", "ablation")


def _model(name: str) -> Path:
    return DATA / f"{name}.onnx" if name in DESIGNS else Path(name)


def parse(arguments: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser("python -m training", description=__doc__)
    add = parser.add_argument
    add("out", type=Path, help="the model file to write")
    for name, truth, meaning in (
        ("--photos", "MASKS", "to train on, perhaps with masks of some objects"),
        ("--segmented", "TRUTH", "to train on, with people's whole segmentations"),
        ("--held-out", "TRUTH", "for the cost and levels, and never for the network"),
    ):
        folders = {"nargs": "+", "action": "append", "default": [], "type": Path}
        add(name, metavar=("PHOTOS", truth), help=meaning, **folders)  # type: ignore[arg-type]
    add("--start", type=_model, default="fast", help="a preset or model file (default: fast)")
    add("--afresh", action="store_true", help="keep its design, but start from random weights")
    add("--thaw", action="store_true", help="train its first layers too, which is slower")
    add("--teacher", type=_model, default="best", help="labels the photos (default: best)")
    add("--steps", type=int, default=15_000)
    add("--rate", type=float, default=0.012)
    add("--batch", type=int, default=Schedule.batch)
    add("--runs", type=Path, default=Path("runs"), help="for caches and checkpoints")
    add("--stages", nargs="+", choices=STAGES, default=STAGES[:2])
    options = parser.parse_args(arguments)
    if any(len(one) > 2 for one in options.photos + options.segmented + options.held_out):
        parser.error("give each folder of photos its own option")
    if any(len(one) < 2 for one in options.segmented):
        parser.error("--segmented needs a folder of truth too")
    if "network" in options.stages and not options.photos + options.segmented:
        parser.error("the network needs --photos or --segmented")
    if set(options.stages) != {"network"} and not options.held_out:
        parser.error("a cost needs --held-out")
    return options


def train(options: Namespace, teacher: Teacher) -> onnx.ModelProto:
    sources = [Source(*folders) for folders in options.photos]
    sources += [Source(photos, truth, True) for photos, truth in options.segmented]
    pool = [path for source in sources for path in teacher.samples(source)]
    torch.manual_seed(0)
    network = DESIGNS[design_of(options.start)]() if options.afresh else restore(options.start)
    for layer in [] if options.afresh or options.thaw else network.settled_layers():
        layer.requires_grad_(False)
    schedule = Schedule(options.steps, options.rate, options.batch)
    recipe = [fingerprint(options.start), options.afresh, options.thaw, schedule]
    key = hashlib.sha256(str([recipe, [path.parts[-3:] for path in pool]]).encode()).hexdigest()
    optimise(network, pool, schedule, options.runs / "checkpoints" / f"{key[:16]}.pt")
    return export(network)


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(arguments)
    stages, teacher = set(options.stages), Teacher(options.teacher, options.runs / "cache")
    graph = train(options, teacher) if "network" in stages else onnx.load(options.start)
    entries = read_entries(options.start)
    if stages != {"network"}:
        runnable = options.runs / "network.onnx"
        write_model(graph, entries, runnable)
        is_hollow = design_of(runnable) == "best"
        network = detector_for(filled_model(runnable) if is_hollow else runnable, 1)
        examples = gather_examples([Source(*folders) for folders in options.held_out], teacher)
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
