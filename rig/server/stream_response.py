"""Answers a request with server-sent events, for as long as its stream may last."""

import time
from collections.abc import Callable, Iterator

from flask import Response

from rig.server import streams
from rig.server.pairing import Device
from rig.server.services import services

BEAT = b"event: beat\ndata:\n\n"


def stream_response(
    device: Device, news: Callable[[], bytes], allowed: Callable[[], bool] = lambda: True
) -> Response:
    """Send whatever `news` returns at each change, within the limits on every stream."""
    feed, open_streams = services().table.feed, services().streams
    stream = open_streams.admit(device, feed)

    def ended() -> bool:
        return stream.ended or not allowed()

    def messages() -> Iterator[bytes]:
        ends, sent, beat_due = time.monotonic() + streams.LIFETIME_SECONDS, 0, 0.0
        while sent < streams.BYTES_PER_STREAM and time.monotonic() < ends and not ended():
            version = feed.latest.version
            message = news() or (BEAT if time.monotonic() >= beat_due else b"")
            if message:
                sent, beat_due = sent + len(message), time.monotonic() + streams.HEARTBEAT_SECONDS
                yield message
            feed.wait_past(version, beat_due - time.monotonic(), ended)
        yield b"event: bye\ndata:\n\n"

    response = Response(messages(), mimetype="text/event-stream")
    response.call_on_close(lambda: open_streams.release(stream))
    return response
