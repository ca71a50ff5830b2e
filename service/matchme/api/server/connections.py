"""Limits on a request's head, which uvicorn would otherwise read for ever."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 2**16
_SECONDS_TO_SPEAK = 30


class BoundedProtocol(HttpToolsProtocol):
    _head_bytes: int | None = 0
    """None while a body is being read."""
    _patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_a_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        began_in_head, cycle = self._head_bytes is not None, self.cycle
        super().data_received(data)
        if began_in_head and self._head_bytes is not None and self.cycle is cycle:
            self._head_bytes += len(data)
            self._expect_a_head()
            if self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
                self.send_400_response("The request's headers are too large.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._stop_waiting()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()

    def _expect_a_head(self) -> None:
        if self._patience is None:
            self._patience = self.loop.call_later(_SECONDS_TO_SPEAK, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._patience is not None:
            self._patience.cancel()
            self._patience = None
