import subprocess
import time
from types import SimpleNamespace

import psutil
import pytest
from starlette.datastructures import URL

from matchme.api.routes.invites import invite
from matchme.api.server.settings import BadSettings, Settings, read_settings, teammates_by_name
from tests.api.clients import Client, ok
from tests.servers import MATCHME, environment, running_server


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


def test_open_and_named_teammates_and_an_encoder_that_cannot_be_had(sqlite_url, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    (tmp_path / "no-model").mkdir()
    env = {"BROWSER": browser, "MATCHME_ENCODER": tmp_path / "no-model", "HF_HUB_OFFLINE": 1}
    args = ["--open", "--teammate", "dice=random", "--teammate", "twin=default"]
    with running_server(sqlite_url, *args, env=env) as server, Client(server) as client:
        assert ok(client.get("/v1/teammates"))["teammates"][2:] == ["dice", "twin"]
        assert client.create(teammate="dice").play()["seats"][1]["teammate"] == "dice"
        while (ready := client.get("/readyz")).status_code == 503:
            assert ready.json()["encoder"] == "loading"
            time.sleep(0.2)
        assert ok(ready)["encoder"] == "failed" and str(tmp_path) not in ready.text
        assert client.create().play()["result"]
        assert "could not be had" in server.log.read_text()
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
    for entries in (["fitted:club.json"], ["similarity:/srv/m"], ["a=random", "a=default"]):
        with pytest.raises(BadSettings):
            teammates_by_name(entries)


@pytest.mark.parametrize(
    ("settings", "asked_at", "base"),
    [
        ({"host": "0.0.0.0"}, "http://localhost:8000/", "http://192.168.1.20:8000"),
        ({"host": "0.0.0.0"}, "http://den.local:8000/", "http://den.local:8000"),
        ({"public_url": "https://a.example/"}, "http://127.0.0.1/", "https://a.example"),
    ],
)
def test_friends_are_invited_to_an_address_they_can_reach(monkeypatch, settings, asked_at, base):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20"}
    entries = {name: [SimpleNamespace(family=2, address=a)] for name, a in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(entries, SimpleNamespace(isup=True))
    )
    invitation = invite("abc", URL(asked_at), Settings(**settings))
    assert (invitation.url, invitation.local_only) == (f"{base}/?game=abc", False)


def test_an_empty_host_does_not_open_the_server_to_the_network():
    with pytest.raises(BadSettings, match="--host"):
        read_settings(host="")


def test_a_teammates_path_may_hold_a_space(monkeypatch):
    monkeypatch.setenv("MATCHME_TEAMMATES", "club=fitted:/My Games/club.json, dice=random,")
    named = teammates_by_name(read_settings().teammates)
    assert named == {"club": "fitted:/My Games/club.json", "dice": "random"}
