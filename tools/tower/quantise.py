"""Make the tower's strip readers quicker, by running their wide layers on whole numbers.

python -m tools.tower.quantise WORK_FOLDER

The last layers stay in floating point, because rounding there doubles the error and saves little.
"""

from collections.abc import Iterable
from pathlib import Path

import click
import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from rig.picture import Array
from rig.vision.tower.strip_reading import MIRROR_MODEL, MODEL
from tools.photographs import load_photographs
from tools.tower.backdrops import Backdrops
from tools.tower.batches import strip_batch
from tools.tower.examples import load_pool
from tools.training import seed_everything

BATCHES = 12  # that show the range of each layer's values
FIRST_KEPT = "/cues/cues.0/Conv"  # the first of the last layers


class Samples(CalibrationDataReader):
    def __init__(self, batches: Iterable[Array]) -> None:
        self._feeds = ({"pixels": batch} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantise(path: Path, samples: Samples) -> None:
    """Rewrite the network in `path`, unless that has been done already."""
    nodes = onnx.load(path).graph.node
    if any(node.op_type == "QuantizeLinear" for node in nodes):
        return
    names = [node.name for node in nodes]
    quantize_static(
        path,
        path,
        samples,
        activation_type=QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # With all eight bits, sums overflow on some processors.
        nodes_to_quantize=names[: names.index(FIRST_KEPT)],
    )


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
def main(work: Path, seed: int) -> None:
    rng = seed_everything(seed)
    backdrops = Backdrops(rng, load_photographs(work / "photos"))
    pool = load_pool(work / "pool", seed, range(2))
    for path in (MODEL, MIRROR_MODEL):
        quantise(path, Samples(strip_batch(rng, pool, backdrops)[0] for _ in range(BATCHES)))


if __name__ == "__main__":
    main()
