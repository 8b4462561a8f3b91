"""Ready-made scene prompts, Setbacks, Masterminds and heroes for the GM."""

from typing import NamedTuple

from rig.games.diescraper.state import Kind, Scene


class ScenePrompt(NamedTuple):
    title: str
    cue: str
    setback_ideas: tuple[str, ...] = ()


PROMPTS: dict[Kind, tuple[ScenePrompt, ...]] = {
    "vertical": (
        ScenePrompt(
            "Stairway",
            "Bare concrete, and boots echoing from somewhere above.",
            ("They know which stairwell we use", "A twisted ankle", "The fire doors are chained"),
        ),
        ScenePrompt(
            "Elevator shaft, inside the car",
            "Soft music, and every floor a door that might open.",
            ("Our faces are on the lift camera", "They control the lifts", "The keycard is dead"),
        ),
        ScenePrompt(
            "Elevator shaft, outside the car",
            "Greasy cables, and a counterweight on its way down.",
            ("The kit bag fell forty floors", "Hands torn by the cable", "The shaft is wired"),
        ),
        ScenePrompt(
            "Air vents",
            "Thin metal that booms at every move.",
            ("Lost, with no floor plan", "Gas in the ducts", "They heard every word we said"),
        ),
        ScenePrompt(
            "The outside of the building",
            "Wind, glass and a very long way down.",
            ("A sniper has our range", "The rope is gone", "We are live on the evening news"),
        ),
        ScenePrompt(
            "Helicopter",
            "It must explode before the scene ends.",
            ("The upper floors are burning", "The police blame us", "Shrapnel in the shoulder"),
        ),
    ),
    "horizontal": (
        ScenePrompt(
            "Reconnaissance",
            "Something on this floor explains what they are really after.",
            ("What we learnt was bait", "They have our radio channel", "They know our names"),
        ),
        ScenePrompt(
            "Rescue",
            "Someone is about to be made an example of.",
            ("A hostage is taken upstairs", "One of the rescued is a plant", "We owe them a trade"),
        ),
        ScenePrompt(
            "Resupply",
            "Everything the PCs need is behind armed guards.",
            ("Down to the last magazine", "A tracker in the loot", "The medical kit is ruined"),
        ),
        ScenePrompt(
            "Battle with mooks",
            "There are a lot of them, and the furniture is flimsy.",
            ("One got away to raise the alarm", "Cracked ribs", "Reinforcements are coming"),
        ),
        ScenePrompt(
            "Battle with a miniboss",
            "Give this one a name, a habit and a grudge.",
            ("Now it is personal", "They took our best weapon", "Nobody saw a body"),
        ),
        ScenePrompt(
            "Inconclusive battle with the Mastermind",
            "Let the PCs get close. The Mastermind always has a way out.",
            ("The countdown has been halved", "They know whom we love", "We have begun to doubt"),
        ),
    ),
    "stationary": (
        ScenePrompt("Patching up", "Who holds the needle, and who looks away?"),
        ScenePrompt("Locking and loading", "Lay it all out. What is being saved for last?"),
        ScenePrompt("Making a plan", "Who gets the part that nobody comes back from?"),
        ScenePrompt("Relationship drama", "This is a terrible time to bring it up. Bring it up."),
        ScenePrompt("Confession", "What has one of you been hiding since the lobby?"),
        ScenePrompt("Plans for when this is over", "Make it small, and make it specific."),
    ),
}

ANY_SETBACK = ("They know where we are", "Someone is badly hurt", "We are running out of time")

MASTERMINDS = (
    ("The Architect", "She built the tower, was never paid, and knows which column to cut."),
    ("Colonel Midnight", "He holds a peace summit hostage while his crew empties the vault."),
    ("The Auditor", "At dawn every debt on the servers upstairs becomes payable to him."),
    ("Madame Mercury", "Her cure is in the penthouse. Her plague is in the air conditioning."),
    ("The Understudy", "Passed over for chief executive, he is removing the board floor by floor."),
    ("Doctor Zenith", "The mast on the roof will pull a satellite down on the city at midnight."),
)

HEROES = (
    ("The Night Janitor", "Has a key to everything and a past nobody asked about."),
    ("The Courier", "Only needs one signature."),
    ("The Ex-Cop", "Came to apologise, and left the gun at home."),
    ("The Intern", "First day. Has read the whole safety manual."),
    ("The Window Cleaner", "Was outside when it started."),
    ("The Caterer", "Brought a full set of knives and two hundred canapés."),
    ("The Stunt Double", "Keeps being mistaken for someone important."),
    ("The Lift Engineer", "Warned them about this in writing."),
)


def prompt_title(kind: Kind, value: int) -> str:
    return PROMPTS[kind][value - 1].title


def prompt_of(scene: Scene) -> ScenePrompt | None:
    return PROMPTS[scene.kind][scene.prompt - 1] if scene.prompt else None
