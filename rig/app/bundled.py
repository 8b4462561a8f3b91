"""Finds the folders that a wheel carries inside the package and a checkout keeps beside it."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parent.parent


def bundled(folder: Literal["web", "firmware"]) -> Path:
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder
