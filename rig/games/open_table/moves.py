"""The legal moves as screens offer them, and what a recorded command may really have been."""

from collections.abc import Iterator

from msgspec.structs import replace

from rig.games.contract import FACES, SHAPES, Command, Mending, Move, face_name, shape_name
from rig.games.open_table.blocks import SLOTS
from rig.games.open_table.calls import CallRoll, CancelRoll
from rig.games.open_table.edits import AddPlayer, EndEvening
from rig.games.open_table.falls import BlameFall, TowerFalls
from rig.games.open_table.pulls import (
    AbandonPull,
    AskPulls,
    ClaimPull,
    DeclinePull,
    OfferSacrifice,
)
from rig.games.open_table.scoring import Count
from rig.games.open_table.state import COLOUR_NAMES, Cause, Player, State
from rig.games.open_table.throws import ClaimThrow, CountOneDie, CountSuccesses, ThrowDice
from rig.games.open_table.turns import (
    Built,
    GiveTurn,
    PlaceBlock,
    PutBack,
    TakeBlock,
    TowerStands,
    first_player,
)


def moves(state: State) -> Iterator[Move]:
    if state.phase == "building":
        yield Move(Built(first_player(state)), "It is built", button="done")
        yield from _other_blames(state)
    elif state.phase == "playing":
        yield from _block_moves(state)
        yield from _jenga_moves(state) if state.way == "jenga" else _dread_moves(state)
    if state.phase != "ended":
        for throw in [throw for throw in state.recent if throw.by is None][:1]:
            for seat in state.seated:
                yield Move(ClaimThrow(throw.number, seat), state.name(seat), seat=seat)
        for least in (None, *FACES[1:]):
            if state.count != Count("successes" if least else "total", least):
                yield Move(CountSuccesses(least), f"Count {least}+" if least else "Add them up")
        for one in (CountOneDie("highest"), CountOneDie("lowest")):
            if one.which != state.count.how:
                yield Move(one, f"Count the {one.which}")
        for call in state.calls:
            yield Move(CancelRoll(call.by), "Call it off", seat=call.by)
        yield Move(EndEvening(), "End the evening")


def _block_moves(state: State) -> Iterator[Move]:
    mover = state.mover
    if not state.sacrificing:
        label = "A pull is made" if mover is None else f"{state.name(mover)} placed it"
        yield Move(PlaceBlock(mover), label, button="done", seat=mover)
    if state.in_hand:
        yield Move(PutBack(), "It went back", seat=mover)
    elif state.way == "jenga":
        yield Move(TakeBlock(mover), "A block is out", button="first", seat=mover)
    if state.settling:
        yield Move(TowerStands(), "It stands", seat=mover)
    yield Move(TowerFalls(), "It fell", button="third", seat=state.active)


def _jenga_moves(state: State) -> Iterator[Move]:
    for seat in state.seated:
        if seat != state.active:
            button = "second" if seat == state.after(state.active) else None
            yield Move(GiveTurn(seat), f"{state.name(seat)}’s turn", button=button)


def _dread_moves(state: State) -> Iterator[Move]:
    for seat in state.in_play:
        name, active = state.name(seat), seat == state.active
        yield Move(AskPulls(seat), f"Ask {name}", button="first" if active else None)
        if not (active and state.sacrificing):
            yield Move(OfferSacrifice(seat), f"{name}’s sacrifice", seat=seat)
        if state.unclaimed:
            yield Move(ClaimPull(seat), name, seat=seat)
    label = "Draw back" if state.sacrificing else "Decline"
    yield Move(DeclinePull(), label, button="second", seat=state.active)
    if state.owed and not state.sacrificing:
        yield Move(AbandonPull(), "Abandon the pull", seat=state.active)


def _causes(state: State, seats: list[int]) -> Iterator[tuple[Cause, int | None, str]]:
    for seat in seats:
        yield "move", seat, f"{state.name(seat)} felled it"
    if state.way == "dread":
        for seat in seats:
            yield "sacrifice", seat, f"{state.name(seat)}’s sacrifice"
        yield "host", None, "The host felled it"
    yield "accident", None, "An accident"


def _suspects(state: State) -> list[int]:
    """Return those who were in play when the tower last fell."""
    fall = state.last_fall
    return [s for s in state.seated if s in state.in_play or (fall and s == fall.by)]


def _other_blames(state: State) -> Iterator[Move]:
    if fall := state.last_fall:
        for cause, by, label in _causes(state, _suspects(state)):
            if (cause, by) != (fall.cause, fall.by):
                yield Move(BlameFall(cause, by), label)


