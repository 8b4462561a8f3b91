"""The candidate commands for a state, with their labels and warnings.

The caller tries each against the rules to see if it is legal, so legality is defined once.
"""

from collections.abc import Iterator

from rig.games.contract import FACES, Command, Move, counted
from rig.games.diescraper import falls, finale, points, scenes, stationary
from rig.games.diescraper.state import KINDS, TRACKS, Kind, State
from rig.games.diescraper.story import prompt_title

BUTTONS: dict[Kind, str] = {"vertical": "first", "horizontal": "second", "stationary": "third"}


def candidates(state: State) -> Iterator[Move]:
    yield Move(falls.Rebuilt(), "It is built")
    yield from _for_phase(state)
    yield Move(falls.Fall(), "It fell")
    yield Move(falls.Accident(), "It was an accident")
    for moved in falls.unwritten_pulls(state):
        yield Move(falls.Accident(moved), f"It was an accident, with {moved} pulled")
    for scene, value in dict.fromkeys((roll.scene, roll.value) for roll in state.unclaimed):
        for pc in state.alive:
            yield _seat_move(state, pc, points.Claim(scene, value, pc))


def _seat_move(state: State, pc: int, command: Command) -> Move:
    return Move(command, state.characters[pc].name, seat=pc)


def _for_phase(state: State) -> Iterator[Move]:
    match state.phase:
        case "between":
            for kind in KINDS:
                warning = _scene_warning(state, kind)
                yield Move(scenes.StartScene(kind), kind.title(), warning, BUTTONS[kind])
        case "rolling":
            yield from _prompts(state)
            yield from _spends(state)
            yield from _choices(state)
        case "moving":
            yield from _work(state)
        case "tallying":
            yield from (Move(falls.Tally(*how), words) for how, words in _progress_options(state))
        case "resting":
            yield from _prompts(state)
            yield from _rests(state)
        case "regaining":
            yield from (Move(stationary.RegainRoll(value), f"Rolled {value}") for value in FACES)
        case "sharing":
            yield from (_seat_move(state, pc, stationary.Give(pc)) for pc in state.alive)
        case "showdown":
            yield from (_seat_move(state, pc, finale.Act(pc)) for pc in state.alive)
            yield Move(finale.Conclude(), "Roll the credits")
        case "shifting":
            storeys = state.stock.storeys
            yield Move(finale.Shift(1, storeys), "Added to the top storey")
            yield Move(finale.Shift(1, storeys + 1), "Added as a new storey")
            yield Move(finale.Shift(-1, storeys), "Pulled a block")
            yield Move(finale.Shift(-1, storeys - 1), "Took the top storey off")
        case "deciding":
            yield Move(finale.LastStand(), "Roll and end the game")
            yield Move(finale.Sacrifice(), f"Sacrifice {finale.actor(state)}")
        case "striking":
            yield from (Move(finale.Strike(value), f"Rolled {value}") for value in FACES)


def _scene_warning(state: State, kind: Kind) -> str:
    stock, rules = state.stock, state.rules
    if kind == "vertical":
        if points.points_left(state, "strain") <= 0:
            return "Cannot succeed: no Strain is left"
        if stock.unused < rules.storeys_to_climb:
            return "Cannot succeed: too few unused blocks"
    if kind == "horizontal":
        if points.points_left(state, "pain") <= 0:
            return "Cannot succeed: no Pain is left"
        if stock.blocks - stock.storeys < max(2, rules.blocks_to_pull):
            return "Cannot succeed: too few blocks to pull"
    return ""


def _prompts(state: State) -> Iterator[Move]:
    yield Move(scenes.AskPrompt(), "Roll a prompt in the tray")
    for value in FACES:
        yield Move(scenes.Prompt(value), f"{value}: {prompt_title(state.scene.kind, value)}")


def _spends(state: State) -> Iterator[Move]:
    for value in FACES:
        yield Move(points.Spend(value), f"Rolled {value}")
        for pc in state.alive:
            yield Move(points.Spend(value, pc), f"{state.characters[pc].name} rolled {value}")


def _choices(state: State) -> Iterator[Move]:
    yield Move(scenes.NoDice(), "End with no dice", "A Setback")
    vertical = state.scene.kind == "vertical"
    for value in sorted({die.value for die in state.scene.dice}):
        count = scenes.blocks_for(state, value)
        warning = "A Setback" if scenes.setback_reason(state, value, count) else ""
        if not vertical and count > state.stock.blocks - state.stock.storeys:
            warning = "More than can be pulled"
        yield Move(scenes.Choose(value), f"{'Add' if vertical else 'Pull'} {count}", warning)


def _progress_options(state: State) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield each (moved, storeys) that the scene's work could have reached, with its label."""
    for moved in range(scenes.current_work(state).count + 1):
        for storeys in scenes.possible_storeys(state, moved):
            if state.scene.kind == "vertical":
                yield (moved, storeys), f"{moved} added, {counted(storeys, 'storey')}"
            else:
                yield (moved, storeys), f"{moved} pulled"


def _work(state: State) -> Iterator[Move]:
    for storeys in scenes.possible_storeys(state, scenes.current_work(state).count):
        yield Move(scenes.Stands(storeys), f"It stands at {counted(storeys, 'storey')}")
    for how, words in _progress_options(state):
        yield Move(scenes.Progress(*how), words)
        yield Move(scenes.Concede(*how), f"Concede: {words}", "A Setback")


def _rests(state: State) -> Iterator[Move]:
    for setback in state.setbacks:
        whose = f"scene {setback.scene}’s" if setback.scene else "the GM’s"
        name = f"“{setback.text}”" if setback.text else f"{whose} Setback"
        yield Move(stationary.Resolve(setback.id), f"Resolve {name}")
    yield Move(stationary.Reinforce(), "Knock down and rebuild")
    for track in TRACKS:
        warning = "" if stationary.points_spent(state, track) else "None has been spent"
        yield Move(stationary.Regain(track), f"Regain {track.title()}", warning)
    yield Move(stationary.Bank(), "Bank a block")
