"""What every request passes first: its limits, then its log line and its metrics."""

import asyncio
import logging
import time
from functools import cache

from prometheus_client import Histogram
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from matchme.api.problems import BodyTooLarge, BodyTooSlow, InvalidRequest, refused
from matchme.api.server.hosts import OwnHosts
from matchme.api.server.limits import RateLimit, client_of
from matchme.api.server.settings import Settings
from matchme.game.errors import Refusal
from matchme_prompts.clients import current_client

_BURST_SECONDS = 20
_BODY_SECONDS = 20
_BYTES_PER_REQUEST_CHARGED = 4096
_PROBES = ("/healthz", "/readyz")
_METHODS = {"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"}
_PRIVATE_PATHS = ("/v1/games", "/v1/daily", "/v1/surveys")
"""Their answers are for one person, and are neither cached nor compressed."""
_PRIVATE = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]

_seconds = Histogram(
    "matchme_request_seconds",
    "Time until an answer begins.",
    ["method", "route", "status"],
    buckets=(0.005, 0.025, 0.1, 0.5, 2.5, 10),
)
_seconds_of = cache(_seconds.labels)

log = logging.getLogger(__name__)


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._compressing_app = GZipMiddleware(app, compresslevel=6)
        self._max_body = settings.max_body_bytes
        self._requests = RateLimit(settings.requests_per_second, _BURST_SECONDS, "requests")
        self._hosts = OwnHosts(settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # FastAPI leaves kilobytes in its scope, which uvicorn would keep as long as the connection.
        scope = dict(scope)
        began, client = time.perf_counter(), client_of(scope)
        headers = dict(scope["headers"])
        is_private = scope["path"].startswith(_PRIVATE_PATHS)
        current_client.set(client)

        async def send_and_note(message: Message) -> None:
            if message["type"] == "http.response.start":
                _note(scope, message["status"], time.perf_counter() - began)
                if is_private:
                    message["headers"] = [*message["headers"], *_PRIVATE]
            await send(message)

        try:
            self._hosts.check(headers.get(b"host", b""))
            if scope["path"] not in _PROBES:
                self._requests.spend(client)
            body = await self._body(int(headers.get(b"content-length", 0)), receive)
            if not body and b"upgrade" in headers and scope["method"] == "POST":
                # `BoundedProtocol` misses this header if it is split between two packets.
                raise InvalidRequest("Send this without an Upgrade header.", reason="upgrade")
            if len(body) > _BYTES_PER_REQUEST_CHARGED:
                self._requests.spend(client, len(body) / _BYTES_PER_REQUEST_CHARGED)
        except Refusal as refusal:
            await refused(refusal)(scope, receive, send_and_note)
            return
        except ClientDisconnect:
            return
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        app = self._app if is_private else self._compressing_app
        await app(scope, receive_again, send_and_note)

    async def _body(self, declared: int, receive: Receive) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                while max(declared, len(body)) <= self._max_body:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise ClientDisconnect
                    body += message.get("body", b"")
                    if not message.get("more_body") and len(body) <= self._max_body:
                        return bytes(body)
        except TimeoutError:
            raise BodyTooSlow("The request took too long to arrive.") from None
        raise BodyTooLarge(
            f"A request's body can be up to {self._max_body:,} bytes.", limit=self._max_body
        )


def _note(scope: Scope, status: int, seconds: float) -> None:
    # The route's pattern, never its path: a game's id is its invitation.
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in _METHODS else "other"
    _seconds_of(method, route, status).observe(seconds)
    if log.isEnabledFor(logging.DEBUG):
        fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
        log.debug("%s %s %d", method, route, status, extra={"fields": fields})
