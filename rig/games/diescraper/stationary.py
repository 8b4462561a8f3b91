"""The five ways to end a Stationary scene."""

from msgspec.structs import replace

from rig.games.contract import require, require_face
from rig.games.diescraper.command import DieScraperCommand, SceneEnder, end_scene
from rig.games.diescraper.points import drop_unclaimed, tick, unclaimed_points
from rig.games.diescraper.state import TRACKS, RegainedPoints, State, Track


class Resolve(SceneEnder, frozen=True):
    setback: str
    phases = ("resting",)

    def apply(self, state: State) -> State:
        setback = state.setback(self.setback)
        require(not setback.resolved, "That Setback is resolved already.")
        state = state.with_setback(replace(setback, resolved=True))
        return end_scene(state, "rested", "A Setback is resolved")


class Reinforce(SceneEnder, frozen=True):
    phases = ("resting",)
    waits_for_rebuild = False  # Players knock the tower over before the GM enters this.

    def apply(self, state: State) -> State:
        state = replace(state, rebuild="stronger")
        return end_scene(state, "rested", "The tower comes down to be rebuilt stronger")


class Bank(SceneEnder, frozen=True):
    phases = ("resting",)

    def apply(self, state: State) -> State:
        require(state.stock.unused, "There is no unused block to move.")
        state = replace(state, stock=state.stock.changed(unused=-1, pool=1))
        return end_scene(state, "rested", "An unused block joins the victory pool")


class Regain(DieScraperCommand, frozen=True):
    track: Track
    phases = ("resting",)

    def apply(self, state: State) -> State:
        require(self.track in TRACKS, "Only Strain or Pain can be regained.")
        state = state.with_scene(replace(state.scene, prompt_wanted=False))
        return replace(state, phase="regaining", windfall=RegainedPoints(self.track))

    def tell(self, before: State, after: State) -> str:
        return f"The PCs rest to regain {self.track.title()}"


class RegainRoll(DieScraperCommand, frozen=True):
    value: int
    phases = ("regaining",)

    def apply(self, state: State) -> State:
        require_face(self.value)
        track = current_regain(state).track
        points = min(self.value, points_spent(state, track))
        lost = f", {self.value - points} lost" if points < self.value else ""
        result = f"Rolled {self.value}: {points} {track.title()} regained{lost}"
        state = state.with_scene(replace(state.scene, result=result))
        return replace(state, phase="sharing", windfall=RegainedPoints(track, points))

    def tell(self, before: State, after: State) -> str:
        return after.scene.result


class Give(DieScraperCommand, frozen=True):
    """One regained point goes to this PC."""

    pc: int
    phases = ("sharing",)

    def apply(self, state: State) -> State:
        character, regain = state.living(self.pc), current_regain(state)
        require(
            character.boxes(regain.track).spent,
            f"{character.name} has all their {regain.track.title()} already.",
        )
        return _one_point_fewer(tick(state, self.pc, regain.track, -1))

    def tell(self, before: State, after: State) -> str:
        track = current_regain(before).track
        return f"{after.characters[self.pc].name} regains 1 {track.title()}"


def current_regain(state: State) -> RegainedPoints:
    assert state.windfall is not None, "only a scene that regains points has a windfall"
    return state.windfall


def points_spent(state: State, track: Track) -> int:
    ticked = sum(state.characters[pc].boxes(track).spent for pc in state.alive)
    return ticked + unclaimed_points(state, track)


def settle_regain(state: State) -> State:
    """Hand out regained points automatically, until the players have a choice to make."""
    while state.phase == "sharing":
        regain = current_regain(state)
        spent = points_spent(state, regain.track)
        takers = [pc for pc in state.alive if state.characters[pc].boxes(regain.track).spent]
        if not regain.points or not spent:
            return end_scene(state, "rested", state.scene.result)
        if len(takers) > 1 and regain.points < spent:
            break
        if takers:
            state = Give(takers[0]).apply(state)
        else:
            oldest = next(roll for roll in state.unclaimed if roll.track == regain.track)
            state = _one_point_fewer(drop_unclaimed(state, oldest))
    return state


def _one_point_fewer(state: State) -> State:
    regain = current_regain(state)
    return replace(state, windfall=replace(regain, points=regain.points - 1))
