"""All that DieScraper's screen shows, so that the screen needs no rules."""

from typing import Any

from msgspec.structs import asdict

from rig.games.diescraper import falls, scenes, story
from rig.games.diescraper.guide import guide
from rig.games.diescraper.odds import victory_chance
from rig.games.diescraper.presets import PRESET_NOTES, PRESETS
from rig.games.diescraper.setup import HOUSE_RULES, MOST_PLAYERS
from rig.games.diescraper.state import HouseRules, Scene, Setback, State


def view(state: State) -> dict[str, Any]:
    climbing = state.work and state.scene.kind == "vertical" and not scenes.work_is_doomed(state)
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
    defaults = asdict(HouseRules())
    return {
        "most_players": MOST_PLAYERS,
        "presets": PRESETS,
        "preset_notes": PRESET_NOTES,
        "masterminds": [{"name": name, "plot": plot} for name, plot in story.MASTERMINDS],
        "heroes": [{"name": name, "concept": concept} for name, concept in story.HEROES],
        "house_rules": [
            {"key": key, "label": label, "least": least, "most": most, "default": defaults[key]}
            for key, (label, least, most) in HOUSE_RULES.items()
        ],
    }


def blueprint(blocks: int, storeys: int) -> list[str]:
    """A way to build the tower, bottom first, that leaves many blocks free to be pulled.

    A full storey gives up two blocks and a pair gives up none, so it is all full storeys and
    single ones, with the full ones low down where they steady it.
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
    """Of the dice still to come reaching the Target Number, barring another fall."""
    dice = state.stock.pool + (state.phase in ("shifting", "deciding", "striking"))
    if state.actions and state.actions[-1].fate == "last-stand":
        dice = int(state.phase == "striking")
    return float(victory_chance(dice + more_dice, state.target - state.total - lower_target))


def _chance_after(state: State) -> dict[str, float]:
    """What each way to end a Stationary scene, or to meet a fall in the finale, makes of it."""
    return {
        "bank": _chance(state, more_dice=1),
        "resolve": _chance(state, lower_target=state.rules.setback_penalty),
        "last-stand": float(victory_chance(1, state.target - state.total)),
        **dict.fromkeys(("regain", "reinforce", "sacrifice"), _chance(state)),
    }


def _prompt(scene: Scene) -> dict[str, Any] | None:
    return story.PROMPTS[scene.kind][scene.prompt - 1]._asdict() if scene.prompt else None


def _ideas(state: State, setback: Setback) -> tuple[str, ...]:
    scene = state.scenes[setback.scene - 1] if setback.scene else None
    if scene is None or scene.prompt is None:
        return story.ANY_SETBACK
    return story.PROMPTS[scene.kind][scene.prompt - 1].setback_ideas
