"""The API guide's commands and its example client, run as a reader would run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

from matchme.api.server.settings import Settings
from tests import needs

ROOT = Path(__file__).parents[2]
OUTSIDE_PLAYER = [sys.executable, ROOT / "examples/outside_player.py"]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_curl_game_reaches_the_reveal(server):
    needs.program("curl"), needs.program("jq")
    script = "".join(re.findall(r"```sh\n(.*?)```", page("api.md"), re.DOTALL))
    env = {"PATH": os.environ["PATH"], "SERVER": server.url}
    output = subprocess.check_output(["bash", "-euc", script], env=env, text=True, timeout=60)
    assert re.search(r"(.+: \w+, \w+, \w+\n){5}Won: (true|false)\n$", output)


def test_the_outside_player_plays_with_bots(server):
    output = subprocess.check_output([*OUTSIDE_PLAYER, server.url], text=True, timeout=60)
    assert output.splitlines()[5] in ("We won!", "We lost.")


def test_the_outside_player_takes_an_open_seat(server, client):
    host = client.create(bots=1, open_seats=1)
    with subprocess.Popen([*OUTSIDE_PLAYER, server.url, host.game_id]) as program:
        assert host.play()["names"][1] == "Robbie"
    assert program.returncode == 0


def test_the_outside_player_says_why_it_is_refused(server, client):
    full = client.create(bots=1).game_id
    done = subprocess.run([*OUTSIDE_PLAYER, server.url, full], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "Every seat is taken, but you are welcome to watch.\n"


def test_every_route_and_setting_is_documented(client):
    for path in client.get("/openapi.json").json()["paths"]:
        written = re.sub("{(seat|place)}", "{n}", re.sub(r"{\w+_id}", "{id}", path))
        if written.startswith("/v1/surveys/{id}"):
            assert written.removeprefix("/v1/surveys/{id}") in page("surveys.md")
        else:
            assert written in page("api.md")
    for name in Settings.model_fields:
        assert f"`MATCHME_{name.upper()}`" in page("deployment.md")
