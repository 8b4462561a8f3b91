"""House rules by difficulty. docs/playtest.md has the win rates that they were chosen by."""

from rig.games.diescraper.state import HouseRules

PRESETS: dict[str, HouseRules] = {
    "easy": HouseRules(target=40),
    "standard": HouseRules(target=50),
    "hard": HouseRules(target=60),
}
