import pytest

from tests.watch.tray.flat_tray import Cube, FlatTray


@pytest.fixture(params=[8, 30], ids="{} fps".format)
def tray(request):
    """A 4 and a 2 lie there from the start."""
    return FlatTray(Cube(4, (120, 120)), Cube(2, (220, 190)), fps=request.param)
