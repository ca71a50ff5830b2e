"""A seat's views as server-sent events."""

import asyncio
from contextlib import ExitStack

from fastapi import Response
from starlette.types import Receive, Scope, Send

from matchme.tables.live.live_table import LiveTable

HANDED_OVER = "matchme.stream"
"""The key of the scope under which a `ViewStream` waits to be run."""

_HEADERS = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no")]


class ViewStream(Response):
    """Sends its headers as a response, and leaves the rest to `Guard`, which calls `run`.

    So a listener does not keep FastAPI's layers in memory for hours. Nor has it a queue: while
    its socket is full, `send` waits, and the versions in between are skipped.
    """

    media_type = "text/event-stream"

    def __init__(self, live: LiveTable, seat: int | None, held: ExitStack) -> None:
        self.background = None
        self._live = live
        self._seat = seat
        self.held = held

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope[HANDED_OVER] = self
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})

    async def run(self, receive: Receive, send: Send) -> None:
        sending = asyncio.create_task(self._send_views(send))
        try:
            # The server also reports a disconnect once the answer is complete.
            while (await receive())["type"] != "http.disconnect":
                pass
        finally:
            sending.cancel()
            self.held.close()

    async def _send_views(self, send: Send) -> None:
        live, sent = self._live, 0
        while not live.closed:
            is_news = live.snapshot.version != sent
            sent = live.snapshot.version
            await send(self._event(is_news))
            if not live.closed and live.snapshot.version == sent:
                await live.woken()
        await send({"type": "http.response.body"})

    def _event(self, is_news: bool) -> dict[str, object]:
        body = b"data: %b\n\n" % self._live.snapshot.json(self._seat) if is_news else b": ping\n\n"
        return {"type": "http.response.body", "body": body, "more_body": True}
