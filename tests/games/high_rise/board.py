"""Positions written as people would say them."""

from msgspec.structs import replace

from rig.games.high_rise import HighRise
from rig.games.high_rise.position import Patrol, Position
from rig.games.high_rise.state import HouseRules, Setup

GAME = HighRise()
TWO_DICE = HouseRules(escape_dice=2, escape_bonus=0)


def at(name):
    return int(name[:-1]) * 10 + "ABCDEFGHI".index(name[-1]) + 1


def board(space, patrols="", ratings="1111111111", phase="runner", specials=10, turns=50, **setup):
    """`patrols` is like "4B=3 5C=2": Patrol X at 4B rated 3, and Y at 5C rated 2."""
    placed = [patrol.split("=") for patrol in patrols.split()]
    position = Position(
        ratings=tuple(map(int, ratings)),
        patrols=tuple(
            Patrol(name, at(post), int(rating))
            for name, (post, rating) in zip("XYZ", placed, strict=False)
        ),
        specials=specials,
        turns_left=turns,
        runner=at(space),
        hidden=space.endswith("G"),
    )
    setup.setdefault("rules", TWO_DICE)
    return replace(GAME.start(Setup(**setup)), position=position, phase=phase)


def play(state, *commands):
    for command in commands:
        state = GAME.apply(state, command)
    return state


def offered(state, command):
    """The move for a command, and what the board says that it would come to."""
    pairs = zip(GAME.moves(state), GAME.view(state)["previews"], strict=False)
    return next((move, preview) for move, preview in pairs if move.command == command)
