"""A real `matchme serve` on loopback, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MATCHME = [sys.executable, "-c", "from matchme.cli.main import app; app(prog_name='matchme')"]
HOME_NAME = "table.test"
"""The name under which browser tests reach a server, as on a home network."""


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen
    log: Path

    def kill(self):
        self.process.kill()
        self.process.wait()


def environment(settings=None):
    """Without the developer's own settings, and with the encoder off unless asked for."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("MATCHME_")}
    chosen = {name: str(value) for name, value in (settings or {}).items()}
    return {**inherited, "MATCHME_ENCODER": "off", "MATCHME_ALLOWED_HOSTS": HOME_NAME, **chosen}


@contextmanager
def running_server(db_url, *args, env=None, port=None):
    """`env={"MATCHME_ENCODER": ""}` switches the encoder on."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*MATCHME, "serve", "--db", str(db_url), "--port", str(port or 0), *args],
                env=environment(env),
                stdout=output,
                stderr=output,
            )
        try:
            url = _announced_url(process, log)
            yield Server(url, int(url.rpartition(":")[2]), process, log)
        finally:
            process.terminate()
            try:
                process.wait(15)
            finally:
                process.kill()


def eventually(condition, timeout=60):
    """The condition's first true value. Fails instead of waiting for ever."""
    give_up = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.05)
    return value


def _announced_url(process, log):
    give_up = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < give_up:
        for line in log.read_text().splitlines():
            if '"url"' in line and line.endswith("}"):
                return json.loads(line)["url"]
        time.sleep(0.02)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
