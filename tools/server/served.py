"""`rig serve` in a process of its own, used over HTTP as its GM would."""

import http.client
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

RIG = Path(sys.executable).with_name("rig")
LINK = re.compile(r":(\d+)/pair/(\S+)")
PATIENCE_SECONDS = 60
NEW_GAME = {"game": "diescraper", "setup": {"characters": [{"name": "Ana"}, {"name": "Ben"}]}}


class Served:
    def __init__(self, data: Path, *options: str, rig: Sequence[str | Path] = (RIG,)) -> None:
        command = [*rig, "serve", "--host", "127.0.0.1", "--port", "0", "--data", data, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout is not None
        link = next(filter(None, map(LINK.search, self.process.stdout)), None)
        if link is None:
            raise RuntimeError(f"rig serve exited with {self.process.wait()} and printed no link")
        self.port, self.token = int(link[1]), ""
        self.token = self.call("POST", "/api/pair", {"code": link[2]})["token"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE_SECONDS)

    def fetch(self, method: str, path: str, body: object = None) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)) as link:
            link.request(method, path, None if body is None else json.dumps(body), headers)
            response = link.getresponse()
            answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{method} {path} gave {response.status}: {answer[:300]!r}")
        return answer

    def call(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(method, path, body))

    def play(self, action_id: str, kind: str, /, **details: object) -> Any:
        action = {"type": "command", "id": action_id, "command": {"type": kind, **details}}
        return self.call("POST", "/api/actions", action)
