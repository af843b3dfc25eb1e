"""From sources to a trained network: the teacher learns the truth, and the network the teacher."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import nn

from training.data.pool import Entry, drawings, mosaics, with_share
from training.data.teaching import taught
from training.networks.files import fingerprint, restore
from training.networks.optimise import CROP, Schedule, optimise
from training.networks.teacher import TeacherNetwork

TEACHER_SCHEDULE = Schedule(steps=3000, rate=0.02, batch=16)
TEACHER_SHARES = {"people": 0.42, "objects": 0.2, "mask": 0.38}
DRAWN_SHARE, TILED_SHARE, PHOTOS_FOR_A_DRAWING = 0.05, 0.1, 8


def _key(entries: Sequence[Entry], *settings: object) -> str:
    pool = [(entry.path.parts[-2:], entry.times) for entry in entries]
    return hashlib.sha256(str([pool, settings]).encode()).hexdigest()[:16]


def _with_mosaics(pool: Sequence[Entry], runs: Path) -> list[Entry]:
    tiled = mosaics(pool, min(len(pool), int(15 * len(pool) ** 0.5)), runs / "cache")
    return with_share(pool, 1 - TILED_SHARE) + with_share(tiled, TILED_SHARE)


def _teachers_lessons(entries: Sequence[Entry], runs: Path) -> list[Entry]:
    if not any(entry.kind == "people" for entry in entries):
        raise ValueError("the large teacher needs some photos that people segmented")
    return [
        entry
        for kind, share in TEACHER_SHARES.items()
        for entry in with_share(_with_mosaics([e for e in entries if e.kind == kind], runs), share)
    ]


def labelled(
    pool: Sequence[Entry], held_out: Sequence[Entry], teacher: Path | None, runs: Path
) -> list[Entry]:
    """Without a model file to teach, the large teacher is trained on all the truth."""
    photos = _with_mosaics(pool, runs)
    if teacher:
        return taught(photos, partial(restore, teacher), runs / "cache" / fingerprint(teacher))
    lessons = _teachers_lessons([*pool, *held_out], runs)
    name = f"teacher-{_key(lessons, TEACHER_SCHEDULE)}"

    def trained() -> nn.Module:
        torch.manual_seed(0)
        network = TeacherNetwork()
        optimise(network, lessons, TEACHER_SCHEDULE, runs / f"{name}.pt", is_small=False)
        return network

    return taught(photos, trained, runs / "cache" / name)


def distil(
    network: nn.Module, origin: str, pool: Sequence[Entry], schedule: Schedule, runs: Path
) -> None:
    """`origin` names the starting weights."""
    drawn = drawings(len(pool) // PHOTOS_FOR_A_DRAWING + 1, CROP, runs / "cache")
    lessons = with_share(pool, 1 - DRAWN_SHARE) + with_share(drawn, DRAWN_SHARE)
    optimise(network, lessons, schedule, runs / f"network-{_key(pool, origin, schedule)}.pt")
