import socket
import time
from contextlib import ExitStack, contextmanager

import pytest

from matchme.api.problems import RateLimited, TooManyWords
from matchme.api.server.connections import MAX_HEAD_BYTES
from matchme.api.server.limits import Capacity, RateLimit, client_of
from tests.api.clients import Client, ok, refusal
from tests.servers import eventually, running_server


@contextmanager
def client_of_server(url, **settings):
    env = {f"MATCHME_{name.upper()}": value for name, value in settings.items()}
    with running_server(url, env=env) as server, Client(server) as client:
        yield client


def test_a_large_body_is_refused_before_it_is_read(client, server):
    with socket.create_connection(("127.0.0.1", server.port), 10) as raw:
        raw.sendall(
            b"POST /v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n"
        )
        assert raw.recv(100).startswith(b"HTTP/1.1 413")
    chunks = (b" " * 2**16 for _ in range(17))
    assert refusal(client.post("/v1/games", content=chunks)) == (413, "body_too_large")


def test_headers_that_never_end_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), 10) as raw:
        raw.sendall(b"GET /healthz HTTP/1.1\r\nCookie: " + b"x" * MAX_HEAD_BYTES)
        assert raw.recv(100).startswith(b"HTTP/1.1 400")


def test_the_largest_honest_table_fits(client):
    subjects = [["🍎" * 100] * 5] * 200
    assert client.create(deck="shape", subjects=subjects).view()["options"]["own_subjects"] == 200


@pytest.mark.parametrize(("proxies", "others_pass"), [("127.0.0.1", True), ("", False)])
def test_forwarded_addresses_count_only_from_a_trusted_proxy(sqlite_url, proxies, others_pass):
    with client_of_server(sqlite_url, requests_per_second=0.1, trusted_proxies=proxies) as client:

        def ask(forwarded_for):
            return client.get("/v1/teammates", headers={"X-Forwarded-For": forwarded_for})

        # The proxy appends the true address; whatever stands before it is the client's own claim.
        answers = [ask(f"192.0.2.{claim}, 198.51.100.1") for claim in range(6)]
        assert answers[0].is_success and refusal(answers[-1]) == (429, "rate_limited")
        assert answers[-1].headers["retry-after"]
        assert ask("198.51.100.2").is_success == others_pass
        assert client.get("/healthz").is_success


def test_streams_words_games_and_origins_are_bounded(sqlite_url):
    limits = {"max_streams_per_client": 2, "max_words_per_client": 3, "max_live_games": 1}
    with client_of_server(sqlite_url, cors_origins="https://a.example/", **limits) as client:
        host = client.create(bots=0, open_seats=1)
        assert refusal(client.post("/v1/games", json={})) == (503, "too_many_games")

        with ExitStack() as streams:
            # httpx closes a stream whose reader is collected, so the readers are kept.
            readers = [streams.enter_context(host.events()) for _ in range(2)]
            assert [next(views)["phase"] for views in readers] == ["lobby"] * 2
            # A stream that was wrongly let in would never end, so its status is read first.
            with client.stream("GET", f"/v1/games/{host.game_id}/events") as third:
                assert third.status_code == 429
                third.read()
            assert refusal(third) == (429, "too_many_streams")
            assert refusal(host.request("GET", "?after=9")) == (429, "too_many_streams")
            assert host.view()["phase"] == "lobby"
        eventually(lambda: "matchme_open_streams 0" in client.get("/metrics").text)
        with host.events() as views:
            assert next(views)["phase"] == "lobby"

        too_many = client.post("/v1/suggestions", json={"words": list("abcd")})
        assert refusal(too_many) == (429, "too_many_words")
        ok(client.post("/v1/suggestions", json={"words": list("abc")}))

        for origin, allowed in [("https://a.example",) * 2, ("https://b.example", None)]:
            asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
            for answer in (
                client.options("/v1/games", headers=asking),
                client.get("/x", headers=asking),
            ):
                assert answer.headers.get("access-control-allow-origin") == allowed


def test_no_other_origin_is_allowed_by_default(client):
    answer = client.get("/v1/teammates", headers={"Origin": "https://a.example"})
    assert "access-control-allow-origin" not in answer.headers


def test_a_rate_refills(monkeypatch):
    now = 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    rate = RateLimit(per_second=2, burst_seconds=2, counted="requests")
    for allowed in (4, 2):
        for _ in range(allowed):
            rate.spend("ann")
        with pytest.raises(RateLimited):
            rate.spend("ann")
        now += 1


def test_one_client_cannot_take_all_the_capacity():
    words = Capacity(5, 3, TooManyWords, "words")
    with words.hold("ann", 3), words.hold("bo", 2):
        for client in ("ann", "cy"):
            with pytest.raises(TooManyWords), words.hold(client):
                pass
    assert words.in_use == 0


def test_an_ipv6_household_is_one_client():
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "192.0.2.1"]
    a, b, c, mapped, plain = (client_of({"client": (address, 1)}) for address in addresses)
    assert a == b != c and mapped == plain
