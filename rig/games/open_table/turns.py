"""Building the tower and moving its blocks, in Jenga and in Dread.

A move names its player, so a correction of one line leaves later moves with those who made them.
With no name, it is the move of whoever is due.
"""

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rig.games.contract import Command, counted, require, require_between
from rig.games.layers import with_slot
from rig.games.lenient import fact
from rig.games.open_table.blocks import (
    SLOTS,
    height_of,
    open_storeys,
    solid,
    with_block_on_top,
)
from rig.games.open_table.setup import MOST_BLOCKS
from rig.games.open_table.state import Hole, Round, State, TableCommand

TOO_HIGH = "That block came from too high up. Take from below the highest complete storey."
TOO_SOON = "That storey was started early. Finish one storey before starting the next."
TOO_MANY = "Two blocks are out. Move one block at a time."


def first_player(state: State) -> int | None:
    """Whoever felled the last tower builds the next, and the builder starts."""
    fall = state.last_fall
    if state.way != "jenga":
        return None
    return fall.by if fall and fall.by in state.seated else state.after(None)


def stood(state: State) -> State:
    """Return the state once the last block has stood, and play has passed on."""
    state = state.with_round(before_last=None)
    return state.waiting_on(state.mover) if state.settling else state


def pull_made(state: State) -> State:
    """Return the state once the active player has placed a block."""
    pulled = state.pulled + 1
    return replace(state, pulled=pulled, settling=pulled >= state.asked, pointed=None)


def _check_slot(slot: int | None) -> None:
    require_between("A slot", slot or 0, 0, SLOTS - 1)


class Built(TableCommand, frozen=True):
    """A new tower stands. If the last had not fallen, its round has no winner."""

    phases = ("building", "playing")
    first: int | None = None
    pulled: int | UnsetType = UNSET  # Dread: the blocks that were moved to the top in building it.
    facts = ("pulled",)

    def recorded(self, state: State, line: int) -> Command:
        return Built(self._first(state), self._pulled(state))

    def apply(self, state: State) -> State:
        state, pulled = state.naming(self.first), self._pulled(state)
        require_between("The blocks pulled", pulled, 0, MOST_BLOCKS)
        due = f"The rules ask for {counted(state.pulls_to_build, 'block')} to be pulled."
        layers = solid(state.rules.blocks + pulled)
        begun = Round(state.builds + 1, state.rules.blocks, height_of(layers))
        # A tower that is stacked again with no fall does not excuse a pull that was asked for.
        if not (state.way == "dread" and state.owed and state.rules_version > 1):
            state = state.waiting_on(self._first(state))
        return replace(
            state.noting(due, unless=pulled == state.pulls_to_build),
            phase="playing",
            layers=layers,
            rounds=(*state.rounds, begun),
            builds=state.builds + 1,
            in_hand=None,
            advice="",
            unseen=pulled,
            unclaimed=0,
        )

    def tell(self, before: State, after: State) -> str:
        if after.way == "jenga":
            return f"The tower is built. {after.name(after.active)} starts"
        pulled = self._pulled(before)
        return "The tower is built" + f", with {counted(pulled, 'block')} pulled" * bool(pulled)

    def _first(self, state: State) -> int | None:
        chosen = state.way == "jenga" and self.first is not None
        return self.first if chosen else first_player(state)

    def _pulled(self, state: State) -> int:
        return fact(self.pulled, state.pulls_to_build)


class BlockCommand(TableCommand, frozen=True):
    phases = ("playing",)
    by: int | None = None
    unasked: bool | UnsetType = UNSET  # Dread: nobody had been asked to pull.
    facts = ("unasked",)

    def recorded(self, state: State, line: int) -> Command:
        by = self._mover(state)
        return replace(self, by=by, unasked=by is None)

    def begun(self, state: State) -> State:
        """Return the state as the move begins. Touching the tower ends the turn before."""
        by = self._mover(state)
        state = replace(stood(state.naming(by)), advice="")
        return state if by == state.active else state.waiting_on(by)

    def _mover(self, state: State) -> int | None:
        return state.mover if self.by is None and not self.unasked else self.by


