"""The evening in words and numbers, for the screens, the recap and the room."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from rig.games.contract import Colour, Command, Episode, NamedEvent, counted
from rig.games.open_table.blocks import height_of, open_storeys
from rig.games.open_table.calls import MOST_NAMED_ROLLS, purpose, wanted
from rig.games.open_table.edits import verdict, wins
from rig.games.open_table.falls import culprit, outcome
from rig.games.open_table.pointing import block_name, may_point
from rig.games.open_table.pulls import AskPulls
from rig.games.open_table.scoring import Count
from rig.games.open_table.setup import LIMITS, HouseRules, Way
from rig.games.open_table.state import (
    COLOUR_NAMES,
    Cause,
    ColourName,
    Hole,
    LoggedThrow,
    NamedRoll,
    Phase,
    Result,
    Round,
    State,
)

EXAMPLE_EVENTS = (
    NamedEvent("turn-started", {"player": "Ana"}),
    NamedEvent("round-won", {"player": "Ana", "moves": 24}),
    NamedEvent("pull-asked", {"player": "Ana", "pulls": 2}),
    NamedEvent("character-lost", {"player": "Ana", "cause": "sacrifice"}),
)
ATTEMPTS: dict[Result, str] = {
    "made": "{who} pulls for “{purpose}”, and succeeds.",
    "declined": "{who} will not pull for “{purpose}”, and fails.",
    "abandoned": "{who} gives up the pull for “{purpose}”, and fails.",
    "fell": "The tower falls as {who} tries for “{purpose}”.",
}


class GuideView(TypedDict):
    title: str
    detail: str


class PlayerView(TypedDict):
    seat: int
    name: str
    character: str
    colour: Colour | None
    status: str
    moves: int
    wins: int
    lost: bool
    rolls: Sequence[NamedRoll] | None  # If None, those in the records are theirs.


class HeightView(TypedDict):
    storeys: int
    top: int
    text: str


class RoundView(TypedDict):
    moves: int
    height: str
    cause: Cause | None
    by: int | None
    winner: int | None
    culprit: str
    outcome: str


class ThrowView(TypedDict):
    number: int
    values: Sequence[int]
    colours: Sequence[ColourName | None]
    sides: Sequence[int]
    kept: Sequence[bool]
    by: int | None
    name: str
    result: tuple[int | None, str]


class CallView(TypedDict):
    by: int | None
    purpose: str
    wanted: list[int]


class View(TypedDict):
    way: Way
    phase: Phase
    rules: HouseRules
    block_limits: tuple[int, int]
    guide: GuideView
    remote_detail: str  # In place of the guide's detail, if the active player is not at the table.
    advice: str
    verdict: str
    players: list[PlayerView]
    active: int | None
    settling: bool
    in_hand: bool
    asked: int
    pulled: int
    purpose: str
    pointed: Hole | None
    sacrificing: bool
    unclaimed: int
    layers: Sequence[str]
    height: HeightView
    open_storeys: int
    moves: int
    rounds: list[RoundView]
    fall: RoundView | None
    throws: int
    recent: list[ThrowView]
    count: Count
    calls: list[CallView]
    most_named_rolls: int
    colours: Sequence[ColourName]


def view(state: State) -> View:
    layers = state.to_build if state.phase == "building" else state.layers
    height, lost, fall = height_of(layers), state.lost, state.last_fall
    title, detail = _guide(state)
    return {
        "way": state.way,
        "phase": state.phase,
        "rules": state.rules,
        "block_limits": LIMITS["blocks"][1:],
        "guide": {"title": title, "detail": detail},
        "remote_detail": _remote_step(state) or detail,
        "advice": state.advice,
        "verdict": verdict(state),
        "players": [
            {
                "seat": seat,
                "name": player.name,
                "character": player.character,
                "colour": player.colour,
                "status": player.status,
                "moves": player.moves,
                "wins": wins(state, seat),
                "lost": seat in lost,
                "rolls": player.rolls,
            }
            for seat, player in enumerate(state.players)
            if player.status != "struck"
        ],
        "active": state.active,
        "settling": state.settling,
        "in_hand": state.in_hand is not None,
        "asked": state.asked,
        "pulled": state.pulled,
        "purpose": state.purposes[-1] if state.purposes else "",
        "pointed": state.pointed,
        "sacrificing": state.sacrificing,
        "unclaimed": state.unclaimed,
        "layers": layers,
        "height": {"storeys": height.storeys, "top": height.top, "text": str(height)},
        "open_storeys": open_storeys(layers),
        "moves": state.rounds[-1].moves if state.rounds else 0,
        "rounds": [_round(state, one) for one in state.rounds],
        "fall": _round(state, fall) if fall else None,
        "throws": state.throws,
        "recent": list(map(_throw, state.recent)),
        "count": state.count,
        "calls": [{"by": c.by, "purpose": purpose(c), "wanted": wanted(c)} for c in state.calls],
        "most_named_rolls": MOST_NAMED_ROLLS,
        "colours": COLOUR_NAMES,
    }


def totals(state: State) -> dict[str, str]:
    board = {"The evening": verdict(state), "The next step": _guide(state)[0]}
    if state.way != "dice":
        board |= {"The tower": str(state.height), "Throws": str(state.throws)}
    for seat, player in enumerate(state.players):
        if player.status != "struck":
            status = "out of the story" if seat in state.lost else player.status
            won = f", {counted(wins(state, seat), 'win')}" * (state.way == "jenga")
            board[f"{player.name}’s score"] = f"{counted(player.moves, 'move')}{won}, {status}"
    for number, one in enumerate(state.rounds, 1):
        ended = f". {culprit(state, one)}. {outcome(state, one)}" if one.cause else ""
        board[f"Tower {number}"] = f"{counted(one.moves, 'move')}, {one.height}{ended}"
    return board


def _throw(throw: LoggedThrow) -> ThrowView:
    number, words, kept = throw.score
    return {
        "number": throw.number,
        "values": throw.values,
        "colours": throw.colours,
        "sides": throw.sides,
        "kept": kept,
        "by": throw.by,
        "name": throw.name,
        "result": (number, words),
    }


def _round(state: State, one: Round) -> RoundView:
    return {
        "moves": one.moves,
        "height": str(one.height),
        "cause": one.cause,
        "by": one.by,
        "winner": one.winner if state.way == "jenga" else None,
        "culprit": culprit(state, one) if one.cause else "",
        "outcome": outcome(state, one) if one.cause else "",
    }


def _guide(state: State) -> tuple[str, str]:
    """Return what is happening, and what to do next."""
    name, fall = state.name(state.active), state.last_fall
    if state.phase == "ended":
        return verdict(state), "The evening is over."
    if state.phase == "logging":
        return "Throw the dice", "Each throw is logged."
    if state.phase == "building":
        build = f"Stack all {state.rules.blocks} blocks, three to a storey."
        if pulls := state.pulls_to_build:
            build += f" Then move {counted(pulls, 'block')} to the top."
        if fall:
            return outcome(state, fall), f"{culprit(state, fall)}. {build}"
        return "Build the tower", build
    if state.sacrificing:
        return f"{name}’s sacrifice", "Knock the tower down."
    if state.settling:
        waiting = f"{state.name(state.mover)} may start now." if state.way == "jenga" else ""
        return "Will it stand?", f"{name} has placed the block. {waiting}".strip()
    step = f"Take a block from storey {open_storeys(state.layers)} or below."
    if (block := state.pointed) and block.storey is not None and block.slot is not None:
        step = f"Someone at the table pulls {block_name(block.storey, block.slot)}."
    if state.in_hand:
        step = "The block is out. Put it on top."
    if state.way == "jenga":
        return f"{name}’s turn", step
    if state.owed:
        return f"{name}: pull {state.pulled + 1} of {state.asked}", step
    if not state.in_play:
        return "Nobody is left", "End the evening, or bring in a new character."
    return "The story goes on", step if state.in_hand else "The host asks for pulls."


def _remote_step(state: State) -> str:
    if state.sacrificing:
        return "Someone at the table knocks the tower down."
    if state.in_hand:
        return "The block is out. Someone at the table puts it on top."
    choosing = may_point(state) and not state.pointed
    return "Point at a block on the phone, for someone at the table to pull." * choosing


def episode(before: State, after: State) -> Episode:
    """Tell a round, or the dice log."""
    events = [
        ATTEMPTS[attempt.result].format(who=after.billing(attempt.by), purpose=attempt.purpose)
        for attempt in after.attempts[len(before.attempts) :]
    ]
    if after.rounds:
        last = after.rounds[-1]
        moves = counted(last.moves, "move" if after.way == "jenga" else "pull")
        events.append(f"After {moves} the tower stood at {last.height}.")
        earlier = dict(enumerate(player.moves for player in before.players))
        made = [(p.name, p.moves - earlier.get(seat, 0)) for seat, p in enumerate(after.players)]
        if shares := ", ".join(f"{name} made {count}" for name, count in made if count):
            events.append(f"{shares}.")
    if thrown := after.throws - before.throws:
        events.append(f"The log has {counted(thrown, 'throw')}.")
    if fall := after.last_fall:
        events.append(f"{culprit(after, fall)}.")
    return Episode(outcome(after, fall) if fall else "", events=tuple(events))


def named_events(before: State, command: Command, after: State) -> Iterator[NamedEvent]:
    player, fall = after.name(after.active), after.last_fall
    if isinstance(command, AskPulls):
        yield NamedEvent("pull-asked", {"player": player, "pulls": after.owed})
    elif after.way == "jenga" and after.active is not None:
        if after.active != before.active or (before.settling and not after.settling):
            yield NamedEvent("turn-started", {"player": player})
    elif fall and fall != before.last_fall:
        if after.way == "jenga" and fall.winner is not None:
            yield NamedEvent("round-won", {"player": after.name(fall.winner), "moves": fall.moves})
        elif after.way == "dread" and fall.by is not None and fall.by not in before.lost:
            yield NamedEvent("character-lost", {"player": after.name(fall.by), "cause": fall.cause})
