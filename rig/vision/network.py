"""Runs the readers' ONNX networks."""

from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike, NDArray

Tensor: TypeAlias = NDArray[np.float32]

ERRORS_ONLY = 3  # An ONNX Runtime log severity.


class Network:
    """A network with one input, on one thread so that the rig's other work keeps its cores."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        options.log_severity_level = ERRORS_ONLY
        options.enable_mem_pattern = False  # Inputs vary in size, so its plans only hold memory.
        self._session = onnxruntime.InferenceSession(
            path, options, providers=["CPUExecutionProvider"]
        )
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Tensor) -> list[Tensor]:
        """Every output, in the order that the file lists them."""
        outputs: list[Tensor] = self._session.run(None, {self._input: batch})
        return outputs


@cache
def load_network(path: Path) -> Network:
    """The network in a file, loaded on first use and shared from then on."""
    return Network(path)


def in_steps(values: ArrayLike, step: float) -> NDArray[np.float64]:
    """Return the nearest multiples of a step."""
    return np.asarray(np.rint(np.asarray(values, float) / step) * step)


def softmax(odds: Tensor) -> Tensor:
    """Return the chances that log odds along the last axis stand for."""
    weights = np.exp(odds - odds.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))
