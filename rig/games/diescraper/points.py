"""Strain and Pain: spending points on dice, and charging each roll to a PC."""

from msgspec.structs import replace

from rig.games.contract import require, require_face
from rig.games.diescraper.command import DieScraperCommand
from rig.games.diescraper.state import SceneDie, State, Track, Unclaimed


def unclaimed_points(state: State, track: Track) -> int:
    return sum(roll.track == track for roll in state.unclaimed)


def points_left(state: State, track: Track) -> int:
    unticked = sum(state.characters[pc].boxes(track).left for pc in state.alive)
    return unticked - unclaimed_points(state, track)


def payers(state: State, track: Track) -> list[int]:
    return [pc for pc in state.alive if state.characters[pc].boxes(track).left]


def tick(state: State, pc: int, track: Track, points: int) -> State:
    """Tick `points` of a PC's boxes as spent. A negative number clears boxes."""
    character = state.character(pc)
    boxes = character.boxes(track)
    ticked = replace(boxes, spent=boxes.spent + points)
    return state.with_character(pc, character.with_boxes(track, ticked))


def drop_unclaimed(state: State, roll: Unclaimed) -> State:
    place = state.unclaimed.index(roll)
    return replace(state, unclaimed=state.unclaimed[:place] + state.unclaimed[place + 1 :])


def settle_claims(state: State) -> State:
    """Charge each unclaimed roll that only one PC can pay for, and drop those that none can."""
    for roll in state.unclaimed:
        able = payers(state, roll.track)
        if len(able) == 1:
            state = Claim(roll.scene, roll.value, able[0]).apply(state)
        elif not able:
            state = drop_unclaimed(state, roll)
    return state


def _pay(state: State, pc: int, track: Track) -> State:
    character = state.living(pc)
    require(character.boxes(track).left, f"{character.name} has no {track.title()} left.")
    return tick(state, pc, track, 1)


class Spend(DieScraperCommand, frozen=True):
    """Spends one point on one die. With no `pc`, the roll is claimed later and play goes on."""

    value: int
    pc: int | None = None
    phases = ("rolling",)

    def apply(self, state: State) -> State:
        scene = state.scene
        require_face(self.value)
        require(points_left(state, scene.track) > 0, f"No {scene.track.title()} is left to spend.")
        dice = (*scene.dice, SceneDie(self.value, self.pc))
        state = state.with_scene(replace(scene, dice=dice, prompt_wanted=False))
        if self.pc is not None:
            return _pay(state, self.pc, scene.track)
        roll = Unclaimed(scene.id, scene.track, self.value)
        return replace(state, unclaimed=(*state.unclaimed, roll))

    def tell(self, before: State, after: State) -> str:
        pc = after.scene.dice[-1].pc
        who = "Someone" if pc is None else after.characters[pc].name
        return f"{who} spends {after.scene.track.title()} and rolls {self.value}"


class Claim(DieScraperCommand, frozen=True):
    scene: int
    value: int
    pc: int

    def apply(self, state: State) -> State:
        waiting = [r for r in state.unclaimed if (r.scene, r.value) == (self.scene, self.value)]
        require(waiting, f"No {self.value} from scene {self.scene} is waiting for an owner.")
        scene = state.scene_by_id(self.scene)
        assert scene is not None, "an unclaimed roll is from a scene that was played"
        dice = list(scene.dice)
        dice[dice.index(SceneDie(self.value, None))] = SceneDie(self.value, self.pc)
        state = drop_unclaimed(state, waiting[0]).with_scene(replace(scene, dice=tuple(dice)))
        return _pay(state, self.pc, scene.track)

    def tell(self, before: State, after: State) -> str:
        return f"The {self.value} was {after.characters[self.pc].name}’s"
