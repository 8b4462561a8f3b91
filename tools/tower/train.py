"""Train the tower reader's two networks: python -m tools.tower.train WORK_FOLDER."""

from functools import partial
from pathlib import Path
from typing import Any

import click
import torch
from torch import Tensor
from torch.nn import functional

from rig.vision.tower import finder, strip_reading
from rig.vision.tower.network_io import STRIP_WIDTH, Cell, Row
from tools.photographs import load_photographs
from tools.tower.backdrops import Backdrops
from tools.tower.batches import STRIP_HEIGHTS, drawn_ahead, strip_batch, view_batch
from tools.tower.examples import load_pool
from tools.tower.networks import StripReader, TowerFinder
from tools.training import NetworkSpec, TrainingRun, run_options, seed_everything

PART_WEIGHTS = torch.tensor([0.6, 1.5, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2])

EXAMPLE = torch.zeros(1, max(STRIP_HEIGHTS), STRIP_WIDTH, 4)
FINDER = NetworkSpec(TowerFinder, finder.MODEL, EXAMPLE, ["cells"], [1, 2])
READER = NetworkSpec(StripReader, strip_reading.MODEL, EXAMPLE, ["rows", "parts", "faces"], [0, 1])


def reader_losses(model: torch.nn.Module, batch: list[Tensor]) -> dict[str, Tensor]:
    pixels, parts, targets, weights, true_faces, face_weights = batch
    rows, seen, faces = (output.float() for output in model(pixels))
    wrong = functional.binary_cross_entropy_with_logits(rows, targets, reduction="none") * weights
    off = functional.smooth_l1_loss(rows, targets, reduction="none", beta=0.3) * weights
    return {
        "inside": 3 * wrong[..., Row.INSIDE].mean(),
        "phase": 2 * off[..., Row.PHASE : Row.HEADING].mean(),
        "heading": 2 * off[..., Row.HEADING : Row.AXIS].mean(),
        "place": off[..., Row.AXIS : Row.LEFT_SLOTS].mean(),
        "slots": 30 * wrong[..., Row.LEFT_SLOTS :].mean(),
        "faces": 0.1 * ((faces - true_faces).abs().mean(2) * face_weights).mean(),
        "parts": functional.cross_entropy(seen, parts.long(), PART_WEIGHTS),
    }


def finder_losses(model: torch.nn.Module, batch: list[Tensor]) -> dict[str, Tensor]:
    pixels, targets = batch
    cells = model(pixels).float()
    wrong = functional.binary_cross_entropy_with_logits(cells, targets, reduction="none")
    off = functional.smooth_l1_loss(cells, targets, reduction="none", beta=0.1)
    on_tower = targets[:, Cell.TOWER] / targets[:, Cell.TOWER].sum().clamp(min=1)
    return {
        "tower": 5 * wrong[:, Cell.TOWER].mean(),
        "others": 10 * wrong[:, Cell.LOOSE : Cell.AXIS].mean(),
        "axis": (off[:, Cell.AXIS] * on_tower).sum(),
        "scale": 2 * (off[:, Cell.SCALE] * on_tower).sum(),
    }


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--shards", default=64, show_default=True, help="Of 250 renders and 90 MB each.")
@click.option("--finder-steps", default=5000, show_default=True, help="0 keeps the present one.")
@click.option("--reader-steps", default=30000, show_default=True, help="0 keeps the present one.")
@run_options
def main(work: Path, shards: int, finder_steps: int, reader_steps: int, **options: Any) -> None:
    run = TrainingRun(**options)
    backdrops = Backdrops(seed_everything(run.seed), load_photographs(work / "photos"))
    pool = load_pool(work / "pool", run.seed, range(shards))
    if finder_steps:
        views = drawn_ahead(partial(view_batch, pool=pool, backdrops=backdrops), run.seed)
        FINDER.train(lambda model, _: finder_losses(model, next(views)), finder_steps, run)
    if reader_steps:
        strips = drawn_ahead(partial(strip_batch, pool=pool, backdrops=backdrops), run.seed)
        READER.train(lambda model, _: reader_losses(model, next(strips)), reader_steps, run)


if __name__ == "__main__":
    main()
