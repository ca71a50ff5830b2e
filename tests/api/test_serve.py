import subprocess

import pytest

from matchme.api.server.settings import BadSettings, read_settings, teammates_by_name
from matchme.game.errors import Invalid
from tests.api.clients import Client, ok
from tests.servers import MATCHME, environment, eventually, running_server


def complaint(*args):
    done = subprocess.run(
        [*MATCHME, "serve", *args], env=environment(), capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1 and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def test_what_stops_the_server_is_said_in_one_line(sqlite_url):
    with running_server(sqlite_url) as server:
        assert "in use" in complaint("--db", sqlite_url, "--port", str(server.port))
    assert "not a database URL" in complaint("--db", "games.db", "--port", "0")
    assert "no teammate" in complaint("--db", sqlite_url, "--port", "0", "--teammate", "oracle")


def test_open_and_named_teammates_and_an_encoder_that_cannot_be_loaded(sqlite_url, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    (tmp_path / "no-model").mkdir()
    env = {"BROWSER": browser, "MATCHME_ENCODER": tmp_path / "no-model", "HF_HUB_OFFLINE": 1}
    env["XDG_CACHE_HOME"] = tmp_path / "no-converted-copy"
    args = ["--open", "--teammate", "dice=random", "--teammate", "twin=default"]
    with running_server(sqlite_url, *args, env=env) as server, Client(server) as client:
        assert ok(client.get("/v1/teammates"))["teammates"][2:] == ["dice", "twin"]
        assert client.create(teammate="dice").play()["seats"][1]["teammate"] == "dice"
        eventually(lambda: ok(client.get("/v1/encoder"))["encoder"] != "loading")
        ready = client.get("/readyz")
        assert ok(ready)["encoder"] == "failed" and str(tmp_path) not in ready.text
        assert client.create().play()["result"]
        assert "encoder could not be" in server.log.read_text()
        assert opened.read_text() == f"{server.url}/\n"


def test_it_binds_to_loopback_unless_told_otherwise(monkeypatch):
    monkeypatch.delenv("MATCHME_HOST", raising=False)
    monkeypatch.setenv("MATCHME_PORT", "9000")
    assert (read_settings(port=None).host, read_settings(port=None).port) == ("127.0.0.1", 9000)
    assert read_settings(port=1).port == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [("PORT", "70000"), ("EXPIRY_DAYS", "0"), ("CORS_ORIGINS", "a.example"), ("LOG_LEVEL", "x")],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"MATCHME_{name}", value)
    with pytest.raises(BadSettings, match=f"MATCHME_{name}"):
        read_settings()


def test_a_path_is_never_a_teammates_name():
    named = teammates_by_name(["llm:a=b", "club=fitted:/srv/club.json"])
    assert (named["llm:a=b"], named["club"]) == ("llm:a=b", "fitted:/srv/club.json")
    for unnamed in ("fitted:a.json", "similarity:/srv/m", r"similarity:C:\m", "llm:m?prompts=/p"):
        with pytest.raises(BadSettings, match="NAME="):
            teammates_by_name([unnamed])
    with pytest.raises(Invalid, match="Two teammates"):
        teammates_by_name(["a=random", "a=default"])


def test_a_teammate_keeps_its_options_behind_its_name():
    assert teammates_by_name(["short=llm:m?method=card"]) == {"short": "llm:m?method=card"}


def test_an_empty_host_does_not_open_the_server_to_the_network():
    with pytest.raises(BadSettings, match="--host"):
        read_settings(host="")


def test_a_teammates_path_may_hold_a_space(monkeypatch):
    monkeypatch.setenv("MATCHME_TEAMMATES", "club=fitted:/My Games/club.json, dice=random,")
    named = teammates_by_name(read_settings().teammates)
    assert named == {"club": "fitted:/My Games/club.json", "dice": "random"}
