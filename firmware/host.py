"""Lines to and from the Pi, over USB serial, without waiting for it."""

import binascii
import select
import sys

LONGEST_COMMAND = 16
BYTES_AT_ONCE = 64
"""A flood of input must not keep the sensor waiting."""


class Host:
    def __init__(self):
        self.readable = select.poll()
        self.readable.register(sys.stdin, select.POLLIN)
        self.writable = select.poll()
        self.writable.register(sys.stdout, select.POLLOUT)
        self.line = b""

    def commands(self):
        for _ in range(BYTES_AT_ONCE):
            if not self.readable.poll(0):
                return
            byte = sys.stdin.buffer.read(1)
            if byte in (b"\r", b"\n"):
                yield self.line
                self.line = b""
            elif len(self.line) < LONGEST_COMMAND:
                self.line += byte

    def send(self, *fields):
        """Drops the line if the Pi has stopped reading, when each write would stall for 500 ms."""
        if self.writable.poll(0):
            body = ",".join([str(field) for field in fields])
            line = f"${body}*{binascii.crc32(body.encode()):08x}\r\n"
            sys.stdout.buffer.write(line.encode())
