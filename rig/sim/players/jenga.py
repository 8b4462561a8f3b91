"""Three simulated players and a GM, who play Jenga at the open table until the tower falls."""

import re
from collections.abc import Callable
from typing import Any

from rig.sim.players.group import Group

NAMES = ("Ana", "Ben", "Cy")
A_MOVE, BUILT_AGAIN = "No, that was a move", "No, it was built again"
# A round's safe moves are drawn from this range. The most take a full set to 31 storeys.
FEWEST_MOVES, MOST_MOVES = 4, 39
SLOW_PLAYER_CHANCE = 0.1  # That the next player lets the turn run out before touching the tower.
THROW_CHANCE = 0.1  # That someone throws dice after a move.
FEELING_SECONDS = 2.5  # A player tries blocks for this long before the pull that fails.
CLUMSY_CHANCE = 0.3  # That they fell it at the first touch instead.
EARLY_TAP_CHANCE = 0.08  # That the GM taps a move in before its block is out.
RESTACK_CHANCE = 0.02  # That they take the tower down after a move, and start again.


class JengaPlayers(Group):
    game_name = "open-table"
    opening_tower = (54, 18)

    def setup(self) -> dict[str, Any]:
        self._safe_moves = self.rng.randint(FEWEST_MOVES, MOST_MOVES)
        self._placed = 0  # In this round.
        self._rounds: list[int] = []  # The moves of each round that was given up.
        self._moves_by = [0] * len(NAMES)
        self._next_has_begun = False
        self._taken_from: list[int] = []  # The storeys that the rig has named in this move.
        self._fell_on: int | None = None
        self._seemed_out = False  # Whether the last pull was only shown when the tower fell.
        return {"way": "jenga", "players": NAMES}

    def take_turn(self) -> None:
        if self.referee["questions"]:
            self.answer_truthfully(self.referee["questions"][0])
        elif not self.view["rounds"]:
            self._build()
        elif self._fell_on is not None:
            self._finish()
        elif self._placed and self._out_of_habit(RESTACK_CHANCE):
            self._restack()
        elif sum(self._moves_by) < self._safe_moves and self.sim.pullable > len(NAMES) + 1:
            self._move()
        else:
            self._fell_it()

    def recorded_tower(self) -> dict[str, Any] | None:
        """A pull that could have been a poke is never written down if no placing follows it."""
        tower = super().recorded_tower()
        return tower and tower | {"blocks": tower["blocks"] - self._seemed_out}

    def tower_line_is_real(self, line: Any, tower: dict[str, Any]) -> bool:
        if line["text"].startswith("It stands"):
            return self._next_has_begun
        if taken := re.search(r"takes a block from storey (\d+)", line["text"]):
            # The rig may see a block leave before it is clear, so the storey is checked later.
            self._taken_from.append(int(taken[1]) - 1)
            return self._next_has_begun
        return super().tower_line_is_real(line, tower)

    def answer_truthfully(self, question: Any) -> None:
        moved = self.sim.truth.standing and self.view["moves"] < self._placed
        if moved and any(answer["label"] == A_MOVE for answer in question["answers"]):
            self.answer(question, A_MOVE)
        else:
            super().answer_truthfully(question)

    def _settle(self, recorded: Callable[[], object]) -> bool:
        """Wait for the rig, answering what it asks. Return whether it has recorded the event."""
        while self.wait_for(lambda: recorded() or self.referee["questions"]) and not recorded():
            self.answer_truthfully(self.referee["questions"][0])
        return bool(recorded())

    def _build(self) -> None:
        if (self.sim.truth.blocks, self.sim.truth.storeys) != self.opening_tower:
            self.sim.rebuild(*self.opening_tower)
        if not self._settle(lambda: self.view["rounds"]):
            self.miss("the built tower")
            self.play("built")

    def _restack(self) -> None:
        """The GM may tap the new tower in while it is still being stacked, or wait to be asked."""
        self._narrate("The players restack the tower", "players")
        self._next_has_begun, rounds = True, len(self.view["rounds"])
        self.sim.rebuild(*self.opening_tower)
        if self._out_of_habit(0.5):
            until = self.sim.now + self._habits.uniform(12, 22)
            while self.sim.busy and self.sim.now < until:
                self._step()
            self.play("built")
        self.wait(2)
        for question in self.referee["questions"]:
            if any(answer["label"] == BUILT_AGAIN for answer in question["answers"]):
                self.answer(question, BUILT_AGAIN)
        if len(self.view["rounds"]) == rounds:
            self.play("built")
        self._rounds.append(self._placed)
        self._placed, self._next_has_begun = 0, False

    def _move(self) -> None:
        before, early = self.sim.truth.layers, self._out_of_habit(EARLY_TAP_CHANCE)
        if early:
            self.play("place-block")
        self._next_has_begun = not early
        self.sim.move_block(pause=self.rng.uniform(0.2, 1.5))
        self._moves_by[self._placed % len(NAMES)] += 1
        self._placed += 1
        if early:
            self.wait(1)
        elif not self._settle(lambda: self.view["moves"] >= self._placed):
            self.miss("a move")
            self.play("place-block")
        self._next_has_begun = False
        self._check_move(before)
        if self._sometimes(THROW_CHANCE):
            self.roll_for_game()
        slow = self._sometimes(SLOW_PLAYER_CHANCE)
        self.wait(self.view["rules"]["stand_seconds"] if slow else self.rng.uniform(0.3, 1))

    def _check_move(self, before: tuple[str, ...]) -> None:
        """The game must have the player, the count and the height to the block, and no advice."""
        view, layers = self.view, self.sim.truth.layers
        height = {"storeys": len(layers), "top": layers[-1].count("1")}
        seat = (self._placed - 1) % len(NAMES)
        for storey in self._taken_from:
            if storey >= len(before) or layers[storey].count("1") >= before[storey].count("1"):
                self.misread(f"no block left storey {storey + 1}")
        self._taken_from.clear()
        if view["advice"]:
            self.misread(view["advice"])
        if view["moves"] != self._placed or not height.items() <= view["height"].items():
            self.misread(f"{view['moves']} moves, and {view['height']['text']}")
            for _ in range(view["moves"] - self._placed):
                lines = [line for line in self.game["timeline"] if "places a block" in line["text"]]
                self.act("correct", entry=lines[-1]["entry"])
            self.play("resize-tower", blocks=self.opening_tower[0], **height)
        elif view["players"][seat]["moves"] != self._moves_by[seat]:
            self.misread("a move was given to the wrong player")

    def _fell_it(self) -> None:
        self._fell_on, self._next_has_begun = self._placed % len(NAMES), True
        if self._sometimes(0.5):
            self.sim.pull()
            self.wait(FEELING_SECONDS)
            if not self._settle(lambda: self.view["in_hand"] or self.referee["likely_pulls"]):
                self.miss("a pull")
                self.play("take-block")
            self._seemed_out = not self.view["in_hand"]
            self.sim.add(fall_after=0)
        else:
            if not self._sometimes(CLUMSY_CHANCE):
                self.sim.hold_tower(FEELING_SECONDS)
            self.sim.move_block(falls="pull")
        if not self._settle(lambda: self.view["fall"]):
            self.note_unrecorded_fall()
            self.play("tower-falls", cause="move", by=self._fell_on)

    def _finish(self) -> None:
        if self.view["fall"]["by"] != self._fell_on:
            self.misread("the fall was put down to the wrong player")
            self.play("blame-fall", cause="move", by=self._fell_on)
        winner = self.view["fall"]["winner"]
        self.score.winner = None if winner is None else NAMES[winner]
        if winner != ((self._placed - 1) % len(NAMES) if self._placed else None):
            self.score.wrong = "The wrong player won."
        recorded, played = (
            [one["moves"] for one in self.view["rounds"]],
            [*self._rounds, self._placed],
        )
        if recorded != played:
            self.score.wrong = f"The rounds have {recorded} moves in the game, and had {played}."
        self.play("end-evening")
