"""A game night to arrange in a test: a real table and journal, with table events made by hand."""

import itertools
import json
import random
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from msgspec import to_builtins

from rig.devices.panel import BUTTON_ON_PIN
from rig.games.diescraper.view import blueprint
from rig.games.layers import difference
from rig.saves.backups import Backups
from rig.saves.recovery import Recovery
from rig.saves.saved_games import SavedGames
from rig.table import actions
from rig.table.errors import StorageFailed
from rig.table.journal.database import Journal
from rig.table.table import Table
from rig.table.views import previews
from rig.watch.events import Collapse, Hands, Move, Press, Roll, RolledDie, TowerSeen

CAST = [{"name": "Ana"}, {"name": "Ben"}]
RED, BLUE = (200, 30, 35), (30, 60, 190)


class TableDriver:
    def __init__(self, folder):
        self.folder = folder
        self.now = 0.0
        self._ids = itertools.count(1)
        self._rng = random.Random(1)
        self._open()

    def _open(self):
        self.backups = Backups(self.folder)
        recovery = Recovery(self.backups)
        journal = recovery.open_journal()
        self.table = Table(journal, lambda: self.now, self._rng)
        self.saved_games = SavedGames(self.table, recovery)

    def close(self):
        self.table.journal.close()

    def restart(self):
        """The rig comes back with the camera's first sight of the tower, if it had one."""
        camera, frame_at = self.table.present.camera, self.table.frame_at
        self.close()
        self._open()
        self.hands(camera.hands)
        self.table.frame_at = frame_at
        if camera.reading:
            self.table.observe(replace(camera.reading, moved=None))

    def start(self, **house_rules):
        """A new game, with the opening tower built and in view."""
        game = self.saved_games.start("diescraper", {"characters": CAST, "rules": house_rules})
        self.see(self.view["stock"]["blocks"], self.view["stock"]["storeys"])
        return game

    def act(self, kind, seat=None, **details):
        self.table.act(kind(id=f"tap-{next(self._ids)}", **details), seat)

    def tap(self, command, /, **details):
        self.act(actions.PlayCommand, command={"type": command, **details})

    def scene(self, kind, *rolls, choose=None):
        self.tap("start-scene", kind=kind)
        for value in rolls:
            self.tap("spend", value=value, pc=0)
        if choose:
            self.tap("choose", value=choose)

    def pull_scene(self, value):
        """A whole Horizontal scene, tapped in."""
        self.scene("horizontal", value, choose=value)
        self.tap("stands", storeys=self.view["stock"]["storeys"])

    def undo(self):
        self.act(actions.Undo)

    def entry(self, words):
        return [line["entry"] for line in self.table.timeline() if words in line["text"]][-1]

    def correct(self, words, label, **details):
        """Two taps: the latest line with those words in it, then the answer with that label."""
        command = self.corrections(words)[label]["command"]
        self.act(actions.Correct, entry=self.entry(words), command=command, **details)

    def options(self, entry):
        return to_builtins(previews.options(self.table.history, entry))

    def corrections(self, words):
        return {option["label"]: option for option in self.options(self.entry(words))["options"]}

    def preview(self, entry, command, **details):
        action = actions.Correct(entry, command, id="preview", **details)
        return to_builtins(previews.preview(self.table.history, action))

    def effects(self, words, label, **details):
        return self.preview(self.entry(words), self.corrections(words)[label]["command"], **details)

    def notes(self):
        return [line["note"] for line in self.table.timeline() if line["note"]]

    def answer(self, label):
        question = self.referee["questions"][0]
        choice = [answer["label"] for answer in question["answers"]].index(label)
        self.act(actions.Answer, question=question["id"], choice=choice)

    def roll(self, *values, sure=True, colour=None, lifted=(), unwatched=False):
        """Returns the last die's id."""
        dice = tuple(RolledDie(next(self._ids), v, sure, (v,), colour, b"jpeg") for v in values)
        self.table.observe(Roll(self.now, dice, tuple(lifted), unwatched))
        return dice[-1].id

    def see(self, blocks, storeys, sure=True):
        """Hands come, leave the tower in this shape, and go."""
        self.hands(True)
        layers = tuple(blueprint(blocks, storeys))
        self.table.observe(TowerSeen(self.now, True, storeys, blocks, layers, sure, b"tower"))
        self.hands(False)

    def read(self, layers, moved_from=None, others=(), sure=None, by_hand=False):
        """Hands leave these layers. With `moved_from`, the camera knows what moved since then.

        `others` are towers that the camera finds less likely, and make the reading unsure.
        """
        layers, sure = tuple(layers), not others if sure is None else sure
        changes = difference(tuple(moved_from or ()), layers)
        seen = TowerSeen(
            *(self.now, True, len(layers), "".join(layers).count("1"), layers, sure, b"tower"),
            moved=tuple(Move(m.storey, m.slot, m.placed) for m in changes) if moved_from else None,
            likely=() if sure else (layers, *map(tuple, others)),
            by_hand=by_hand,
        )
        self.hands(True)
        self.table.observe(seen)
        self.hands(False)

    def hands(self, present):
        self.table.observe(Hands(self.now, present))

    def collapse(self, sure=True):
        self.table.observe(Collapse(self.now, sure))

    def press(self, button):
        self.table.observe(Press(self.now, BUTTON_ON_PIN[button]))

    def texts(self):
        return [line["text"] for line in self.table.timeline()]

    @contextmanager
    def full_disk(self):
        def refuse(*_):
            raise StorageFailed("The game cannot be saved: the disk is full.")

        with patch.object(Journal, "append", refuse), patch.object(Journal, "set_switches", refuse):
            yield

    def wait(self, seconds, frames=True):
        self.now += seconds
        if frames:
            self.table.frame_at = self.now
        self.table.tick()

    @property
    def state(self):
        return json.loads(self.table.feed.latest.json)

    @property
    def view(self):
        return self.state["game"]["view"]

    @property
    def referee(self):
        return self.state["referee"]

    @property
    def dice(self):
        return [die["value"] for die in self.view["scenes"][-1]["dice"]]

    @property
    def tower(self):
        return "{blocks}/{storeys}".format(**self.view["stock"])

    @property
    def outcome(self):
        return self.view["scenes"][-1]["outcome"]

    @property
    def outcomes(self):
        return [scene["outcome"] for scene in self.view["scenes"]]

    @property
    def offers(self):
        return [offer["values"] for offer in self.referee["offers"]]

    @property
    def questions(self):
        return [question["kind"] for question in self.referee["questions"]]
