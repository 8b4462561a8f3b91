"""Shuts the Pi down safely, though the rig has no privileges.

The rig leaves a file in its runtime folder, and storeyteller-poweroff.path does the rest.
"""

import os
from pathlib import Path

REQUEST = "STOREYTELLER_POWEROFF"
"""The variable in which the installed service is told which file to leave."""


def can_shut_down() -> bool:
    """False on a laptop, and wherever else the rig was started by hand."""
    return bool(os.environ.get(REQUEST))


def shut_down() -> None:
    """Returns at once; systemd then stops the rig with SIGTERM. Raises OSError."""
    if not can_shut_down():
        raise OSError("only the installed service can shut this computer down")
    Path(os.environ[REQUEST]).touch()
