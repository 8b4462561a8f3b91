"""Has Schemathesis throw made-up requests at a served rig. None may give a server error.

python -m tools.server.fuzz PATH/TO/bin/schemathesis
"""

import subprocess
import tempfile
from pathlib import Path

import click

from tools.server.served import NEW_GAME, Served

# The first never ends, and the second would switch off a rig that runs as the installed service.
LEFT_OUT = ("/api/events", "/api/shutdown")
CHECKS = "not_a_server_error,response_schema_conformance"


@click.command()
@click.argument("schemathesis", type=click.Path(exists=True, resolve_path=True))
@click.option("--examples", default=40, show_default=True, help="For each route.")
def main(schemathesis: str, examples: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Served(Path(folder), "--sim") as rig:
        rig.call("POST", "/api/games", NEW_GAME)
        rig.play("built", "rebuilt")
        rig.play("scene", "start-scene", kind="vertical")
        command = [
            *(schemathesis, "run", f"http://127.0.0.1:{rig.port}/api/openapi.json"),
            *("--header", f"Authorization: Bearer {rig.token}", "--checks", CHECKS),
            *("--max-examples", str(examples), "--seed", "1", "--phases", "coverage,fuzzing"),
            *(part for path in LEFT_OUT for part in ("--exclude-path", path)),
        ]
        status = subprocess.run(command, cwd=folder, check=False).returncode
    raise SystemExit(status)


if __name__ == "__main__":
    main()
