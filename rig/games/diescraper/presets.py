"""House rules by difficulty. docs/playtest.md has the win rates that they were chosen by."""

from rig.games.diescraper.state import HouseRules

PRESETS = {
    "original": HouseRules(),
    "easy": HouseRules(target=35),
    "standard": HouseRules(target=45),
    "hard": HouseRules(target=55),
}

PRESET_NOTES = {
    "original": "The designer’s numbers. A table that plays to win almost always does.",
    "easy": "Target Number 35. A table that plays to win does so nine times in ten.",
    "standard": "Target Number 45. A table that plays to win does so three times in four.",
    "hard": "Target Number 55. A table that plays to win does so half the time.",
}
