"""The commands that a tower reading, a tap on Done or a fall gives in each state."""

from rig.games.contract import Command, Expected, Shape, Sighting, TowerRules, TowerStage
from rig.games.diescraper import edits, falls, finale, scenes
from rig.games.diescraper.state import BLOCKS_PER_STOREY, State


class DieScraperTower(TowerRules[State]):
    late_fall_question = (
        "The tower fell just after the scene ended. Does the fall belong to that scene?"
    )

    def shape(self, state: State) -> Shape:
        return state.stock.shape

    def stage(self, state: State) -> TowerStage:
        if state.rebuild:
            return "rebuilding"
        if falls.is_down(state):
            return "down"
        return "moving" if state.phase in ("moving", "shifting") else "standing"

    def era(self, state: State) -> str:
        # In the finale an era runs from one moved block to the next, because a player may move
        # theirs before the GM names them.
        if state.phase == "showdown" or state.actions:
            return f"finale {sum(action.shifted for action in state.actions)}"
        return f"scene {len(state.scenes)}"

    def expects(self, state: State) -> Expected:
        """Players often move their blocks before the GM taps the die, or names who acts."""
        blocks = state.stock.blocks
        if falls.is_down(state):
            return Expected(blocks, pulls=False, placings=True, known=bool(state.rebuild))
        if state.phase in ("rolling", "moving"):
            vertical = state.scene.kind == "vertical"
            # With all their blocks on, players may still move some to gain height.
            pulls = not vertical or bool(state.work and state.work.moved >= state.work.count)
            return Expected(blocks, pulls, placings=vertical, counted_later=not vertical)
        in_finale = state.phase in ("showdown", "shifting")
        known = state.phase in ("between", "showdown") and not state.actions
        return Expected(blocks, pulls=in_finale, placings=in_finale, known=known)

    def seen(self, state: State, shape: Shape) -> Sighting:
        if state.rebuild:
            return Sighting(now=falls.Rebuilt() if shape == state.stock.shape else None)
        more = shape.blocks - state.stock.blocks
        if state.phase == "shifting" and abs(more) == 1:
            # No countdown: until the die is rolled, a fall belongs to this action anyway.
            return Sighting(now=finale.Shift(1 if more > 0 else -1, shape.storeys))
        if state.phase != "moving":
            return Sighting()
        work = scenes.current_work(state)
        moved = work.moved + (more if state.scene.kind == "vertical" else -more)
        return Sighting(
            now=None if shape == state.stock.shape else scenes.Progress(moved, shape.storeys),
            after_standing=scenes.Stands(shape.storeys) if moved == work.count else None,
            stand_seconds=state.rules.stand_seconds,
        )

    def done(self, state: State, storeys_seen: int | None) -> Command | None:
        if state.rebuild:
            return falls.Rebuilt()
        if state.phase != "moving":
            return None
        work = scenes.current_work(state)
        if state.scene.kind == "horizontal":
            return scenes.Stands(work.start_storeys)
        blocks = state.stock.blocks + work.count - work.moved
        heights = [
            storeys
            for storeys in scenes.possible_storeys(state, work.count)
            if blocks <= storeys * BLOCKS_PER_STOREY
            and (scenes.work_setback_reason(state) or storeys >= scenes.storeys_to_reach(state))
        ]
        if storeys_seen is not None and storeys_seen in heights:
            return scenes.Stands(storeys_seen)
        # If several heights are possible and the camera saw none of them, the GM picks one.
        return scenes.Stands(heights[0]) if len(heights) == 1 else None

    def fall(self, state: State) -> Command | None:
        return None if state.phase == "ended" or falls.is_down(state) else falls.Fall()

    def is_fall(self, before: State, command: Command) -> bool:
        return isinstance(command, falls.Fall)

    def is_accident(self, state: State) -> bool:
        return state.rebuild == "accident"

    def vouches_for_tower(self, command: Command) -> bool:
        return isinstance(command, scenes.Stands)

    def adopt(self, shape: Shape) -> Command:
        return edits.SetTower(*shape)
