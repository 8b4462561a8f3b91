import re
from pathlib import Path

import rig

WALL_CLOCK = re.compile(r"\btime\.time(_ns)?\b|\bdatetime\b|from time import")


def test_no_device_or_watcher_reads_the_wall_clock_which_jumps_on_a_pi():
    package = Path(rig.__file__).parent
    files = [*package.glob("devices/**/*.py"), *package.glob("watch/**/*.py")]
    assert files
    assert [file.name for file in files if WALL_CLOCK.search(file.read_text("utf-8"))] == []
