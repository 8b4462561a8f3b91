"""The base class for simulated players: waiting, throwing, tapping and correcting the rig."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import count
from typing import Any, Protocol

from rig.sim.players.audit import EARLY_FALL_SECONDS, Audit, Score
from rig.sim.table import SimTable

PATIENCE_SECONDS = 4.0  # wait for the rig, once the table is still, before tapping it in
COCKED_CHANCE = 0.05  # for a careless group's single dice, so that there are questions to ignore
MOST_TURNS = 2000
TRAY_ROOM = 20  # dice, beyond which the tray is cleared before a throw

Narrator = Callable[[str, str], None]  # called with each event's text and source


class RigAccess(Protocol):
    def step(self) -> None:
        """Advance time by one frame."""

    def state(self) -> Any:
        """What `GET /api/state` returns."""

    def request(self, method: str, path: str, body: Any = None) -> tuple[int, Any]: ...

    def cut_power(self) -> None:
        """Stop the rig without a clean shutdown, and start it again."""


class StateReader:
    """Shortcuts to the parts of the rig's public state."""

    rig: RigAccess

    @property
    def state(self) -> Any:
        return self.rig.state()

    @property
    def game(self) -> Any:
        return self.state["game"]

    @property
    def view(self) -> Any:
        return self.game["view"]

    @property
    def referee(self) -> Any:
        return self.state["referee"]


class Stuck(Exception):
    """The rig refused something that the players were sure of, or the game will not end."""


