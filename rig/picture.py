"""The picture types and operations that devices, readers, watchers and the simulator share."""

from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[np.uint8]
"""Height x width x 3, in OpenCV's blue, green, red order."""

# OpenCV's own threads would spin against the device threads, for no gain on small pictures.
cv2.setNumThreads(1)


class Box(NamedTuple):
    """A region of a picture, in pixels."""

    x0: int
    y0: int
    x1: int
    y1: int

    def is_outside(self, width: int, height: int) -> bool:
        """Return whether none of it lies in a picture of that size."""
        return self.x0 >= width or self.y0 >= height or self.x1 <= 0 or self.y1 <= 0


def halved(picture: Array) -> Array:
    """Return the picture at half size: OpenCV's only fast way to shrink without aliasing."""
    rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
    even = picture[: 2 * rows, : 2 * columns]
    return cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)


def encode_jpeg(picture: Picture, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
