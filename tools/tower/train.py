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
from tools.samples import seed_everything
from tools.tower.batches import STRIP_HEIGHT, deliveries, strips, views
from tools.tower.networks import StripReader, TowerFinder
from tools.training import NetworkSpec, TrainingRun, run_options

PART_WEIGHTS = torch.tensor([0.6, 1.5, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2])


def reader_losses(model: torch.nn.Module, batch: list[Tensor]) -> dict[str, Tensor]:
    pixels, parts, targets, weights, true_faces, face_weights = batch
    rows, seen, faces = (output.float() for output in model(pixels))
    wrong = functional.binary_cross_entropy_with_logits(rows, targets, reduction="none") * weights
    off = functional.smooth_l1_loss(rows, targets, reduction="none", beta=0.3) * weights
    return {
        "inside": 5 * wrong[..., Row.INSIDE].mean(),
        "phase": 2 * off[..., Row.PHASE : Row.HEADING].mean(),
        "heading": 2 * off[..., Row.HEADING : Row.AXIS].mean(),
        "place": off[..., Row.AXIS : Row.SLOTS].mean(),
        "slots": 50 * wrong[..., Row.SLOTS : Row.PUSHED].mean(),
        "pushed": 25 * wrong[..., Row.PUSHED :].mean(),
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


EXAMPLE = torch.zeros(1, STRIP_HEIGHT, STRIP_WIDTH, 4)
FINDER = NetworkSpec(TowerFinder, finder_losses, finder.MODEL, EXAMPLE, ["cells"], [1, 2])
READER = NetworkSpec(
    StripReader, reader_losses, strip_reading.MODEL, EXAMPLE, ["rows", "parts", "faces"], [0, 1]
)


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--finder-steps", default=12000, show_default=True, help="0 keeps the present one.")
@click.option("--reader-steps", default=12000, show_default=True, help="0 keeps the present one.")
@run_options
def main(work: Path, finder_steps: int, reader_steps: int, **options: Any) -> None:
    run = TrainingRun(**options)
    seed_everything(run.seed)
    photographs = load_photographs(work / "photos")
    FINDER.train(partial(deliveries, views, photographs), finder_steps, run)
    READER.train(partial(deliveries, strips, photographs), reader_steps, run)


if __name__ == "__main__":
    main()
