"""Addresses as people type them, and requests as other HTTP clients send them."""

import socket

import pytest

from matchme.languages import shipped_languages
from tests.api.clients import ok, refusal

BROWSER = {"Accept": "text/html,*/*;q=0.8"}
H2C = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEAAEAA"}


@pytest.mark.parametrize("language", shipped_languages())
def test_a_wrong_path_is_a_page_with_a_way_on(client, language):
    asking = {**BROWSER, "Accept-Language": f"xx, {language}-ZZ;q=0.9"}
    page = client.get('/play?game=abc"><b>', headers=asking)
    assert page.status_code == 404 and f'<html lang="{language}">' in page.text
    assert 'href="/?game=abc%22%3E%3Cb%3E"' in page.text
    assert ok(client.get(f"/web/languages/{language}/not-found.json"))["title"] in page.text
    assert refusal(client.get("/play")) == (404, "not_found")


@pytest.mark.parametrize(
    ("path", "location"),
    [
        ("/docs/", "/docs"),
        ("/survey/abc/?PROLIFIC_PID=a%20b", "/survey/abc?PROLIFIC_PID=a%20b"),
        ("//?game=abc", "/?game=abc"),
        ("//other.example/", "/other.example"),
        ("/%5Cother.example/", "/%5Cother.example"),
    ],
)
def test_a_trailing_slash_leads_to_the_page_and_never_to_another_site(
    client, server, path, location
):
    answer = client.get(server.url + path)
    assert (answer.status_code, answer.headers["location"]) == (308, location)


@pytest.mark.parametrize("path", ["en/language.toml", "%2e%2e/x.json", "xx/not-found.json"])
def test_of_a_language_only_its_catalogues_are_served(client, path):
    assert client.get(f"/web/languages/{path}").status_code == 404


def test_an_offer_of_http2_is_declined_and_the_request_served(client):
    for content in (b'{"words": ["banana"]}', iter([b'{"words": ', b'["banana"]}'])):
        headers = {**H2C, "Content-Type": "application/json"}
        answer = ok(client.post("/v1/suggestions", content=content, headers=headers))
        assert answer["suggestions"][0]["pick"] == "yellow"


def test_an_offer_that_arrives_in_pieces_is_served_or_named(server):
    head = (
        b"POST /v1/suggestions HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade, close\r\n"
        b"Upgrade: h2c\r\nContent-Type: application/json\r\nContent-Length: 12\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port), 30) as raw:
        raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in head[:-1]:
            raw.send(bytes([byte]))
        raw.sendall(b'\n{"words":[]}')
        answer = raw.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 200") or b"without an Upgrade header" in answer


def test_a_refusal_carries_what_its_sentence_is_made_of(client):
    answer = client.post("/v1/suggestions", json={"words": ["x" * 101]}).json()
    assert answer["params"] == {"reason": "too_long", "what": "word", "limit": 100}
    assert client.get("/v1/nothing").json()["params"] == {}
