"""The tower's referee, for every game: three states, and one timer.

`Standing`: blocks that move are moves. A fall leads to `Down`, and a change that no play explains
to `Unexplained`. `Down`: nothing is a move, and the first tower that the game accepts ends the
rebuild. `Unexplained`: nothing is a move until the GM answers or the tower is explained after all.
"""

from typing import Any

from msgspec.structs import replace

from rig.games.contract import BlockMove, Layers, Timer, TowerRules, shape_of
from rig.games.layers import undone
from rig.table.journal.history import History
from rig.table.referee.memory import NO_BLOCKS, Count, Down, Standing, Unexplained, Wait
from rig.table.referee.step import Origin, Step
from rig.table.referee.tower import count, eras, falls, sightings
from rig.watch.events import Bump, Collapse, Hands, TowerSeen

FALL_STOREYS = 2  # No move makes a tower this much lower.
MOST_MISSING = 2  # With more blocks missing, a tower is still being stacked.
CHANGED = "The tower is not as the camera left it"


def observe(step: Step, rules: TowerRules[Any], event: object, was_steady: bool) -> None:
    memory, acting = step.memory, step.moment.acting
    falls.note_play(step, event)
    match event:
        # After a restart, the camera's first sight of an unchanged tower is no news.
        case TowerSeen() if step.camera.readings > 1 or not count.repeats(memory.count, event):
            seen(step, rules, event, acting)
        case Collapse():
            memory.wait = None
            if event.sure:
                tallied = rules.expects(step.state).counted_later
                pulls = count.doubtful_pulls(memory.count) if tallied else ()
                memory.tower, memory.count = Down(pulls), Count()
            if acting:
                falls.collapsed(step, rules, event)
        case Hands(present=True) if acting and was_steady and not falls.is_asking(step):
            # Hands that come to make a move which was tapped in early do not end that move.
            if not (memory.count.layers and rules.is_ahead(step.state, memory.count.layers)):
                step.submit_if_allowed(rules.touched(step.state), _by_camera(step))
        case Bump() if acting:
            step.submit_if_allowed(rules.bumped(step.state), _by_camera(step))


def seen(step: Step, rules: TowerRules[Any], reading: TowerSeen, acting: bool) -> None:
    """Take in a reading. While the referee is not acting, a change is never taken for a move."""
    memory = step.memory
    if not (acting or isinstance(memory.tower, Down)):
        memory.tower = Standing()
    lost = len(memory.count.layers or ()) - reading.storeys if reading.storeys else 0
    if lost >= FALL_STOREYS or not reading.standing:
        _taken_down(step, rules, reading, acting)
    change = count.recount(step, reading) if reading.standing else None
    tower = memory.tower
    if not acting:
        memory.count = count.without_question(memory.count)
    elif change and isinstance(tower, Standing) and is_in_play(step, rules):
        moves, layers, whole = change
        if not whole:
            tower = eras.started(step, rules, Standing(), NO_BLOCKS if moves else None)
        if rules.explains(step.state, moves, layers):
            play(step, rules, tower, moves, layers)
        else:
            memory.tower = Unexplained(tower, Count(undone(layers, moves)))
            falls.ask(step, rules, "No move explains what the camera sees", reading)


def reopened(step: Step, rules: TowerRules[Any]) -> None:
    """Catch up with the tower as it was left while another game was open."""
    memory, reading = step.memory, step.camera.reading
    memory.wait = memory.success = None
    if reading and not count.repeats(memory.count, reading):
        memory.count = Count()
        seen(step, rules, reading, acting=False)
    elif reading is None and not isinstance(memory.tower, Down):
        memory.tower, memory.count = Standing(), Count()


def play(
    step: Step,
    rules: TowerRules[Any],
    tower: Standing,
    moves: tuple[BlockMove, ...],
    layers: Layers,
) -> None:
    """Take these blocks as moved in play."""
    gained = eras.gained(moves, layers)
    overruled = tower.overruled and not moves
    if moves and sightings.sighting(step, rules).after_standing:
        step.memory.wait = None
    step.memory.tower = replace(tower, moved=eras.plus(tower.moved, gained), overruled=overruled)
    # If the camera cannot tell which gap is the new one, the game is told only of the placing.
    unclear = step.memory.count.unclear if step.memory.count.sized else ()
    named = [move for move in moves if move.placed or (move.storey, move.slot) not in unclear]
    for command in rules.moved(step.state, named, layers) if named else ():
        step.submit_if_allowed(command, _by_camera(step))
        if falls.is_asking(step):
            step.memory.fall_question = None  # A tower that is being played on has not fallen.


def follow(step: Step, rules: TowerRules[Any]) -> None:
    """Bring the tower's state up to date with the game and the clock, and act on it."""
    for act in (_act_on_sight, _run_timer):
        _catch_up(step, rules)
        act(step, rules)
    if step.history is not step.followed:
        _catch_up(step, rules)
        _run_timer(step, rules)
    count.ask_when_due(step)


def is_in_play(step: Step, rules: TowerRules[Any]) -> bool:
    return rules.stage(step.state) in ("standing", "moving")


def _taken_down(step: Step, rules: TowerRules[Any], reading: TowerSeen, acting: bool) -> None:
    """Players may take a tower apart while no move is due. Otherwise it may have fallen unseen."""
    memory, expected = step.memory, rules.expects(step.state)
    doubtful = expected.pulls or expected.placings or step.camera.readings == 1
    match memory.tower:
        case Standing() as was if (
            acting and doubtful and memory.count.layers and is_in_play(step, rules)
        ):
            last = replace(memory.count, doubt=None)
            memory.tower = Unexplained(was, last, was_down=True, by_hand=reading.by_hand)
            if not reading.by_hand:
                falls.ask(step, rules, CHANGED, reading)
        case Unexplained() as unexplained:
            memory.tower = replace(unexplained, was_down=True)
        case Standing():
            memory.tower = Down()
    memory.count = Count()


