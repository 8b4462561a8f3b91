"""What the GM is asked and shown about the tower, and what their taps on it do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rig.games.contract import BlockMove, Command, Layers, Shape, TowerRules, counted, shape_of
from rig.games.layers import difference
from rig.table.errors import Refused
from rig.table.pictures.misreadings import Misreading
from rig.table.referee.memory import Count, Doubt, Down, FallQuestion, Standing, Unexplained
from rig.table.referee.questions import Choice, Question
from rig.table.referee.step import Origin, Step
from rig.table.referee.tower import count, eras, falls, sightings, tower
from rig.table.state_types import Mismatch
from rig.watch.events import TowerSeen

SLOTS = ("left", "middle", "right")
MOST_MOVES_NAMED = 3


def questions(step: Step, rules: TowerRules[Any]) -> list[Question]:
    asked, doubt, found = step.memory.fall_question, step.memory.count.doubt, []
    if asked:
        answers = tuple(_fall_answers(step, rules, asked))
        picture = step.picture(asked.fall.picture)
        found.append(Question(asked.id, asked.kind, asked.text, answers, picture))
    if doubt and doubt.question and step.moment.acting and _matters(step, rules, doubt.likely):
        text = "The camera is not sure of the tower. Which is right?"
        answers = tuple(_doubt_answers(step, rules, doubt))
        found.append(Question(doubt.question, "tower", text, answers, step.picture(doubt.picture)))
    return found


def likely_pulls(step: Step, rules: TowerRules[Any]) -> tuple[BlockMove, ...]:
    """Return the blocks that seem to be out, and are neither written down nor asked about."""
    memory, doubt = step.memory, step.memory.count.doubt
    if isinstance(memory.tower, Down) and rules.stage(step.state) == "down":
        return memory.tower.likely_pulls
    shown = step.moment.acting and _is_followed(step, rules) and rules.expects(step.state).pulls
    waits = doubt and shown and _can_wait(step, rules, doubt.likely)
    return count.doubtful_pulls(memory.count) if waits else ()


def done_command(step: Step, rules: TowerRules[Any]) -> Command | None:
    reading, layers = step.camera.steady, step.memory.count.layers
    storeys = reading.storeys if reading and reading.standing else None
    if storeys and layers and (played := eras.played_shape(step.history, rules, step.memory.tower)):
        storeys += played.storeys - len(layers)
    command = rules.done(step.state, storeys)
    return command if step.allows(command) else None


def adopt(step: Step, rules: TowerRules[Any]) -> None:
    """Make the game's tower match the real one: by a move if one is under way, or by an edit."""
    shape = step.camera.shape or _undone_shape(step, rules)
    if shape is None:
        raise Refused("The camera has no sure reading of the tower. Enter its numbers by hand.")
    played = step.camera.shape and eras.played_shape(step.history, rules, step.memory.tower)
    move = rules.seen(step.state, played or shape).now
    moving = rules.stage(step.state) == "moving" and step.allows(move)
    step.submit(move if move and moving else rules.adopt(shape), Origin("gm"))
    if isinstance(step.memory.tower, Unexplained):
        step.memory.tower = Standing()


def mismatch(step: Step, rules: TowerRules[Any]) -> Mismatch | None:
    """Return how the real tower differs from the game's, if nothing in play accounts for it."""
    seen, shape, game = step.camera.steady, step.camera.shape, rules.shape(step.state)
    if undone := _undone_shape(step, rules):
        seen, shape = TowerSeen(0, True, undone.storeys), undone
    elif not step.moment.acting:
        return None
    if seen is None or falls.is_asking(step) or not tower.is_in_play(step, rules):
        return None
    if rules.stage(step.state) == "moving" and seen.standing:
        played = eras.played_shape(step.history, rules, step.memory.tower)
        differs = shape is not None and game not in (shape, played)
    else:
        differs = (
            shape != game
            if shape
            else not seen.standing or seen.storeys not in (None, game.storeys)
        )
    if not differs or step.game.ending(step.state):
        return None
    return {
        "standing": seen.standing,
        "storeys": seen.storeys,
        "blocks": shape.blocks if shape else None,
        "game": {"blocks": game.blocks, "storeys": game.storeys},
    }


def _undone_shape(step: Step, rules: TowerRules[Any]) -> Shape | None:
    """With no camera to ask, an undo is taken to leave the real tower as it was."""
    unseen = step.camera.reading is None or not step.camera.watched
    at_rest, before = rules.stage(step.state) == "standing", step.memory.before_undo
    return before if unseen and at_rest and before != rules.shape(step.state) else None


