"""Clicks and boxes on GrabCut and COCO val, beside SAM 2.1 tiny and OpenCV's grabCut.

python bench/selection.py [METHOD...]    of fast, best, sam and grabcut; all by default
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import cv2
import numpy as np

import leffort
from common import SHARED, Array, heading, mosaic, row, seconds
from leffort.evaluation import evaluate_selection
from leffort.evaluation.clicks import Point, Selector

Method = Callable[[Array], Selector]
GRABCUT, COCO = SHARED / "grabcut", SHARED / "coco-panoptic"
SAM, SAM_SIDE = "facebook/sam2.1-hiera-tiny", 512


def ours(preset: str, image: Array) -> Selector:
    return leffort.segment(image, preset, 1).select


def grabcut(image: Array) -> Selector:
    def select(positive: list[Point], negative: list[Point], box: tuple[int, ...]) -> Array:
        left, top, right, bottom = box
        states = np.zeros(image.shape[:2], np.uint8)
        states[top:bottom, left:right] = cv2.GC_PR_FGD
        if not states.all():  # It needs some background.
            models = np.zeros((1, 65)), np.zeros((1, 65))
            cv2.setRNGSeed(0)
            cv2.grabCut(image, states, (0, 0, 0, 0), *models, 5, cv2.GC_INIT_WITH_MASK)
        return states % 2 == 1

    return select


@cache
def sam_model() -> Any:
    import torch
    from transformers import Sam2Config, Sam2Model

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    config = Sam2Config.from_pretrained(SAM)
    config.prompt_encoder_config.image_size = SAM_SIDE
    config.vision_config.backbone_feature_sizes = [[SAM_SIDE // step] * 2 for step in (4, 8, 16)]
    return Sam2Model.from_pretrained(SAM, config=config).eval()


def sam(image: Array) -> Selector:
    import torch

    model, size = sam_model(), image.shape[1::-1]
    small = cv2.resize(image, (SAM_SIDE, SAM_SIDE)) / 255
    pixels = torch.tensor((small - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).float()
    # Without the instructions for it, bfloat16 would slow SAM many times over.
    is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with torch.autocast("cpu", torch.bfloat16, enabled=is_native):
        features = [
            one.float() for one in model.get_image_embeddings(pixels.permute(2, 0, 1)[None])
        ]
    scale = SAM_SIDE / torch.tensor(size)
    earlier: dict[str, Any] = {}

    def select(positive: list[Point], negative: list[Point], box: tuple[int, ...] | None) -> Array:
        prompt = {}
        if positive or negative:
            prompt["input_points"] = (torch.tensor(positive + negative) * scale)[None, None]
            prompt["input_labels"] = torch.tensor([[[1] * len(positive) + [0] * len(negative)]])
        if box:
            prompt["input_boxes"] = (torch.tensor(box) * scale.repeat(2))[None, None]
        if len(positive + negative) > 1:  # SAM corrects best when it sees its last answer.
            prompt["input_masks"] = earlier["logits"][None, None].clamp(-32, 32)
        ambiguous = not box and len(positive + negative) == 1
        answer = model(image_embeddings=features, multimask_output=ambiguous, **prompt)
        logits = earlier["logits"] = answer.pred_masks[0, 0, answer.iou_scores[0, 0].argmax()]
        return cv2.resize(logits.numpy(), size) > 0

    return select


class Timed:
    """Notes the CPU time from a photo to its first mask, and of each further one."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self.first: list[float] = []
        self.further: list[float] = []

    def __call__(self, image: Array) -> Selector:
        start = time.process_time()
        select = self.method(image)
        pending = [time.process_time() - start]

        def timed(*marks: Any, **box: Any) -> Any:
            start = time.process_time()
            mask = select(*marks, **box)
            taken = time.process_time() - start
            if pending:
                self.first.append(taken + pending.pop())
            else:
                self.further.append(taken)
            return mask

        return timed


def main() -> None:
    methods: dict[str, Method] = {preset: partial(ours, preset) for preset in ("fast", "best")}
    methods |= {"sam": sam, "grabcut": grabcut}
    scores = "GrabCut, clicks to .90", "COCO, clicks to .85", "GrabCut, box IoU", "COCO, box IoU"
    heading("One thread", *scores, "First mask, ms", "Each further one, ms")
    on_grabcut = partial(
        evaluate_selection, photos=GRABCUT / "images", truth=GRABCUT / "masks", void=128
    )
    for name in sys.argv[1:] or methods:
        method = methods.get(name) or partial(ours, name)
        # GrabCut's boxes are the one job that every method can do, so they time the first mask.
        boxed, clicked = Timed(method), Timed(method)
        box_iou = f"{on_grabcut(boxed, clicks=False).summary['box_iou']:.3f}"
        first = f"{1000 * np.median(boxed.first):.1f}"
        if name == "grabcut":
            row(name, "", "", box_iou, "", first, "")
            continue
        noc90 = on_grabcut(clicked, boxes=False).summary["noc90"]
        coco = evaluate_selection(clicked, COCO / "val2017", COCO / "panoptic_val2017.json").summary
        scored = f"{noc90:.2f}", f"{coco['noc85']:.2f}", box_iou, f"{coco['box_iou']:.3f}"
        row(name, *scored, first, f"{1000 * np.median(clicked.further):.1f}")

    heading("A tree's selections, ms", "The first", "Each further click", "Six clicks at once")
    for name, image in ("0.3 MP", mosaic(480, 640)), ("12 MP", mosaic(3000, 4000)):
        tree = leffort.segment(image, threads=1)
        marks: tuple[list[Point], ...] = [], []
        mask, taken = np.zeros(tree.shape, bool), []
        for step in range(1, 7):  # Each is a correction.
            y, x = np.array(tree.shape) * (step + 5) // 17
            marks[int(mask[y, x])].append((x, y))
            taken.append(seconds(tree.select, *marks))
            mask = tree.select(*marks)
        figures = taken[0], np.median(taken[1:]), seconds(tree.select, *marks)
        row(name, *(f"{1000 * one:.1f}" for one in figures))


if __name__ == "__main__":
    main()
