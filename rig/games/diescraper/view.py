"""The data for DieScraper's screen, worked out here so that the screen needs no rules."""

from typing import Any

from msgspec.structs import asdict

from rig.games.diescraper import falls, scenes, story
from rig.games.diescraper.guide import guide
from rig.games.diescraper.odds import victory_chance
from rig.games.diescraper.presets import PRESET_NOTES, PRESETS
from rig.games.diescraper.setup import HOUSE_RULES, MOST_PLAYERS
from rig.games.diescraper.state import HouseRules, Scene, Setback, State
from rig.games.house_rules import house_rule_fields


def view(state: State) -> dict[str, Any]:
    vertical_work = state.work and state.scene.kind == "vertical"
    climbing = vertical_work and not scenes.work_setback_reason(state)
    return {
        **asdict(state),
        "guide": guide(state),
        "scenes": [{**asdict(scene), "story": _prompt(scene)} for scene in state.scenes],
        "setbacks": [{**asdict(card), "ideas": _ideas(state, card)} for card in state.setbacks],
        "target": state.target,
        "chance": _chance(state),
        "chance_after": _chance_after(state),
        "tower_down": falls.is_down(state),
        "goal_storeys": scenes.storeys_to_reach(state) if climbing else None,
        "blueprint": blueprint(*state.stock.shape),
    }


def setup_help() -> dict[str, Any]:
    return {
        "most_players": MOST_PLAYERS,
        "presets": PRESETS,
        "preset_notes": PRESET_NOTES,
        "masterminds": [{"name": name, "plot": plot} for name, plot in story.MASTERMINDS],
        "heroes": [{"name": name, "concept": concept} for name, concept in story.HEROES],
        "house_rules": house_rule_fields(HOUSE_RULES, HouseRules()),
    }


def blueprint(blocks: int, storeys: int) -> list[str]:
    """Return layers, bottom first, for a tower that leaves many blocks free to be pulled.

    Two blocks can be pulled from a full storey and none from a pair. So it uses full and single
    storeys, with the full ones low down where they steady the tower.
    """
    layers = ["010"] * storeys
    full, odd = divmod(blocks - storeys, 2)
    lowest_first = [*range(0, storeys - 1, 2), *range(1, storeys - 1, 2), storeys - 1]
    for storey in lowest_first[:full]:
        layers[storey] = "111"
    if odd:
        layers[-1] = "101"
    return layers


def _chance(state: State, more_dice: int = 0, lower_target: int = 0) -> float:
    """Return the chance that the remaining dice reach the Target Number, if nothing falls."""
    dice = state.stock.pool + (state.phase in ("shifting", "deciding", "striking"))
    if state.actions and state.actions[-1].fate == "last-stand":
        dice = int(state.phase == "striking")
    return float(victory_chance(dice + more_dice, state.target - state.total - lower_target))


def _chance_after(state: State) -> dict[str, float]:
    """Return the victory chance after each Stationary option and each choice after a fall."""
    return {
        "bank": _chance(state, more_dice=1),
        "resolve": _chance(state, lower_target=state.rules.setback_penalty),
        "last-stand": float(victory_chance(1, state.target - state.total)),
        **dict.fromkeys(("regain", "reinforce", "sacrifice"), _chance(state)),
    }


def _prompt(scene: Scene) -> dict[str, Any] | None:
    prompt = story.prompt_of(scene)
    return prompt._asdict() if prompt else None


def _ideas(state: State, setback: Setback) -> tuple[str, ...]:
    prompt = story.prompt_of(state.scenes[setback.scene - 1]) if setback.scene else None
    return prompt.setback_ideas if prompt else story.ANY_SETBACK
