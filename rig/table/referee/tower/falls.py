"""Records the tower's falls, and asks about those that are unsure or just follow a success."""

from typing import Any, Literal

from rig.games.contract import TowerRules
from rig.table.journal.corrections import Correction
from rig.table.journal.history import History, PlayedCommand
from rig.table.referee.memory import Down, Fall, FallQuestion
from rig.table.referee.step import Origin, Step
from rig.watch.events import Collapse, Hands, TowerSeen

PASSING_S = 2.5  # An arm that only passes is reported gone within this time.


def collapsed(step: Step, rules: TowerRules[Any], collapse: Collapse) -> None:
    if not collapse.sure:
        cause = "The camera sees a shorter tower" if collapse.picture else "That was a big jolt"
        ask(step, rules, cause, collapse)
    elif rules.fall(step.state):
        step.memory.fall_question = None
        _record(step, rules, _fall(step, rules, collapse), Origin("tower-sensor"))


def note_play(step: Step, event: object) -> None:
    """Keep a success that hands brought forward in doubt, while no hand is at work.

    An arm that only passes the tower looks like a touch, and so does the start of a fall.
    """
    memory = step.memory
    doubted = memory.success if step.now < memory.cut_wait_ends else None
    match event:
        case Hands(present=True) if memory.wait:
            memory.cut_wait_ends = memory.wait.ends
        case Hands(present=True) if doubted:
            memory.success = (doubted[0], step.now)
        case Hands() if doubted and step.now - doubted[1] <= PASSING_S:
            memory.success = (doubted[0], memory.cut_wait_ends)
        case Hands() | TowerSeen(moved=None | (_, *_)) if doubted:
            # The hands stayed or moved a block, so they did touch the tower.
            memory.success, memory.cut_wait_ends = None, 0


def is_asking(step: Step) -> bool:
    asked = step.memory.fall_question
    return asked is not None and asked.kind == "fall"


def ask(step: Step, rules: TowerRules[Any], cause: str, event: Collapse | TowerSeen) -> None:
    """Ask whether the tower fell, unless that is being asked or would mean nothing."""
    if rules.fall(step.state) and not is_asking(step):
        _ask(step, "fall", f"{cause}. Did the tower fall?", _fall(step, rules, event))


def follow(step: Step, rules: TowerRules[Any], previous: History) -> None:
    """Note a success that a fall may undo, and drop a question that play has passed."""
    history, memory, state = step.history, step.memory, step.state
    last = history.played[-1] if history.entries[-1].kind == "play" else None
    if last and rules.vouches_for_tower(last.command):
        memory.success = (last.place, step.now)
    elif rules.stage(state) != "standing":
        memory.success = None
    if (asked := memory.fall_question) is None:
        return
    passed = step.game.chapter(state) != asked.chapter
    passed |= asked.after is not None and history.at(asked.after) is None
    if asked.kind == "late-fall":
        passed |= _doubted(step, rules, asked.fall) is None
    else:
        tapped = history.entries[-1].source not in ("tower-sensor", "timer")
        passed |= tapped and rules.era(previous.state) != rules.era(state)
        passed |= tapped and rules.stage(previous.state) != rules.stage(state)
        passed |= rules.fall(state) is None
    if passed:
        memory.fall_question = None


def confirm(step: Step, rules: TowerRules[Any], asked: FallQuestion) -> None:
    """Record the fall where it came, in place of any move that has been finished since."""
    step.memory.fall_question, step.memory.tower = None, Down()
    if asked.kind == "late-fall":
        finished, also_strike = _doubted(step, rules, asked.fall), asked.after
    else:
        finished = also_strike = None
        for played in reversed(step.history.played):
            if played.place == asked.after:
                break
            if rules.stage(played.before) != rules.stage(played.after):
                finished = played
    if finished:
        fall = rules.fall(finished.before)
        step.correct(Correction(finished.place, fall, also_strike=also_strike), Origin("gm"))
    else:
        _record(step, rules, asked.fall, Origin("gm"))


def _fall(step: Step, rules: TowerRules[Any], event: Collapse | TowerSeen) -> Fall:
    place, then = step.memory.success or (None, 0)
    is_late = event.t + step.before.clock_shift - then <= rules.late_fall_seconds
    return Fall(step.keep_picture(event.picture), place if is_late else None)


def _doubted(step: Step, rules: TowerRules[Any], fall: Fall) -> PlayedCommand | None:
    """Return the success just before a fall, if it is still part of the game."""
    played = step.history.at(fall.doubts) if fall.doubts else None
    return played if played and rules.vouches_for_tower(played.command) else None


def _record(step: Step, rules: TowerRules[Any], fall: Fall, origin: Origin) -> None:
    if (command := rules.fall(step.state)) and step.allows(command):
        step.submit(command, origin)
        if success := _doubted(step, rules, fall):
            _ask(step, "late-fall", rules.word_late_fall(success.before, step.state), fall)


def _ask(step: Step, kind: Literal["fall", "late-fall"], text: str, fall: Fall) -> None:
    played, chapter = step.history.played, step.game.chapter(step.state)
    after = played[-1].place if played else None
    step.memory.fall_question = FallQuestion(step.new_id(), kind, text, fall, chapter, after)
