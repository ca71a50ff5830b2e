"""The address at which a friend can reach a game."""

import socket
from ipaddress import IPv4Address, ip_address

from starlette.datastructures import URL

from matchme.api.problems import InvalidRequest
from matchme.api.routes.models import Invite
from matchme.api.server.settings import Settings

_MAX_LINK_LENGTH = 300
_NOT_A_HOME_NETWORK = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun")


def invite(game_id: str, asked_at: URL, settings: Settings) -> Invite:
    import segno

    base = URL(settings.public_url) if settings.public_url else _reachable(asked_at, settings.host)
    url = f"{str(base).rstrip('/')}/?game={game_id}"
    if len(url) > _MAX_LINK_LENGTH:
        raise InvalidRequest("This server's address is too long for an invitation.")
    code = segno.make(url, micro=False).svg_inline(light="#fff", omitsize=True)
    qr = code.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
    return Invite(url=url, qr=qr, local_only=is_this_machine(base.hostname or ""))


def is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or is_every_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def is_every_address(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def network_address() -> str | None:
    """This machine's address on its local network, read from its interfaces."""
    import psutil

    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET
        and name in is_up
        and not name.startswith(_NOT_A_HOME_NETWORK)
    ]
    usable = [str(a) for a in addresses if not a.is_loopback and not a.is_link_local]
    return min(usable, key=lambda address: not address.startswith("192.168."), default=None)


def _reachable(asked_at: URL, listening_on: str) -> URL:
    """A host who plays at localhost must not invite friends to localhost."""
    if is_every_address(listening_on) and is_this_machine(asked_at.hostname or ""):
        return asked_at.replace(hostname=network_address() or asked_at.hostname)
    return asked_at
