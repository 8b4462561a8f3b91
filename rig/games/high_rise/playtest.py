"""Bots, or players who choose at random, against each other."""

import random
from collections.abc import Callable
from functools import partial
from typing import get_args

from msgspec.structs import replace

from rig.games.contract import FACES, Command
from rig.games.high_rise.bots.players import SKILLS, bot_move
from rig.games.high_rise.building import STANDARD_MAP
from rig.games.high_rise.game import HighRise
from rig.games.high_rise.moves import choices
from rig.games.high_rise.setup import HOUSE_RULES
from rig.games.high_rise.state import Cause, HouseRules, Setup, State
from rig.games.playtest import Dial, Lab, Result, Settings, house_rule_dials

GAME = HighRise()
PLAYERS = (*SKILLS, "random")


class HighRiseLab(Lab):
    dials = {  # noqa: RUF012
        "runner": Dial("Who plays the Runner", "rookie", PLAYERS),
        "gatekeeper": Dial("Who plays the Gatekeeper", "rookie", PLAYERS),
        "map": Dial("A drawing of the building", STANDARD_MAP),
        **house_rule_dials(HOUSE_RULES, HouseRules()),
    }

    def prepare(self, settings: Settings) -> Callable[[random.Random], Result]:
        rules = HouseRules(**{key: settings[key] for key in HOUSE_RULES})
        return partial(_play, GAME.start(Setup(rules=rules, map=settings["map"])), settings)


def _play(state: State, players: Settings, rng: random.Random) -> Result:
    state = replace(state, setup=replace(state.setup, seed=rng.getrandbits(32)))
    captures = 0
    while state.winner is None:
        captures += state.phase == "escaping"
        state = GAME.apply(state, _next_command(state, players, rng))
    figures = {
        "turns": state.turn,
        "level_reached": state.position.level,
        "specials_spent": state.setup.rules.specials - state.position.specials,
        "captures_announced": captures,
        **{c.replace("-", "_"): state.cause == c for c in get_args(Cause) if c != "penthouse"},
    }
    return Result(state.winner, figures)


def _next_command(state: State, players: Settings, rng: random.Random) -> Command:
    if call := GAME.dice_call(state):
        return call.command(rng.choices(FACES, k=call.count), None)
    if players[state.side] == "random":
        return rng.choice(list(choices(state)))
    move = bot_move(state, players[state.side])
    assert move is not None, "with no dice to roll, there is a choice to make"
    return move