class Group(StateReader, ABC):
    game_name: str
    opening_tower = (21, 10)  # The blocks and storeys that stand on the table at first.
    carelessness = 0.0  # The chance that the GM ignores a question. The soak raises it.

    def __init__(
        self,
        sim: SimTable,
        rig: RigAccess,
        seed: int,
        narrate: Narrator = lambda _text, _source: None,
    ) -> None:
        self.sim = sim
        self.rig = rig
        self.rng = random.Random(seed)
        self._habits = random.Random(f"habits {seed}")
        self.audit = Audit(sim)
        self.score = self.audit.score
        self._narrate = narrate
        self._ids = count(1)
        self._last_line = 0
        self._tower_was_up = False
        self._ignores: dict[str, bool] = {}  # For each question so far, whether it is ignored.

    @property
    def referee(self) -> Any:
        """The referee's part of the state, without the questions that the GM ignores."""
        referee = self.state["referee"]
        for question in referee["questions"]:
            if question["id"] not in self._ignores:
                ignored = self._sometimes(self.carelessness) if self.carelessness else False
                self._ignores[question["id"]] = ignored
                self.score.ignored += ignored
                if ignored:
                    self._narrate(f"Ignored: {question['text']}", "question")
        heeded = [
            question for question in referee["questions"] if not self._ignores[question["id"]]
        ]
        return {**referee, "questions": heeded}

    @abstractmethod
    def setup(self) -> dict[str, Any]: ...

    @abstractmethod
    def take_turn(self) -> None:
        """Do the next thing that the game calls for."""

    def play_game(self) -> Score:
        self._post("/api/games", {"game": self.game_name, "setup": self.setup()})
        self.wait(1.5)
        for _ in range(MOST_TURNS):
            if self.game["ending"]:
                self.score.ending = self.game["ending"]
                timeline = self.rig.request("GET", "/api/timeline")[1]
                self.audit.check_record(timeline, self.recorded_tower())
                return self.score
            self.take_turn()
        raise Stuck(f"The game did not end in {MOST_TURNS} turns.")

    def recorded_tower(self) -> dict[str, Any] | None:
        tower: dict[str, Any] | None = self.referee.get("tower")
        return tower

    def commands(self, kind: str) -> list[dict[str, Any]]:
        return [move["command"] for move in self.game["moves"] if move["command"]["type"] == kind]

    def act(self, kind: str, /, **details: Any) -> None:
        self._post("/api/actions", {"type": kind, "id": f"tap-{next(self._ids)}", **details})
        self._read_timeline()

    def play(self, kind: str, /, **details: Any) -> None:
        self.play_command({"type": kind, **details})

    def play_command(self, command: dict[str, Any]) -> None:
        self.act("command", command=command, against=self.game["number"])

    def wait(self, seconds: float) -> None:
        self.wait_for(lambda: False, seconds)

    def wait_for(self, happened: Callable[[], object], patience: float = PATIENCE_SECONDS) -> bool:
        """Step until the table is still, then up to `patience` seconds. Return if it happened."""
        still_since = self.sim.now
        while self.sim.busy or not (happened() or self.sim.now >= still_since + patience):
            moving = self.sim.busy
            self._step()
            still_since = self.sim.now if moving else still_since
        return bool(happened())

    def throw(self, dice: int = 1, colour: str | None = None) -> tuple[int, ...]:
        """Throw into the tray and return the values, without waiting for the rig to read them."""
        if len(self.sim.truth.tray) + dice > TRAY_ROOM:
            self.sim.clear_tray()
        cocked = dice == 1 and self.carelessness and self._sometimes(COCKED_CHANCE)
        values = (
            (self.sim.roll_cocked(None, colour),)
            if cocked
            else tuple(self.sim.roll(None, dice, colour))
        )
        self.audit.thrown(values)
        return values

    def roll_for_game(self, colour: str | None = None) -> None:
        """Throw the dice that the game is waiting for, and make sure that they are recorded."""
        call = self.referee["call"]
        entries, misreads = self.game["number"], self.score.misreads
        values = self.throw(call["count"], colour)
        self.wait_for(
            lambda: (
                self._recorded(entries) or self._questions("die") or self.score.misreads > misreads
            )
        )
        self.answer_about_dice(values, entries)
        if not self._recorded(entries):
            if self.score.misreads == misreads:
                self.miss(f"a roll of {', '.join(map(str, values))}")
            if self.referee["gathered"]:
                self.act("restart-roll")
            self.act("enter-roll", values=values)
        self.audit.settled(values)

    def answer(self, question: Any, label: str) -> None:
        self.score.questions += 1
        self._narrate(f"{question['text']} {label}", "question")
        if question["kind"] == "fall" and not self.audit.fall_was_real(only_asked=True):
            self._narrate("Nothing had fallen", "audit")
        labels = [answer["label"] for answer in question["answers"]]
        begun = (nth for nth, other in enumerate(labels) if other.startswith(label))
        choice = labels.index(label) if label in labels else next(begun)
        self.act("answer", question=question["id"], choice=choice)

    def answer_truthfully(self, question: Any) -> None:
        """Answer a question that no roll is waiting on, from what is on the table."""
        if question["kind"] == "die":
            self.answer(question, "Not a roll")
        elif question["kind"] == "tower":
            self._answer_about_tower(question)
        else:
            fell = question["kind"] == "fall" and not self.sim.truth.standing
            self.answer(question, "It fell" if fell else "No")

    def _answer_about_tower(self, question: Any) -> None:
        """Pick the true tower from those offered, or none of them."""
        true = [
            a for a in question["answers"] if tuple(a.get("layers", ())) == self.sim.truth.layers
        ]
        self.answer(question, true[0]["label"] if true else "None of these")

    def tower_line_is_real(self, line: Any, tower: dict[str, Any]) -> bool:
        """Whether a line that the tower's sensors made is true, given the game's tower after it."""
        return self.audit.tower_was_real(tower)

    def misread(self, what: str) -> None:
        self.score.misreads += 1
        self._narrate(f"Misread: {what}", "audit")

    def miss(self, what: str) -> None:
        self.score.missed += 1
        self._narrate(f"Missed: {what}", "audit")

    def note_unrecorded_fall(self) -> None:
        """Count a fall that the GM must tap in as missed, unless the rig asked and was ignored."""
        if not any(asked["kind"] == "fall" for asked in self.state["referee"]["questions"]):
            self.miss("a fall")
            self.score.missed_collapses += 1
        self.audit.fall_is_accounted_for()

    def _sometimes(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _out_of_habit(self, chance: float) -> bool:
        """Like `_sometimes`, for getting ahead of the rig. It leaves the game's choices alone."""
        return self._habits.random() < chance

    def _questions(self, kind: str) -> list[Any]:
        return [question for question in self.referee["questions"] if question["kind"] == kind]

    def _recorded(self, after: int) -> bool:
        return any(line["dice"] for line in self.game["timeline"] if line["entry"] > after)

    def answer_about_dice(self, values: tuple[int, ...], entries: int) -> None:
        """Answer every die question. `entries` is the game's entry count before the throw."""
        while questions := self._questions("die"):
            unread = [] if self._recorded(entries) else list(values)
            for value in self.referee["gathered"]:
                if value in unread:
                    unread.remove(value)
            wanted = unread and self.referee["call"] and len(questions) <= len(unread)
            # A person looks at the picture. The rig's guess shows which of the dice that is.
            guesses = [answer["label"] for answer in questions[0]["answers"] if answer["likely"]]
            unread.sort(key=lambda value: str(value) not in guesses)
            if wanted and not any(a["label"] == "Not a d6" for a in questions[0]["answers"]):
                self._say_it_is_a_d6(questions[0])
            self.answer(self._questions("die")[0], str(unread[0]) if wanted else "Not a roll")

    def _say_it_is_a_d6(self, question: Any) -> None:
        """At the open table, the rig may have taken a doubtful D6 for another shape."""
        for start in ("Not a d", "d6"):
            labels = [answer["label"] for answer in question["answers"]]
            for choice in (nth for nth, label in enumerate(labels) if label.startswith(start)):
                self.act("answer", question=question["id"], choice=choice)
                question = self._questions("die")[0]

    def _step(self) -> None:
        self.rig.step()
        self.audit.watch()
        self._read_timeline()

    def _read_timeline(self) -> None:
        """Audit each new entry that a sensor made, and strike out those that were wrong."""
        lines = [line for line in self.game["timeline"] if line["entry"] > self._last_line]
        if not lines:
            return
        self._last_line = self.game["number"]
        tower = self.referee.get("tower")
        was_up = self._tower_was_up
        self._tower_was_up = bool(tower) and tower["stage"] in ("standing", "moving")
        for line in lines:
            self._narrate(line["text"], line["source"])
        for line in reversed(lines):
            if line["source"] == "dice-camera":
                real = self.audit.dice_were_real(line["dice"])
            elif line["source"] == "tower-sensor" and was_up and not self._tower_was_up:
                real = self._fall_is_real()
            elif line["source"] == "tower-sensor" and line is lines[-1]:
                real = self.tower_line_is_real(line, tower)
            else:
                continue
            if not real:
                self.misread(line["text"])
                self.act("correct", entry=line["entry"])
                self._tower_was_up = was_up

    def _fall_is_real(self) -> bool:
        until = self.sim.now + EARLY_FALL_SECONDS
        while self.sim.truth.standing and self.sim.now < until:
            self.rig.step()
        return self.audit.fall_was_real()

    def _post(self, path: str, body: dict[str, Any]) -> None:
        status, answer = self.rig.request("POST", path, body)
        if status != 200:
            raise Stuck(f"{body} was refused: {answer['error']}")
