"""Falls, accidents and rebuilds."""

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rig.games.contract import Command, require
from rig.games.diescraper.command import DieScraperCommand, SceneEnder, end_scene
from rig.games.diescraper.scenes import WorkCommand, moved_in_words
from rig.games.diescraper.state import Setback, State
from rig.games.lenient import fact

AT_STAKE = ("rolling", "moving", "shifting", "striking")  # The phases in which a fall costs.


def is_down(state: State) -> bool:
    fell_in_action = state.phase == "striking" and state.actions[-1].fate is not None
    return state.rebuild is not None or state.phase in ("tallying", "deciding") or fell_in_action


def setback_of_fall(state: State) -> Setback | None:
    """Return the Setback that a scene's fall has given, until the tower is rebuilt."""
    if state.rebuild != "fall" or state.actions:
        return None
    return next((card for card in state.setbacks if card.scene == len(state.scenes)), None)


def setback_to_name(state: State) -> Setback | None:
    """After a fall the story comes first: its Setback is named, and then the tower is rebuilt."""
    card = setback_of_fall(state)
    return card if card and not (card.text or card.resolved) else None


def unwritten_pulls(state: State) -> range:
    """Return how many blocks may have been pulled before a fall, if more than the game has."""
    work = state.work if state.phase == "tallying" and state.scene.kind == "horizontal" else None
    return range(work.moved + 1, work.count + 1) if work else range(0)


def _require_standing(state: State) -> None:
    require(state.phase != "ended", "Not now: the game is over.")
    require(not is_down(state), "The tower is down already.")


class Fall(DieScraperCommand, frozen=True):
    """The tower fell. The cost depends on the phase."""

    free: bool | UnsetType = UNSET  # Nothing was at stake when it fell.
    facts = ("free",)

    def recorded(self, state: State, line: int) -> Command:
        return Fall(fact(self.free, state.phase not in AT_STAKE))

    def apply(self, state: State) -> State:
        _require_standing(state)
        match None if self.free else state.phase:
            case "rolling":
                return end_scene(replace(state, rebuild="fall"), "setback", "the tower fell")
            case "moving":
                return replace(state, phase="tallying")
            case "shifting" | "striking":
                return replace(state, phase="deciding")
            case _:
                return replace(state, rebuild="accident")

    def tell(self, before: State, after: State) -> str:
        if after.rebuild == "accident":
            return "The tower falls, at no cost"
        return "Setback: the tower fell" if after.rebuild else "The tower falls"


class Accident(DieScraperCommand, frozen=True):
    """A fall that costs nothing: play resumes where it was once the tower is rebuilt."""

    moved: int | UnsetType = UNSET  # The blocks moved before it, if not all were written down.
    timeline_text = "The fall was an accident"

    def apply(self, state: State) -> State:
        if self.moved is not UNSET:
            require(
                self.moved in unwritten_pulls(state), "That many blocks cannot have been pulled."
            )
            state = WorkCommand().with_moved(state, self.moved, state.stock.storeys)
        if state.phase == "tallying":
            state = replace(state, phase="moving")
        elif state.phase == "deciding":
            state = replace(state, phase="striking" if state.actions[-1].shifted else "shifting")
        elif (card := setback_of_fall(state)) and state.scene.chosen is None:
            # A fall among the rolls has ended the scene at once, so the scene is opened again.
            state = replace(
                state.with_scene(replace(state.scene, outcome=None, result="")),
                phase="rolling",
                rebuild=None,
                setbacks=tuple(other for other in state.setbacks if other != card),
            )
        _require_standing(state)
        return replace(state, rebuild="accident")


class Tally(WorkCommand, SceneEnder, frozen=True):
    """The blocks moved and the height before a fall. The block in hand does not count."""

    moved: int
    storeys: int
    phases = ("tallying",)

    def apply(self, state: State) -> State:
        state = replace(self.with_moved(state, self.moved, self.storeys), rebuild="fall")
        return end_scene(state, "setback", f"the tower fell with {moved_in_words(state)}")


class Rebuilt(DieScraperCommand, frozen=True):
    def apply(self, state: State) -> State:
        require(state.rebuild, "The tower is not being built.")
        return replace(state, rebuild=None)

    def tell(self, before: State, after: State) -> str:
        verb = "built" if before.rebuild == "opening" else "rebuilt"
        return f"The tower is {verb}: {after.stock.blocks} blocks, {after.stock.storeys} storeys"
