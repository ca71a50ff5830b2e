"""Suggestions, clues and decks over HTTP, with the operator's own decks and teammates."""

import json
import os
import socket
import struct
import sys

import pytest

from tests.api.clients import ok, refusal
from tests.databases import free_port, new_database
from tests.decks import COLOR, SODA, SODA_FOLDER
from tests.servers import eventually, running_server

PLUGIN = """
import asyncio
from pathlib import Path

from matchme.teammates.chance import RandomTeammate
from matchme_prompts.clients import current_client


class Stuck(RandomTeammate):
    async def guess(self, deck, cues):
        await self.clues(deck, "", (), 1)

    async def clues(self, deck, topic, hand, count):
        note = Path(__file__).with_name("note")
        note.write_text(f"working for {current_client.get()}")
        try:
            await asyncio.Event().wait()
        finally:
            note.write_text("stopped")


stuck = Stuck()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "stuck.py").write_text(PLUGIN)
    return folder


@pytest.fixture(scope="module")
def server(request, folder):
    """Nothing listens where its LLM server should be."""
    args = [
        *("--deck", str(SODA_FOLDER), "--teammate", "stuck=python:stuck:stuck"),
        *("--teammate", "short=llm:mock?method=card"),
    ]
    env = {
        "MATCHME_LLM_BASE_URL": f"http://127.0.0.1:{free_port()}/v1",
        "PYTHONPATH": os.pathsep.join([str(folder), *sys.path]),
    }
    with running_server(new_database("sqlite", request), *args, env=env) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


def test_it_serves_while_the_llm_server_is_down_and_that_teammate_falls_back(client, server):
    assert "default plays in place of short" in server.log.read_text()
    assert ok(client.get("/v1/teammates"))["teammates"][2:] == ["stuck", "short"]
    asked = {"words": ["banana"], "teammate": "short"}
    [suggestion] = ok(client.post("/v1/suggestions", json=asked))["suggestions"]
    assert suggestion["pick"] == "yellow" and suggestion["fallback"]


@pytest.mark.parametrize(
    ("path", "asked"), [("suggestions", {"words": ["pear"] * 256}), ("clues", {"topic": "Fruit"})]
)
def test_work_ends_with_its_request_and_gives_its_quota_back(client, server, folder, path, asked):
    note, body = folder / "note", json.dumps({**asked, "teammate": "stuck"})
    note.write_text("")
    with socket.create_connection(("127.0.0.1", server.port), 10) as raw:
        raw.sendall(
            f"POST /v1/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        eventually(lambda: note.read_text() == "working for 127.0.0.1")
        assert "matchme_words_waiting 0" not in client.get("/metrics").text
    eventually(lambda: note.read_text() == "stopped")
    assert "matchme_words_waiting 0" in client.get("/metrics").text
    assert len(ok(client.post("/v1/suggestions", json={"words": ["a"] * 40}))["suggestions"]) == 40


def test_clues_point_at_the_hand_and_an_unknown_topic_has_none(client):
    asked = {"deck": "color", "topic": "Fruit", "hand": ["red", "Yellow"], "count": 3}
    clues = ok(client.post("/v1/clues", json=asked))["clues"]
    assert len(clues) == 3 and all(set(clue) == {"word", "card", "confidence"} for clue in clues)
    assert {clue["card"] for clue in clues} <= {"red", "yellow"}
    assert ok(client.post("/v1/clues", json={"topic": "zxqv wqzx"})) == {"clues": []}


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ({"topic": " "}, "invalid_text"),
        ({"count": 0}, "invalid_request"),
        ({"language": "tlh"}, "unknown_language"),
        ({"deck": str(SODA_FOLDER)}, "unknown_deck"),
        ({"teammate": "llm:mock?method=card"}, "unknown_teammate"),
    ],
)
def test_a_bad_request_for_clues(client, asked, code):
    assert refusal(client.post("/v1/clues", json={"topic": "Fruit", **asked})) == (422, code)


def test_the_language_names_the_cards(client):
    listed = ok(client.get("/v1/decks?language=ja"))
    assert {"id": "ja", "name": "日本語"} in listed["languages"]
    cards = {card["id"]: card["name"] for card in listed["decks"][0]["cards"]}
    assert tuple(cards) == COLOR.card_ids and cards["red"] == "赤"
    asked = {"language": "es", "words": ["sangre"], "hand": ["rojo", "azul"]}
    [suggestion] = ok(client.post("/v1/suggestions", json=asked))["suggestions"]
    assert set(suggestion["probabilities"]) == {"red", "blue"}
    assert refusal(client.get("/v1/decks?language=tlh")) == (422, "unknown_language")


def test_an_own_deck_is_listed_suggested_and_played(client):
    assert [deck["id"] for deck in ok(client.get("/v1/decks"))["decks"]][2:] == ["7up"]
    [suggestion] = ok(client.post("/v1/suggestions", json={"deck": "7up", "words": ["cow"]}))[
        "suggestions"
    ]
    assert set(suggestion["probabilities"]) == set(SODA.card_ids)
    assert client.create(deck="7up").play()["result"]["turns"][0]["picks"][0] in SODA.card_ids


def test_every_card_has_a_png_and_an_svg_that_may_run_nothing(client):
    pngs = set()
    cards = [card for deck in ok(client.get("/v1/decks"))["decks"] for card in deck["cards"]]
    for card in cards:
        policy = client.get(card["picture"]).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and policy.endswith("sandbox")
        png = client.get(card["png"])
        assert png.headers["content-type"] == "image/png" and png.content[1:4] == b"PNG"
        assert struct.unpack(">II", png.content[16:24]) == (512, 512)
        if "7up" not in card["png"]:
            pngs.add(png.content)
    assert len(pngs) == 15 + 16
    assert refusal(client.get("/v1/decks/color/cards/star.png")) == (404, "not_found")


def test_the_encoders_state_is_public(client):
    assert ok(client.get("/v1/encoder")).items() >= {"encoder": "off", "downloaded": None}.items()