def _catch_up(step: Step, rules: TowerRules[Any]) -> None:
    """Take in the entries that are new since the last call, and change state to suit."""
    memory, previous, reading = step.memory, step.followed, step.camera.reading
    step.followed, shape = step.history, rules.shape(step.state)
    if step.history is not previous:
        falls.follow(step, rules, previous)
        if _progress(previous, rules) != _progress(step.history, rules):
            memory.count = count.without_question(memory.count)
        if step.history.to_redo() is None:
            memory.before_undo = shape
    if not is_in_play(step, rules):
        stump = reading and (
            not reading.standing or (reading.storeys or shape.storeys) < shape.storeys
        )
        was_down = isinstance(memory.tower, Unexplained) and memory.tower.was_down
        if not isinstance(memory.tower, Down):
            memory.tower = Down() if stump or was_down else Standing()
        return
    just_built = rules.stage(previous.state) == "rebuilding"
    if isinstance(memory.tower, Down) and (reading.standing if reading else just_built):
        memory.tower = Standing()
        if memory.count.doubt:
            memory.count = Count(doubt=memory.count.doubt)  # It was counted in mid-build.
    # A first reading that has the game's own numbers need not be sure.
    if (
        reading
        and memory.count.layers is None
        and reading.layers
        and shape_of(reading.layers) == shape
    ):
        memory.count = count.count_of(reading)
    if isinstance(memory.tower, Standing):
        memory.tower = eras.measured(step, rules, memory.tower, previous)


def _progress(history: History, rules: TowerRules[Any]) -> tuple[object, ...]:
    """Return what changes when play moves past a question about the tower."""
    state = history.state
    in_play = rules.stage(state) in ("standing", "moving")
    return rules.shape(state), rules.era(state), in_play, rules.expects(state).counted_later


def _act_on_sight(step: Step, rules: TowerRules[Any]) -> None:
    reading, memory = step.camera.steady, step.memory
    if reading is None or not step.moment.acting:
        return
    match memory.tower:
        case Down() if (
            rules.stage(step.state) == "rebuilding" and reading.storeys and reading.layers
        ):
            if (built := rules.rebuilt(step.state, reading.layers)) and step.allows(built):
                step.submit(built, _by_camera(step))
                memory.count = count.count_of(reading)
        case Unexplained() as unexplained:
            _look_again(step, rules, unexplained, reading)
    command = sightings.sighting(step, rules).now
    if command and step.allows(command) and step.game.apply(step.state, command) != step.state:
        step.submit(command, _by_camera(step))


def _look_again(step: Step, rules: TowerRules[Any], tower: Unexplained, reading: TowerSeen) -> None:
    """Go back to `Standing` if play explains the tower after all, or the GM has gone on."""
    memory, state, asking = step.memory, step.state, falls.is_asking(step)
    if _built_again(step, rules, tower, reading):
        return
    if (layers := count.known_layers(memory.count)) is None:
        return
    moves = count.moves_since(tower.count, layers)
    # A tower that may have been built again counts only if the game can name each of its moves.
    named = rules.moved(state, moves, layers) or not (asking or tower.was_down)
    fewest = min(rules.expects(state).blocks, shape_of(tower.count.layers or ()).blocks)
    exact = tower.by_hand and reading.sure
    if not moves or (named and rules.explains(state, moves, layers)):
        play(step, rules, tower.was, moves, layers)
        if asking and not tower.was_down:
            memory.fall_question = None
    elif not asking and shape_of(layers).blocks >= fewest - (0 if exact else MOST_MISSING):
        memory.tower = Standing()


def _built_again(step: Step, rules: TowerRules[Any], tower: Unexplained, seen: TowerSeen) -> bool:
    """Note a tower that could begin a new round. Return whether that was played or asked about."""
    built = rules.rebuilt(step.state, seen.layers) if seen.storeys and seen.layers else None
    if not (built and seen.layers and step.allows(built)):
        return False
    if not tower.by_hand:
        step.memory.tower = replace(tower, rebuilt=seen.layers)
        return False
    if len(seen.layers) == rules.shape(step.state).storeys:
        return False  # The GM has tapped it in.
    if seen.sure:
        step.submit(built, _by_camera(step))
        step.memory.tower = Standing()
    else:
        step.memory.tower = replace(tower, rebuilt=seen.layers, by_hand=False)
        falls.ask(step, rules, CHANGED, seen)
    return True


def _run_timer(step: Step, rules: TowerRules[Any]) -> None:
    """A command that the camera gives waits for the camera. The game's own runs without one."""
    memory, camera, sighting = step.memory, step.camera, sightings.sighting(step, rules)
    watching = camera.watched and camera.reading is not None
    if finish := sighting.after_standing:
        timer: Timer | None = Timer(finish, sighting.stand_seconds)
    else:
        timer = None if falls.is_asking(step) else rules.timer(step.state)
    if timer is None or not step.allows(timer.command):
        memory.wait = None
        return
    key = f"{timer.command} {timer.key}"
    # A camera that is watching must have caught up, since it may yet report a fall.
    now = step.moment.frame_at + step.before.clock_shift if watching else step.now
    if memory.wait is None or memory.wait.key != key:
        memory.wait = Wait(key, step.now + timer.seconds)
    elif now >= memory.wait.ends and (watching or not finish):
        step.submit(timer.command, _by_camera(step) if finish else Origin("timer"))
        memory.wait = None


def _by_camera(step: Step) -> Origin:
    return Origin("tower-sensor", step.camera.reading.picture if step.camera.reading else None)
