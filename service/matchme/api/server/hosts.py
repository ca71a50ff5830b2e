"""The names and addresses under which this server is reached."""

import re
import socket
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from matchme.api.problems import UnknownHost
from matchme.api.server.settings import Settings

_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[\w.-]{1,254}))(?::\d{0,5})?")
# Nobody can register a name under these, so nobody can point one at us from outside.
_HOME_DOMAINS = ("", ".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")
_NOBODYS_ADDRESS = ("203.0.113.1", 9)
"""Reserved for documentation, so only the default route leads there."""


class OwnHosts:
    """Stops DNS rebinding, by which another site's page calls a private server as its own."""

    def __init__(self, settings: Settings) -> None:
        machine = socket.gethostname()
        names = [
            machine,
            *(machine.partition(".")[0] + domain for domain in _HOME_DOMAINS),
            settings.host,
            urlsplit(settings.public_url or "").hostname or "",
            *settings.allowed_hosts,
        ]
        self._names = {_as_sent(name) for name in names}
        self.check = lru_cache(256)(self._check)

    def _check(self, header: bytes) -> None:
        # A request without the header is HTTP/1.0, which no browser speaks.
        if not header or "*" in self._names:
            return
        parts = _HOST_HEADER.fullmatch(host := header.decode("latin-1").lower())
        if parts:
            host = parts["ipv6"] or parts["name"].removesuffix(".")
            if host in self._names or is_this_machine(host) or _is_address(host):
                return
        raise UnknownHost(
            f"This server does not answer to the name {host[:80]!r}. "
            "Its operator can set MATCHME_PUBLIC_URL or MATCHME_ALLOWED_HOSTS.",
            host=host[:80],
        )


def is_this_machine(host: str) -> bool:
    if _is_address(host):
        return ip_address(host).is_loopback or is_every_address(host)
    return host == "localhost" or host.endswith(".localhost")


def is_every_address(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def listening_url(host: str, port: int) -> str:
    """Where the server's own machine reaches it."""
    host = "127.0.0.1" if is_every_address(host) else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def network_address() -> str | None:
    """This machine's address on its default route or, without one, on any network."""
    import psutil

    # Connecting a UDP socket only looks the route up. No packet is sent.
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_NOBODYS_ADDRESS)
        return str(probe.getsockname()[0])
    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in is_up and entry.family == socket.AF_INET and not is_this_machine(entry.address)
    ]
    return min(addresses, key=lambda address: not address.startswith("192.168."), default=None)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _as_sent(name: str) -> str:
    """A name as browsers send it: in lower case and in ASCII."""
    with suppress(UnicodeError):
        name = name.encode("idna").decode()
    return name.lower().removesuffix(".")