def _fall_answers(step: Step, rules: TowerRules[Any], asked: FallQuestion) -> Iterator[Choice]:
    memory, changed, layers = step.memory, step.memory.tower, count.known_layers(step.memory.count)

    def no() -> None:
        memory.fall_question = None

    def built_again(command: Command, built: Layers) -> None:
        """Blocks that have moved since the build are then counted from it."""
        step.submit(command, Origin("gm"))
        memory.tower, memory.fall_question = Unexplained(Standing(), Count(built)), None

    yes = "It fell" if asked.kind == "fall" else "Yes, it never stood"
    yield Choice(yes, partial(falls.confirm, step, rules, asked))
    yield Choice("No", no)
    if asked.kind != "fall" or not isinstance(changed, Unexplained):
        return
    if changed.rebuilt and (command := rules.rebuilt(step.state, changed.rebuilt)):
        again = partial(built_again, command, changed.rebuilt)
        yield Choice("No, it was built again", again, likely=True)
    moves = count.moves_since(changed.count, layers) if layers and not changed.was_down else ()
    if layers and len(moves) == 1 and rules.moved(step.state, moves, layers):
        played = partial(tower.play, step, rules, changed.was, moves, layers)
        yield Choice("No, that was a move", played, likely=True)


def _matters(step: Step, rules: TowerRules[Any], likely: Sequence[Layers]) -> bool:
    """Whether an answer could change anything: what moved, or whether a rebuild is done."""
    if rules.stage(step.state) == "rebuilding":
        ends = any(rules.rebuilt(step.state, layers) for layers in likely)
        return ends and isinstance(step.memory.tower, Down)
    changed = step.memory.count.layers not in (None, likely[0]) or len(likely) > 1
    return changed and _is_followed(step, rules) and not _can_wait(step, rules, likely)


def _is_followed(step: Step, rules: TowerRules[Any]) -> bool:
    return tower.is_in_play(step, rules) and isinstance(step.memory.tower, Standing)


def _can_wait(step: Step, rules: TowerRules[Any], likely: Sequence[Layers]) -> bool:
    """Whether the only doubt is of pulls, which a placing or the end of the move will settle."""
    last, expected = step.memory.count, rules.expects(step.state)
    moves = (move for layers in likely for move in count.moves_since(last, layers))
    if any(move.placed and move.storey >= len(last.layers or ()) - 1 for move in moves):
        return False
    # A move that is finished only if a faint gap is a pull would otherwise wait for ever.
    stuck = not step.memory.wait and any(sightings.finished_by(step, rules, one) for one in likely)
    return bool(expected.whole) or (expected.counted_later and not (stuck and step.camera.steady))


def _doubt_answers(step: Step, rules: TowerRules[Any], doubt: Doubt) -> Iterator[Choice]:
    def confirm(layers: Layers) -> None:
        if layers != doubt.likely[0] and (picture := step.picture(doubt.picture)):
            read, right = (shape_of(one)._asdict() for one in (doubt.likely[0], layers))
            step.misreadings.append(Misreading("tower", picture, read, right))
        blocks, storeys = shape_of(layers)
        reading = TowerSeen(step.moment.frame_at, True, storeys, blocks, layers, sure=True)
        step.camera, step.confirmed = replace(step.camera, reading=reading), layers
        tower.seen(step, rules, reading, acting=True)

    def none_of_these() -> None:
        step.memory.count = count.without_question(step.memory.count)

    for nth, layers in enumerate(doubt.likely):
        if "000" not in layers:  # No tower stands on an empty storey.
            label = _label(step.memory.count.layers, layers, doubt.likely[0])
            yield Choice(label, partial(confirm, layers), not nth, layers)
    yield Choice("None of these", none_of_these)


def _label(last: Layers | None, layers: Layers, likeliest: Layers) -> str:
    """Describe a likely tower by what has moved, or by how it differs from the likeliest."""
    if last and len(moves := difference(last, layers)) <= MOST_MOVES_NAMED:
        words = [f"{'on' if move.placed else 'out'}: {_place(move)}" for move in moves]
        return "; ".join(words).capitalize() or "Nothing moved"
    blocks, storeys = shape_of(layers)
    words = [
        f"{_place(move)} is {'filled' if move.placed else 'empty'}"
        for move in difference(likeliest, layers)
    ]
    return "; ".join([f"{counted(blocks, 'block')}, {counted(storeys, 'storey')}", *words])


def _place(move: BlockMove) -> str:
    return f"storey {move.storey + 1} {SLOTS[move.slot]}"
