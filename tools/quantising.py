"""Makes a network quicker, by running its wide layers on whole numbers."""

from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime.quantization import (
    CalibrationDataReader,
    CalibrationMethod,
    QuantType,
    quantize_static,
)

from rig.picture import Array


class _Samples(CalibrationDataReader):
    def __init__(self, batches: Iterable[Array]) -> None:
        self._feeds = ({"pixels": batch} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantise(path: Path, batches: Iterable[Array], first: str, first_kept: str) -> None:
    """Rewrite the nodes from `first` up to `first_kept`, unless that has been done already.

    The batches show the range of each layer's values.
    """
    nodes = onnx.load(path).graph.node
    if any(node.op_type == "QuantizeLinear" for node in nodes):
        return
    names = [node.name for node in nodes]
    quantize_static(
        path,
        path,
        _Samples(batches),
        activation_type=QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # With all eight bits, sums overflow on some processors.
        nodes_to_quantize=names[names.index(first) : names.index(first_kept)],
        calibrate_method=CalibrationMethod.Percentile,
    )