def corrections(before: State, command: Command) -> Iterator[Move]:
    names = {seat: before.name(seat) for seat in before.in_play}
    match command:
        case ThrowDice():
            yield from _other_throws(before, command)
        case CallRoll():
            yield from (Move(replace(command, by=s), f"It was {n}’s") for s, n in names.items())
            for edge in (None, "advantage", "disadvantage"):
                yield Move(replace(command, edge=edge), f"It was with {edge or 'one d20'}")
        case TowerFalls():
            for cause, by, label in _causes(before, before.in_play):
                yield Move(TowerFalls(cause, by), label)
        case BlameFall():
            yield from _other_blames(before)
        case TakeBlock() | PlaceBlock() | ClaimPull() | ClaimThrow() | OfferSacrifice():
            yield from (Move(replace(command, by=s), f"It was {n}") for s, n in names.items())
        case AskPulls():
            yield from (Move(replace(command, of=s), f"It was {n}") for s, n in names.items())
        case GiveTurn():
            yield from (Move(GiveTurn(seat), f"It was {name}") for seat, name in names.items())
        case Built() if before.way == "jenga":
            yield from (Move(Built(seat), f"{name} started") for seat, name in names.items())
        case DeclinePull() | AbandonPull():
            yield Move(DeclinePull(), "It was declined")
            yield Move(AbandonPull(), "It was abandoned")
    if isinstance(command, PlaceBlock) and before.height.top < SLOTS:
        label = "It did not start a storey" if command.new_storey else "It started a storey"
        yield Move(replace(command, new_storey=not command.new_storey), label)
    if isinstance(command, TakeBlock | PlaceBlock | TowerStands):
        yield Move(TowerFalls(), "The tower fell")


def _other_throws(state: State, throw: ThrowDice) -> Iterator[Move]:
    for seat in state.seated:
        yield Move(replace(throw, by=seat), f"It was {state.name(seat)}’s")
    values, colours, sides = throw.values, throw.colours, throw.sides
    mixed = len(set(colours)) > 1
    for nth, (value, colour) in enumerate(zip(values, throw.each_colour, strict=True)):
        shape = shape_name(sides[nth]) + "’s" if sides else None
        die = " ".join(filter(None, ("The", colour if mixed else None, shape, face_name(value))))
        for face in SHAPES[throw.each_sides[nth]]:
            changed = (*values[:nth], face, *values[nth + 1 :])
            yield Move(replace(throw, values=changed), f"{die} was a {face_name(face)}")
        rest = {
            name: _without(getattr(throw, name), nth) for name in ("values", "colours", "sides")
        }
        yield Move(replace(throw, **rest), f"{die} was not thrown")
    colour = colours[0] if colours and not mixed else None
    more = replace(throw, colours=colours and (*colours, colour), sides=sides and (*sides, 6))
    for face in FACES:
        yield Move(replace(more, values=(*values, face)), f"There was also a {face}")
    counted = throw.apply(state).recent[0]
    was_called = bool(str(counted.formula))
    for count in (Count(), Count("highest"), Count("lowest")):
        if was_called or (count != counted.count and len(values) > 1):
            yield Move(replace(throw, count=count), f"Count the {count.how}")
    for name in COLOUR_NAMES if any(colours) else ():
        yield Move(replace(throw, colours=(name,) * len(values)), f"The dice were {name}")


def _without(each: tuple[object, ...], nth: int) -> tuple[object, ...]:
    return each[:nth] + each[nth + 1 :]


class OpenTableMending(Mending[State]):
    chapters_may_shift = True

    def says_whose(self, state: State, command: Command) -> tuple[object, object] | None:
        match command:
            case ThrowDice(by=int(by)):
                return ("throw", state.throw_numbers + 1), by
            case ClaimThrow(throw, by):
                return ("throw", throw), by
            case TowerFalls(cause, by) | BlameFall(cause, by) if state.rounds:
                return ("fall", state.rounds[-1].build), (cause, by)
        return None

    def skip(self, state: State, command: Command) -> State:
        match command:
            case Built():
                return replace(state, builds=state.builds + 1)
            case ThrowDice():
                return replace(state, throw_numbers=state.throw_numbers + 1)
            case CallRoll():
                return replace(state, call_numbers=state.call_numbers + 1)
            case AddPlayer():
                return replace(state, players=(*state.players, Player("Someone", status="struck")))
        return state
