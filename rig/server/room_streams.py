"""The named events and the overlay's view, as server-sent events."""

import msgspec

from rig.room.overlay import overlay_view
from rig.server.stream_response import BEAT
from rig.table.table import Table


class EventReader:
    """One client's place among the named events. A message's id is the run and a count."""

    def __init__(self, table: Table, last_id: str) -> None:
        self._table = table
        self._greeted = False
        self._read = table.events.recent.total
        run, _, count = last_id.partition("-")
        if count.isdecimal() and len(count) < 20:
            # A client from before a restart has had none of this run's events.
            self._read = min(int(count), self._read) if run == table.status.run else 0

    def news(self) -> bytes:
        recent, run = self._table.events.recent, self._table.status.run.encode()
        events, self._read = recent.since(self._read), recent.total
        first = recent.total - len(events)
        # The greeting gives an id to reconnect with, even if no event comes.
        greeting = b"" if self._greeted else b"id: %s-%d\n%s" % (run, first, BEAT)
        self._greeted = True
        return greeting + b"".join(
            b"id: %s-%d\ndata: %s\n\n" % (run, count, msgspec.json.encode(event))
            for count, event in enumerate(events, first + 1)
        )


class OverlayReader:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._sent = b""

    def news(self) -> bytes:
        old, self._sent = self._sent, msgspec.json.encode(overlay_view(self._table))
        return b"" if self._sent == old else b"data: %s\n\n" % self._sent
