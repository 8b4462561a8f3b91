"""How long High-Rise's bots take over a move, in processor time.

python -m tools.high_rise.benchmark
"""

import time
from statistics import median

import click

from rig.games.contract import FACES
from rig.games.high_rise import HighRise
from rig.games.high_rise.bots.players import SKILLS
from rig.games.high_rise.state import Player, Setup, Strength
from rig.games.playtest import dice_for

GAME = HighRise()


def thinking_times(strength: Strength, number: int) -> list[float]:
    """The seconds that each move took, in a game of the bot against itself."""
    bot, rng = Player(bot=strength), dice_for(1, number)
    state, times = GAME.start(Setup(bot, bot, seed=number)), []
    while state.winner is None:
        began = time.process_time()
        if move := GAME.bot_move(state):
            times.append(time.process_time() - began)
        elif call := GAME.dice_call(state):
            move = call.command(rng.choices(FACES, k=call.count), None)
        assert move is not None, "a bot's game always has a move or a roll to make"
        state = GAME.apply(state, move)
    return times


@click.command()
@click.option("--games", default=10, show_default=True)
def main(games: int) -> None:
    """Print each bot's median and longest move."""
    for strength in SKILLS:
        times = [took for number in range(games) for took in thinking_times(strength, number)]
        click.echo(
            f"{strength}: {len(times)} moves, median {1000 * median(times):.1f} ms,"
            f" longest {1000 * max(times):.0f} ms"
        )


if __name__ == "__main__":
    main()
