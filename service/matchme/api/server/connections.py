"""What uvicorn's fast HTTP parser has no setting for: limits on headers, and ignoring `Upgrade`."""

import asyncio
import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 2**16
_HEAD_SECONDS = 30
_END_OF_HEAD = b"\r\n\r\n"
_UPGRADE_HEADER = re.compile(rb"\r\nupgrade:[^\r]*", re.IGNORECASE)


class BoundedProtocol(HttpToolsProtocol):
    _head_bytes: int | None = 0
    """None while a body is being read."""
    _head_timeout: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_head_timeout()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_head_timeout()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        began_in_head, cycle = self._head_bytes is not None, self.cycle
        super().data_received(_without_upgrade(bytes(data)) if began_in_head else data)
        if began_in_head and self._head_bytes is not None and self.cycle is cycle:
            self._head_bytes += len(data)
            self._start_head_timeout()
            if self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
                self.send_400_response("The request's headers are too large.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._cancel_head_timeout()
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()

    def _start_head_timeout(self) -> None:
        if self._head_timeout is None:
            self._head_timeout = self.loop.call_later(_HEAD_SECONDS, self.transport.close)

    def _cancel_head_timeout(self) -> None:
        if self._head_timeout is not None:
            self._head_timeout.cancel()
            self._head_timeout = None


def _without_upgrade(data: bytes) -> bytes:
    """Java's client offers HTTP/2 with every request, and the parser would then drop the body."""
    head, end, body = data.partition(_END_OF_HEAD)
    return _UPGRADE_HEADER.sub(b"", head) + end + body if end else data