class TakeBlock(BlockCommand, frozen=True):
    """A block is out. `storey` and `slot` count from 0."""

    storey: int | None = None
    slot: int | None = None

    def apply(self, state: State) -> State:
        _check_slot(self.slot)
        require_between("A storey", self.storey or 0, 0, len(state.layers) - 1)
        state, held = self.begun(state), state.in_hand
        if self.storey is None or self.slot is None:
            require(held is None, "A block is out already.")
            return replace(state, in_hand=Hole())
        require(held != Hole(), "A block is out already.")
        too_high = self.storey >= open_storeys(state.layers)
        return replace(
            state,
            layers=with_slot(state.layers, self.storey, self.slot, False),
            in_hand=Hole(self.storey, self.slot),
            advice=TOO_MANY if held else TOO_HIGH if too_high else "",
        )

    def tell(self, before: State, after: State) -> str:
        where = "" if self.storey is None else f" from storey {self.storey + 1}"
        return f"{after.name(after.active)} takes a block{where}{_mark(after)}"


class PutBack(TableCommand, frozen=True):
    phases = ("playing",)
    timeline_text = "The block goes back where it was"

    def apply(self, state: State) -> State:
        require(state.in_hand, "No block is out.")
        return put_back(state)


def put_back(state: State) -> State:
    hole, layers = state.in_hand, state.layers
    if hole and hole.storey is not None and hole.slot is not None:
        layers = with_slot(layers, hole.storey, hole.slot, True)
    return replace(state, layers=layers, in_hand=None, advice="")


class PlaceBlock(BlockCommand, frozen=True):
    """A block is on top. If none was out, this is the whole move."""

    slot: int | None = None
    new_storey: bool = False  # It starts a storey even if the top one is unfinished.

    def apply(self, state: State) -> State:
        _check_slot(self.slot)
        advice = state.advice if state.in_hand else ""
        state = self.begun(state)
        by, this_round = state.active, state.rounds[-1]
        layers = with_block_on_top(state.layers, self.slot, self.new_storey)
        require(len(layers) <= MOST_BLOCKS, f"A tower has {MOST_BLOCKS} storeys at most.")
        if self.new_storey and state.height.top < SLOTS:
            advice = TOO_SOON
        # Under the first rules, a player who placed twice running hid the one before them.
        others = [seat for seat in this_round.placers if seat != by or state.rules_version == 1]
        state = state.with_round(
            moves=this_round.moves + 1,
            reached=height_of(layers),
            before_last=this_round.reached,
            placers=(by, *others[:1]),
        )
        unseen = state.unseen + 1 if self.slot is None else 0
        state = replace(state, layers=layers, in_hand=None, advice=advice, unseen=unseen)
        if by is None:
            return replace(state, unclaimed=state.unclaimed + 1)
        return pull_made(state.with_player(by, moves=state.players[by].moves + 1))

    def tell(self, before: State, after: State) -> str:
        name, mark = after.name(after.active), _mark(after) * (after.advice == TOO_SOON)
        if after.way == "jenga":
            return f"{name} places a block: {after.height}{mark}"
        count = f"pull {after.pulled} of {after.asked}" if after.asked > 1 else "a pull"
        return f"{name} makes {count}{mark}"


class TowerStands(TableCommand, frozen=True):
    """The turn or the pull is over: its time is up, or the next player has touched the tower."""

    phases = ("playing",)

    def apply(self, state: State) -> State:
        require(state.settling, "No block has just been placed.")
        return stood(state)

    def tell(self, before: State, after: State) -> str:
        if after.way == "jenga":
            return f"It stands. {after.name(after.active)} is next"
        return f"It stands. {before.name(before.active)} succeeds"


class GiveTurn(TableCommand, frozen=True):
    ways = ("jenga",)
    phases = ("playing",)
    to: int

    def apply(self, state: State) -> State:
        state = state.naming(self.to)
        return stood(state).waiting_on(self.to)

    def tell(self, before: State, after: State) -> str:
        return f"The turn goes to {after.name(self.to)}"


def _mark(state: State) -> str:
    return " (against the rules)" * bool(state.advice)
