"""The readers' arithmetic leaves the other cores to the rest of the rig."""

import os
import subprocess
import sys

import pytest

COUNT_THREADS = """
import os
import rig.vision.readings
import numpy as np
np.ones((500, 500)) @ np.ones((500, 500))
print(len(os.listdir("/proc/self/task")))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Threads are counted in /proc.")
def test_linear_algebra_starts_no_threads():
    # A bare environment, because this process has already set the limit.
    command, environment = [sys.executable, "-c", COUNT_THREADS], {"PATH": os.defpath}
    assert subprocess.check_output(command, env=environment, text=True) == "1\n"
