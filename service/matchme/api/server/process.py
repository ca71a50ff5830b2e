"""Running the application under uvicorn, from the first socket to the last."""

import asyncio
import errno
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from matchme.api.app import create_app
from matchme.api.server.connections import BoundedProtocol
from matchme.api.server.garbage import keep_pauses_short
from matchme.api.server.hosts import is_every_address, listening_url, network_address
from matchme.api.server.logs import start_logging
from matchme.api.server.settings import BadSettings, Settings, teammates_by_name
from matchme.decks import Catalog
from matchme.tables.service import Tables, open_tables
from matchme.teammates.errors import TeammateUnreachable
from matchme.teammates.roster import Roster

_SHUTDOWN_SECONDS = 3
_CLEAN_UP_SECONDS = 2
_KEEP_ALIVE_SECONDS = 30
_SPARE_FILES = 4096

log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    def __init__(self, tables: Tables, settings: Settings, on_serving: Callable[[], None]) -> None:
        super().__init__(
            uvicorn.Config(
                create_app(tables, settings),
                lifespan="off",
                http=BoundedProtocol,
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=bool(settings.trusted_proxies),
                forwarded_allow_ips=settings.proxy_networks,
                timeout_keep_alive=_KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )
        self._tables = tables
        self._on_serving = on_serving

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        keep_pauses_short()
        self._on_serving()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        _exit_after(_SHUTDOWN_SECONDS + _CLEAN_UP_SECONDS)
        self._tables.hall.dismiss_listeners()
        await super().shutdown(sockets)


def run_server(settings: Settings, on_serving: Callable[[str], object]) -> None:
    """Serve until interrupted. `on_serving` gets the address. Raises a `Refusal` if it cannot."""
    teammates = teammates_by_name(settings.teammates)
    start_logging(settings)
    _allow_open_files(settings.max_streams + _SPARE_FILES)
    # uvicorn raises the signal again once it has stopped, and there is still cleaning up to do.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    new_loop = uvicorn.Config("", log_config=None).get_loop_factory()
    with (
        _listen(settings.host, settings.port) as listener,
        suppress(KeyboardInterrupt),
        asyncio.Runner(loop_factory=new_loop) as runner,
    ):
        runner.run(_serve(settings, teammates, listener, on_serving))


async def _serve(
    settings: Settings,
    teammates: dict[str, str],
    listener: socket.socket,
    on_serving: Callable[[str], object],
) -> None:
    roster = Roster()

    def announce() -> None:
        on_serving(_announce(settings, listener.getsockname()[1]))
        roster.encoder.load_in_background()
        if roster.encoder.state == "off":
            log.info(roster.encoder.problem)

    try:
        async with open_tables(
            settings.db,
            roster,
            teammates,
            settings.table_limits,
            catalog=Catalog(settings.decks),
            upkeep=True,
        ) as tables:
            await _start_teammates(roster, teammates)
            await _Server(tables, settings, announce).serve([listener])
    finally:
        await roster.close()


async def _start_teammates(roster: Roster, teammates: dict[str, str]) -> None:
    """A wrong setting stops the server. Another service's outage must not."""
    for name, spec in teammates.items():
        try:
            await roster.start([spec])
        except TeammateUnreachable as outage:
            log.warning("%s Until it answers, default plays in place of %s.", outage, name)


def _exit_after(seconds: float) -> None:
    """Python waits at exit for its threads, and one that talks to a frozen database never ends.

    Nothing is lost by not waiting: whatever was answered has been saved.
    """
    timer = threading.Timer(seconds, os._exit, [0])
    timer.daemon = True
    timer.start()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BadSettings(f"Port {port} is in use. Choose another with --port.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise BadSettings(f"Cannot listen on {host}, port {port}: {cause}.") from None


def _announce(settings: Settings, port: int) -> str:
    url = listening_url(settings.host, port)
    log.info("Play at %s/ (API: %s/docs). Ctrl+C stops.", url, url, extra={"fields": {"url": url}})
    if is_every_address(settings.host) and (address := network_address()):
        log.info("Others on your network can join at http://%s:%d/", address, port)
    return url


def _allow_open_files(wanted: int) -> None:
    """Each stream is a file, and the usual allowance is 1,024."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
