"""Under which names the server answers, to which it invites, and what it hides behind a proxy."""

import socket
from types import SimpleNamespace
from unittest.mock import MagicMock

import psutil
import pytest
from starlette.datastructures import URL
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from matchme.api.problems import UnknownHost
from matchme.api.routes.invites import invite
from matchme.api.server.hosts import OwnHosts, network_address
from matchme.api.server.settings import Settings
from tests.api.clients import ok, refusal


@pytest.fixture
def own_hosts(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Den.office.example")
    return OwnHosts(Settings(public_url="https://cartón.example:8443", allowed_hosts="Game"))


@pytest.mark.parametrize(
    "host",
    [
        *("localhost", "LOCALHOST.:8000", "app.localhost:1", "127.0.0.1:8000", "[::1]:8000"),
        *("192.168.1.20", "den", "den.local:8000", "den.office.example", "game:8000"),
        "xn--cartn-3ta.example",
    ],
)
def test_its_own_names_and_any_address_are_answered(own_hosts, host):
    own_hosts.check(host.encode())


@pytest.mark.parametrize(
    "host",
    [
        *("other.example", "localhost.other.example", "127.0.0.1.other.example:8000"),
        *("den.other.example", "notlocalhost", "other.example/.localhost", "localhost@other"),
        *("localhost:80@other.example", "[", "é"),
    ],
)
def test_a_foreign_name_is_not(own_hosts, host):
    with pytest.raises(UnknownHost):
        own_hosts.check(host.encode())


def test_the_operator_can_allow_every_name():
    OwnHosts(Settings(allowed_hosts="*")).check(b"other.example")


def test_a_foreign_host_gets_nothing_but_the_cause(client):
    foreign = {"Host": "other.example:8000"}
    asked = client.post("/v1/suggestions", json={"words": ["pear"]}, headers=foreign)
    for answer in (asked, client.get("/", headers=foreign)):
        assert refusal(answer) == (421, "unknown_host")
        assert answer.json()["params"] == {"host": "other.example"}


@pytest.mark.parametrize(
    "header", ["X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "Via", "True-Client-IP"]
)
def test_metrics_are_not_served_through_a_proxy(client, header):
    assert "matchme_live_games" in client.get("/metrics").text
    assert refusal(client.get("/metrics", headers={header: "x"})) == (404, "not_found")
    ok(client.get("/healthz", headers={header: "x"}))


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("peer", "trusted"),
    [("127.0.0.1", True), ("::ffff:127.0.0.1", True), ("::ffff:10.2.3.4", True), ("::1", False)],
)
async def test_an_ipv4_proxy_is_trusted_also_on_a_socket_for_both_families(peer, trusted):
    async def app(scope, receive, send):
        assert (scope["client"][0] == "198.51.100.1") == trusted

    networks = Settings(trusted_proxies="127.0.0.1,10.0.0.0/8").proxy_networks
    scope = {
        "type": "http",
        "client": (peer, 1),
        "headers": [(b"x-forwarded-for", b"198.51.100.1")],
    }
    await ProxyHeadersMiddleware(app, networks)(scope, None, None)


@pytest.fixture
def default_route(monkeypatch):
    """A machine on 10.0.0.7, whose virtual adapters look more like a home network."""
    addresses = {"lo": "127.0.0.1", "vEthernet (WSL)": "192.168.80.1", "Wi-Fi": "10.0.0.7"}
    adapters = {name: [SimpleNamespace(family=2, address=a)] for name, a in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True))
    )
    probe = MagicMock(spec=["connect", "getsockname", "__enter__", "__exit__"])
    probe.__enter__.return_value = probe
    probe.getsockname.return_value = ("10.0.0.7", 1)
    monkeypatch.setattr(socket, "socket", lambda *_: probe)
    return probe


@pytest.mark.parametrize(
    ("settings", "asked_at", "base"),
    [
        ({"host": "0.0.0.0"}, "http://localhost:8000/", "http://10.0.0.7:8000"),
        ({"host": "::"}, "http://[::1]:8000/", "http://10.0.0.7:8000"),
        ({"host": "0.0.0.0"}, "http://den.local:8000/", "http://den.local:8000"),
        ({"public_url": "https://a.example/"}, "http://127.0.0.1/", "https://a.example"),
    ],
)
def test_friends_are_invited_to_an_address_they_can_reach(default_route, settings, asked_at, base):
    invitation = invite("abc", URL(asked_at), Settings(**settings))
    assert (invitation.url, invitation.local_only) == (f"{base}/?game=abc", False)


def test_a_network_without_a_router_still_has_an_address(default_route):
    default_route.connect.side_effect = OSError("Network is unreachable")
    assert network_address() == "192.168.80.1"
