"""The `rig` command."""

import ast
import atexit
import gc
import importlib
import importlib.util
import io
import sys
from pathlib import Path

import click

from rig import __version__

FOLDERS = {
    "reading": ("dice", "record", "tower", "watch"),
    "running": ("doctor", "flash", "pair", "serve"),
    "simulating": ("demo", "new-game", "odds", "playtest", "scenario", "soak"),
}
MODULES = {
    name: f"rig.app.commands.{folder}.{name.replace('-', '_')}"
    for folder, names in FOLDERS.items()
    for name in names
}
FOR_PLAYERS = ("serve", "pair", "doctor", "flash", "dice", "tower", "odds")  # In the help's order.


class Subcommands(click.Group):
    """Imports a subcommand only when it runs, so that each loads only its own libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(MODULES[cmd_name]).command if cmd_name in MODULES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = sorted(MODULES.keys() - FOR_PLAYERS)
        width = max(map(len, MODULES))
        for title, names in (
            ("For players", FOR_PLAYERS),
            ("For designers and developers", others),
        ):
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), _summary(name)) for name in names])


def _summary(name: str) -> str:
    """Return the first sentence of a command's help. Importing them all would take a second."""
    spec = importlib.util.find_spec(MODULES[name])
    assert spec is not None
    module = ast.parse(Path(str(spec.origin)).read_bytes())
    functions = (node for node in module.body if isinstance(node, ast.FunctionDef))
    words = ast.get_docstring(next(one for one in functions if one.name == "command"))
    return click.Command(name, help=words).get_short_help_str(limit=200)


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Storeyteller")
def main() -> None:
    """Run tabletop games off a real Jenga tower and real dice."""
    # Skip Python's last search for garbage, which is a large part of a short command's time.
    atexit.register(gc.freeze)
    # Windows gives a pipe, such as Git Bash's window, a code page that has no QR code in it.
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
