"""Records the tower's falls, and asks about those that are unsure or just follow a success."""

from functools import partial
from typing import Any, Literal

from rig.games.contract import TowerRules
from rig.table.journal.corrections import Correction
from rig.table.journal.history import History, PlayedCommand
from rig.table.journal.open_game import OpenGame, Origin
from rig.table.referee.questions import Choice, Question
from rig.table.referee.state import Fall, FallQuestion, RefereeMemory
from rig.watch.events import Collapse


class FallReferee:
    def __init__(self, open_game: OpenGame, rules: TowerRules[Any], memory: RefereeMemory) -> None:
        self._open_game = open_game
        self._rules = rules
        self._memory = memory

    def collapsed(self, collapse: Collapse) -> None:
        if not collapse.sure:
            cause = "The camera sees a shorter tower" if collapse.picture else "That was a big jolt"
            self.ask(cause, collapse.picture, collapse.t)
        elif self._rules.fall(self._open_game.state) and not self._memory.state.unrecorded_fall:
            fall = self._fall(collapse.picture, collapse.t)
            self._memory.update(unrecorded_fall=fall, fall_question=None)

    def ask(self, cause: str, picture: bytes | None, t: float) -> None:
        """Ask whether the tower fell, unless that is being asked or would mean nothing."""
        asked = self._memory.state.fall_question
        if self._rules.fall(self._open_game.state) and not (asked and asked.kind == "fall"):
            self._ask("fall", f"{cause}. Did the tower fall?", self._fall(picture, t))

    def record_fall(self) -> None:
        """Record a sure fall. If it cannot be stored, it stays in the state to be tried again."""
        if fall := self._memory.state.unrecorded_fall:
            self._record(fall, Origin("tower-sensor"))
            self._memory.update(unrecorded_fall=None)

    def follow(self, previous: History) -> None:
        """Note a success that a fall may undo, and drop a question that play has passed."""
        history, rules, memory = self._open_game.history, self._rules, self._memory
        last = history.played[-1] if history.entries[-1].kind == "play" else None
        if last and rules.vouches_for_tower(last.command):
            memory.update(success=(last.place, memory.now()))
        elif rules.stage(history.state) != "standing":
            memory.update(success=None)
        asked = memory.state.fall_question
        if asked is None:
            return
        passed = history.game.chapter(history.state) != asked.chapter
        undone = asked.after is not None and history.at(asked.after) is None
        if asked.kind == "late-fall":
            undone |= self._doubted(asked.fall) is None
        else:
            tapped = history.entries[-1].source not in ("tower-sensor", "timer")
            passed |= tapped and rules.era(previous.state) != rules.era(history.state)
            passed |= tapped and rules.stage(previous.state) != rules.stage(history.state)
            passed |= rules.fall(history.state) is None
        if passed or undone:
            self.withdraw()

    def questions(self) -> list[Question]:
        asked = self._memory.state.fall_question
        if asked is None:
            return []
        yes = (
            Choice("It fell", partial(self._it_fell, asked))
            if asked.kind == "fall"
            else Choice("Yes, it never stood", partial(self._move_fall_back, asked))
        )
        answers = (yes, Choice("No", lambda _: self.withdraw()))
        picture = self._memory.picture(asked.fall.picture)
        return [Question(asked.id, asked.kind, asked.text, answers, picture)]

    def _fall(self, picture: bytes | None, t: float) -> Fall:
        success, soon = self._memory.state.success, self._rules.late_fall_seconds
        is_late = success and self._memory.game_time(t) - success[1] <= soon
        return Fall(self._memory.keep_picture(picture), success[0] if success and is_late else None)

    def _doubted(self, fall: Fall) -> PlayedCommand | None:
        """Return the success just before a fall, if it is still part of the game."""
        played = self._open_game.history.at(fall.doubts) if fall.doubts else None
        return played if played and self._rules.vouches_for_tower(played.command) else None

    def _record(self, fall: Fall, origin: Origin) -> None:
        command = self._rules.fall(self._open_game.state)
        if command and self._open_game.allows(command):
            self._open_game.submit(command, origin)
            if self._doubted(fall):
                self._ask("late-fall", self._rules.late_fall_question, fall)

    def _ask(self, kind: Literal["fall", "late-fall"], text: str, fall: Fall) -> None:
        history = self._open_game.history
        after = history.played[-1].place if history.played else None
        chapter = history.game.chapter(history.state)
        question = FallQuestion(self._memory.new_id(), kind, text, fall, chapter, after)
        self._memory.update(fall_question=question)

    def withdraw(self) -> None:
        self._memory.update(fall_question=None)

    def _it_fell(self, asked: FallQuestion, origin: Origin) -> None:
        """Record the fall where it came, in place of a move that the camera has since finished."""
        self._memory.update(fall_question=None, been_down=True)
        rules, finished = self._rules, None
        for played in reversed(self._open_game.history.played):
            if played.place == asked.after:
                break
            if rules.stage(played.before) != rules.stage(played.after):
                finished = played
        if finished:
            self._open_game.correct(Correction(finished.place, rules.fall(finished.before)), origin)
        else:
            self._record(asked.fall, origin)

    def _move_fall_back(self, asked: FallQuestion, origin: Origin) -> None:
        self._memory.update(fall_question=None, been_down=True)
        if success := self._doubted(asked.fall):
            fall = self._rules.fall(success.before)
            self._open_game.correct(
                Correction(success.place, fall, also_strike=asked.after), origin
            )
