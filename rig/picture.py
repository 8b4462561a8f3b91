"""The words for pixels that devices, readers and the simulator share."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[np.uint8]
"""Height x width x 3, in OpenCV's blue, green, red order."""


class Box(NamedTuple):
    """A region of a picture, in pixels."""

    x0: int
    y0: int
    x1: int
    y1: int
