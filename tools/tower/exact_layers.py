"""Adjusts a quantised network very slightly, so that every processor rounds its layers alike."""

from itertools import count
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from rig.picture import Array
from rig.vision.network import in_steps

# With the features' steps, this leaves single precision enough digits for sums up to 64.
WEIGHT_STEP = 2**-10
CLEAR_OF_HALF = 5e-5  # In levels: more than single precision's error in a sum of two.
NUDGE = 1e-6  # A share of a scale.


def make_exact(path: Path) -> None:
    """Put a floating first layer in steps, and let no 8-bit sum fall between two levels."""
    model = onnx.load(path)
    nodes = model.graph.node
    stored = {one.name: numpy_helper.to_array(one) for one in model.graph.initializer}
    for name in stored.keys() & next(node for node in nodes if node.op_type == "Conv").input:
        stored[name] = in_steps(stored[name], WEIGHT_STEP).astype(np.float32)

    scale_in = {n.output[0]: n.input[1] for n in nodes if n.op_type == "DequantizeLinear"}
    scale_out = {n.input[0]: n.input[1] for n in nodes if n.op_type == "QuantizeLinear"}
    for node in nodes:
        if node.op_type == "Add" and (name := scale_out.get(node.output[0])):
            left, right = (float(stored[scale_in[term]]) for term in node.input)
            stored[name] = _scale_without_halves(left, right, float(stored[name]))

    for one in model.graph.initializer:
        one.CopyFrom(numpy_helper.from_array(stored[one.name], one.name))
    onnx.save(model, path)


def _scale_without_halves(left: float, right: float, scale: float) -> Array:
    """Return the next scale at which no sum of two bytes, at their own scales, ends in a half."""
    sums = np.add.outer(np.arange(256) * left, np.arange(256) * right)
    sums = sums[sums < 256 * scale]
    tried = (np.array(scale * (1 + nth * NUDGE), np.float32) for nth in count())
    return next(one for one in tried if np.abs(sums / one % 1 - 0.5).min() > CLEAR_OF_HALF)
