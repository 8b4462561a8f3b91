"""The commands that the tower's moves, hands and falls give."""

from collections.abc import Sequence

from rig.games.contract import (
    BlockMove,
    Command,
    Expected,
    Layers,
    Shape,
    Timer,
    TowerRules,
    TowerStage,
    shape_of,
)
from rig.games.open_table.blocks import height_of
from rig.games.open_table.edits import ResizeTower
from rig.games.open_table.falls import TowerFalls, late_fall_question
from rig.games.open_table.sightings import commands_for, could_be_play, tapped_ahead
from rig.games.open_table.state import State
from rig.games.open_table.turns import Built, TowerStands, first_player

MOST_MISREAD = 2  # Slots that may be wrong in a new tower of the right height.


class OpenTableTower(TowerRules[State]):
    # A camera cannot tell a hand from the start of a fall, so a fall this soon after a turn ends
    # may be what ended it.
    late_fall_seconds = 2

    def word_late_fall(self, stood: State, fallen: State) -> str:
        return late_fall_question(stood, fallen)

    def in_use(self, opening: State) -> bool:
        return opening.way != "dice"

    def shape(self, state: State) -> Shape:
        if state.phase == "building":
            return Shape(state.rules.blocks, len(state.to_build))
        return Shape(state.rules.blocks - (state.in_hand is not None), len(state.layers))

    def stage(self, state: State) -> TowerStage:
        if state.phase != "playing":
            return "rebuilding" if state.phase == "building" else "down"
        at_rest = state.settling or (state.active is None and not state.in_hand)
        return "standing" if at_rest else "moving"

    def era(self, state: State) -> str:
        return f"{len(state.rounds)} {state.rounds[-1].moves if state.rounds else 0}"

    def fall(self, state: State) -> Command | None:
        return TowerFalls() if state.phase == "playing" else None

    def is_fall(self, before: State, command: Command) -> bool:
        return isinstance(command, TowerFalls)

    def is_accident(self, state: State) -> bool:
        return state.last_fall is not None and state.last_fall.cause == "accident"

    def expects(self, state: State) -> Expected:
        """In Dread too, a player may pull before the host has asked."""
        holding, playing = state.in_hand is not None, state.phase == "playing"
        pulls = not holding if playing else state.phase == "building" and state.pulls_to_build > 0
        # Every block is in the tower after a whole turn, and in a new one.
        new = state.phase == "building" and not pulls
        whole = playing and not holding and (state.settling or not state.rounds[-1].moves)
        blocks, between_turns = self.shape(state).blocks, state.rules.blocks if playing else None
        return Expected(blocks, pulls, state.phase != "ended", new or whole, between_turns)

    def adopt(self, shape: Shape) -> Command:
        return ResizeTower(*shape)

    def rebuilt(self, state: State, layers: Layers) -> Command | None:
        near = abs(shape_of(layers).blocks - state.rules.blocks) <= MOST_MISREAD
        right = near and height_of(layers) == height_of(state.to_build)
        return Built(first_player(state)) if right else None

    def touched(self, state: State) -> Command | None:
        return TowerStands() if state.settling and state.way == "jenga" else None

    def timer(self, state: State) -> Timer | None:
        wait = Timer(TowerStands(), state.rules.stand_seconds, self.era(state))
        return wait if state.settling else None

    def vouches_for_tower(self, command: Command) -> bool:
        return isinstance(command, TowerStands)

    def explains(self, state: State, moves: Sequence[BlockMove], layers: Layers) -> bool:
        return could_be_play(state, moves, layers)

    def is_ahead(self, state: State, layers: Layers) -> bool:
        return tapped_ahead(state, layers) > 0

    def moved(self, state: State, moves: Sequence[BlockMove], layers: Layers) -> list[Command]:
        return commands_for(state, moves, layers) if state.phase == "playing" else []
