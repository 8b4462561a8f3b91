"""The `rig` command."""

import importlib
import pkgutil

import click

from rig import __version__
from rig.app import commands


class Subcommands(click.Group):
    """Imports a subcommand only when it runs, so that each pays only for its own libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Storeyteller")
def main() -> None:
    """Run tabletop games off a real Jenga tower and real dice."""
