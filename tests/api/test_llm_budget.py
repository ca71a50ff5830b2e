"""One visitor cannot spend the day's LLM budget for the rest."""

import json
import socket

import pytest

from tests.api.clients import PLAIN, Client, ok
from tests.llm.conftest import serving
from tests.llm.mock_server import plays, says
from tests.servers import eventually, running_server

TOKENS_PER_DAY = 20_000
TOKENS_PER_CALL = 100
CALLS_OUTSIDE_GAMES = 3


def first_card(request):
    fields = request["response_format"]["json_schema"]["schema"]["properties"]
    return plays(fields["card"]["enum"][0], "My own.") if "card" in fields else says("Hm")


@pytest.fixture
def model():
    with serving() as mock:
        mock.script = [first_card]
        yield mock


@pytest.fixture
def server(model, sqlite_url, tmp_path):
    env = {
        "MATCHME_LLM_BASE_URL": model.url,
        "MATCHME_LLM_STORE": tmp_path / "llm.db",
        "MATCHME_LLM_TOKENS_PER_DAY": TOKENS_PER_DAY,
        "MATCHME_TRUSTED_PROXIES": "127.0.0.1",
    }
    with running_server(sqlite_url, "--teammate", "ai=llm:mock?method=card", env=env) as running:
        model.requests.clear()
        yield running


def batch(name, size=256):
    return {"words": [f"{name} {n}" for n in range(size)], "teammate": "ai"}


def answered_by_the_model(server, visitor, words):
    with Client(server, headers={"X-Forwarded-For": f"198.51.100.{visitor}"}) as client:
        suggestions = ok(client.post("/v1/suggestions", json=words))["suggestions"]
    return sum(suggestion["fallback"] is None for suggestion in suggestions)


def test_each_visitor_has_a_share_and_games_have_a_reserve(server, model, client):
    for round_ in "abcd":
        answered_by_the_model(server, 1, batch(round_))
    assert 0 < len(model.requests) * TOKENS_PER_CALL <= 0.2 * TOKENS_PER_DAY
    assert answered_by_the_model(server, 2, batch("e", 3)) == 3
    for visitor in range(3, 7):
        answered_by_the_model(server, visitor, batch(visitor))
    assert answered_by_the_model(server, 7, batch("f", 3)) == 0
    turns = client.create(bots=1, teammate="ai", **PLAIN).play()["result"]["turns"]
    assert [turn["reasons"][1]["fallback"] for turn in turns] == [None] * 5


def test_paid_calls_stop_when_their_client_hangs_up(server, model, client):
    model.script = [model.held(plays("red"))]
    body = json.dumps(batch("a"))
    with socket.create_connection(("127.0.0.1", server.port), 10) as raw:
        raw.sendall(
            b"POST /v1/suggestions HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%b"
            % (len(body), body.encode())
        )
        eventually(lambda: len(model.requests) == CALLS_OUTSIDE_GAMES)
    eventually(lambda: "matchme_words_waiting 0" in client.get("/metrics").text)
    model.script = [first_card]
    assert answered_by_the_model(server, 2, batch("b", 1)) == 1
    assert len(model.requests) == CALLS_OUTSIDE_GAMES + 1
