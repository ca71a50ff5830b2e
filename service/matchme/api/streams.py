"""A seat's views as server-sent events."""

import asyncio
from contextlib import AbstractContextManager

from fastapi import Response
from starlette.types import Receive, Scope, Send

from matchme.tables.hall import Hall
from matchme.tables.live import LiveTable

_START = {
    "type": "http.response.start",
    "status": 200,
    "headers": [
        (b"content-type", b"text/event-stream; charset=utf-8"),
        (b"x-accel-buffering", b"no"),
    ],
}


class ViewStream(Response):
    """FastAPI's own event stream keeps queues and a task group for each listener; this does not.

    While a slow listener's socket is full, `send` waits, and the versions in between are skipped.
    """

    media_type = "text/event-stream"

    def __init__(
        self, hall: Hall, game_id: str, token: str | None, slot: AbstractContextManager[None]
    ) -> None:
        self.background = None
        self._hall = hall
        self._game_id = game_id
        self._token = token
        self._slot = slot

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._slot, self._hall.holding(self._game_id) as live:
            seat = (await self._hall.look(self._game_id)).seat_of(self._token)
            await send(dict(_START))
            if scope["method"] == "GET":
                sending = asyncio.create_task(_send_views(live, seat, send))
                try:
                    # The server reports a disconnect too once the answer is complete.
                    while (await receive())["type"] != "http.disconnect":
                        pass
                finally:
                    sending.cancel()
            else:
                await send({"type": "http.response.body"})


async def _send_views(live: LiveTable, seat: int | None, send: Send) -> None:
    sent = 0
    while not live.closed:
        if live.snapshot.version == sent:
            await live.woken()
            if live.closed:
                break
        if live.snapshot.version == sent:
            body = b": ping\n\n"
        else:
            sent = live.snapshot.version
            body = b"data: %b\n\n" % live.snapshot.json(seat)
        await send({"type": "http.response.body", "body": body, "more_body": True})
    await send({"type": "http.response.body"})
