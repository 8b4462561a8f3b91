"""An evening at the open table. Scores and losses are worked out from the list of falls."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, TypeAlias, get_args

from msgspec.structs import replace

from rig.games.contract import Colour, Layers, Value, distinct_name, require
from rig.games.lenient import LenientCommand, NotedState
from rig.games.open_table.blocks import Height, height_of, solid
from rig.games.open_table.notation import Formula
from rig.games.open_table.scoring import Count, Score, score
from rig.games.open_table.setup import TITLES, HouseRules, Setup, Way, check_setup, checked_name

Phase: TypeAlias = Literal["building", "playing", "logging", "ended"]
Cause: TypeAlias = Literal["move", "sacrifice", "host", "accident", "undecided"]
Result: TypeAlias = Literal["made", "declined", "abandoned", "fell"]
ColourName: TypeAlias = Literal[
    "white", "black", "red", "orange", "yellow", "green", "blue", "purple", "pink"
]

COLOUR_NAMES: tuple[ColourName, ...] = get_args(ColourName)
NO_SUCH_PLAYER = "There is no such player."
MOST_PULLED_SHARE = 2 / 3  # A rebuild never asks for more pulls than this share of the set.


class NamedRoll(Value, frozen=True):
    name: str
    notation: str


class Player(Value, frozen=True):
    name: str
    colour: Colour | None = None
    # A correction took out a struck player. They stay, so that later seats keep their ids.
    status: Literal["here", "left", "struck"] = "here"
    moves: int = 0
    character: str = ""  # Whom they play in Dread.
    rolls: tuple[NamedRoll, ...] | None = None  # None until they are changed this evening.


class Round(Value, frozen=True):
    """One tower, from its building to its fall."""

    build: int  # Which of the evening's builds it was. Its story note goes by this.
    blocks: int
    reached: Height
    moves: int = 0
    placers: tuple[int | None, ...] = ()  # The last two players to place a block, newest first.
    before_last: Height | None = None  # Set while the last block has yet to stand its time.
    cause: Cause | None = None  # None unless it fell.
    by: int | None = None

    @property
    def height(self) -> Height:
        """The height that counts, which leaves out a block that brought the tower down."""
        toppled_it = self.cause and self.placers[:1] == (self.by,)
        return self.before_last if toppled_it and self.before_last else self.reached

    @property
    def winner(self) -> int | None:
        """The last to place a block on a tower that stood, other than whoever felled it."""
        others = (seat for seat in self.placers if seat != self.by)
        return next(others, None) if self.cause == "move" else None


class LoggedThrow(Value, frozen=True):
    number: int
    values: tuple[int, ...]
    colours: tuple[ColourName | None, ...]
    sides: tuple[int, ...]
    by: int | None
    count: Count  # How throws were counted when it was made.
    name: str = ""  # With the formula, that of the roll that was called.
    formula: Formula = Formula()

    @property
    def score(self) -> Score:
        return score(self.values, self.sides, self.count, self.formula)


class Call(Value, frozen=True):
    """A roll that has been called, and waits for its dice."""

    number: int
    by: int | None
    name: str
    formula: Formula
    after: int  # The number of the last throw before it.
    begun: LoggedThrow | None = None  # Its dice so far, if they are thrown a few at a time.


class Hole(Value, frozen=True):
    """Where the block in hand came from, if the camera saw."""

    storey: int | None = None
    slot: int | None = None


class Request(Value, frozen=True):
    """Pulls that a character was asked for."""

    of: int
    asked: int
    pulled: int
    purposes: tuple[str, ...] = ()


class Attempt(Value, frozen=True):
    """What a character was asked to pull for, and what came of it."""

    by: int
    purpose: str
    result: Result


class State(NotedState, frozen=True):
    rules_version: int
    way: Way
    rules: HouseRules
    players: tuple[Player, ...]
    phase: Phase
    layers: Layers

    rounds: tuple[Round, ...] = ()
    builds: int = 0  # With those struck out, so that a chapter keeps its id.
    active: int | None = None  # Whose turn it is, or who has been asked to pull.
    in_hand: Hole | None = None
    settling: bool = False  # The active player has finished, and the tower has yet to stand.
    advice: str = ""
    pointed: Hole | None = None  # The block that the active player wants pulled for them.
    unseen: int = 0  # How many of the newest blocks on top were entered without the camera.

    asked: int = 0  # The pulls that the active character owes, with those made.
    pulled: int = 0
    purposes: tuple[str, ...] = ()  # What those pulls are for, oldest first.
    attempts: tuple[Attempt, ...] = ()
    sacrificing: bool = False
    interrupted: Request | None = None  # By another character's sacrifice.
    unclaimed: int = 0  # Pulls that were made with nobody asked.

    throws: int = 0
    throw_numbers: int = 0  # With those struck out, so that a later claim keeps its throw.
    recent: tuple[LoggedThrow, ...] = ()  # Newest first.
    # How often each face has come up, by the dice's sides and colour.
    faces: dict[int, dict[ColourName, tuple[int, ...]]] = {}  # noqa: RUF012
    count: Count = Count()
    calls: tuple[Call, ...] = ()  # One at most for each seat, and one for anyone.
    call_numbers: int = 0  # With those struck out, so that a later throw keeps its call.

    @property
    def height(self) -> Height:
        return height_of(self.layers)

    @property
    def seated(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.status == "here"]

    @property
    def lost(self) -> dict[int, Round]:
        """The characters who are out of a Dread story, and the fall that took each."""
        if self.way != "dread":
            return {}
        return {fall.by: fall for fall in self.rounds if fall.by is not None}

    @property
    def in_play(self) -> list[int]:
        lost = self.lost
        return [seat for seat in self.seated if seat not in lost]

    @property
    def last_fall(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].cause else None

    @property
    def owed(self) -> int:
        """The pulls that have been asked for and not yet made."""
        return max(0, self.asked - self.pulled)

    @property
    def pulls_to_build(self) -> int:
        """How many blocks are moved to the top as part of building the next tower."""
        rules = self.rules
        wanted = rules.opening_pulls + rules.pulls_per_loss * len(self.lost)
        return min(wanted, int(rules.blocks * MOST_PULLED_SHARE)) if self.way == "dread" else 0

    @property
    def to_build(self) -> Layers:
        return solid(self.rules.blocks + self.pulls_to_build)

    def name(self, seat: int | None) -> str:
        return "Someone" if seat is None else self.players[seat].name

    def billing(self, seat: int) -> str:
        """Return a player's name, with their character's if they have one."""
        player = self.players[seat]
        return f"{player.character} ({player.name})" if player.character else player.name

    def free_name(self, name: str, seat: int | None = None) -> str:
        """Return a name for a seat, with a number after it if another seat has it."""
        others = (p.name for n, p in enumerate(self.players) if n != seat and p.status != "struck")
        return distinct_name(checked_name(name), others)

    def naming(self, seat: int | None) -> "State":
        """Check a seat that a command names. What a struck player did stays, with a note."""
        if seat is None:
            return self
        require(0 <= seat < len(self.players), NO_SUCH_PLAYER)
        return self.noting(NO_SUCH_PLAYER, unless=self.players[seat].status != "struck")

    def after(self, seat: int | None) -> int | None:
        """Return the next seat round the table."""
        seated = self.seated
        later = [other for other in seated if seat is not None and other > seat]
        return next(iter(later or seated), None)

    @property
    def mover(self) -> int | None:
        """Who is behind the next block that moves."""
        if not self.settling:
            return self.active
        return self.after(self.active) if self.way == "jenga" else None

    def with_round(self, **changes: Any) -> "State":
        return replace(self, rounds=(*self.rounds[:-1], replace(self.rounds[-1], **changes)))

    def with_player(self, seat: int, **changes: Any) -> "State":
        players = list(self.players)
        players[seat] = replace(players[seat], **changes)
        return replace(self, players=tuple(players))

    def waiting_on(self, seat: int | None, result: Result | None = None) -> "State":
        """Return the state with the last turn or request over, and `seat` to move.

        A request that ends with no `result`, and with pulls still owed, is left out of the story.
        """
        result, attempts = result or ("made" if self.settling else None), self.attempts
        if result and self.active is not None:
            attempts += tuple(Attempt(self.active, purpose, result) for purpose in self.purposes)
        return replace(
            self,
            active=seat,
            settling=False,
            asked=0,
            pulled=0,
            purposes=(),
            attempts=attempts,
            pointed=None,
            sacrificing=False,
            interrupted=None,
        )


class TableCommand(LenientCommand, frozen=True):
    ways: ClassVar[tuple[Way, ...]] = ("jenga", "dread", "dice")
    waiting_for: ClassVar[Mapping[Phase, str]] = {
        "building": "the tower is being built",
        "playing": "the tower is standing",
        "logging": "there is no tower",
        "ended": "the evening is over",
    }

    def check_timing(self, state: State) -> None:
        require(state.way in self.ways, f"That is no part of {TITLES[state.way]}.")
        super().check_timing(state)


def new_evening(setup: Setup, rules_version: int) -> State:
    check_setup(setup)
    phase: Phase = "logging" if setup.way == "dice" else "building"
    state = State(rules_version, setup.way, setup.rules, (), phase, solid(setup.rules.blocks))
    for name in setup.players:
        state = replace(state, players=(*state.players, Player(state.free_name(name))))
    return state
