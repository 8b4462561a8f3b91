"""Runs board/pico.py under real MicroPython, with one end of a pty for its USB serial."""

import json
import os
import subprocess
from pathlib import Path

BOARD = Path(__file__).parent / "board/pico.py"


class Board:
    def __init__(self, micropython, flash, usb):
        (their_orders, orders), (replies, their_replies) = os.pipe(), os.pipe()
        theirs = (their_orders, their_replies)
        command = [micropython, BOARD, flash, *(f"/dev/fd/{fd}" for fd in theirs)]
        self.process = subprocess.Popen(command, stdin=usb, stdout=usb, pass_fds=theirs)
        for fd in theirs:
            os.close(fd)
        self.orders, self.replies = os.fdopen(orders, "w"), os.fdopen(replies)
        self.state = json.loads(self.replies.readline())

    def order(self, statement):
        print(statement, file=self.orders, flush=True)
        self.state = json.loads(self.replies.readline())

    def close(self):
        self.process.kill()
        self.process.wait()
        self.orders.close()
        self.replies.close()
