"""Bounding the calls in flight, so that no game and no client is stuck behind a long list."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from matchme_prompts.errors import TooSlow

_TIMEOUTS_IN_AN_OUTAGE = 3


class Slots:
    def __init__(self, count: int, deadline: float) -> None:
        self._deadline = deadline
        self._count_outside_games = max(1, count - 1)
        self._all = asyncio.Semaphore(count)
        self._outside_games = asyncio.Semaphore(self._count_outside_games)
        self._by_client: WeakValueDictionary[str | None, asyncio.Semaphore] = WeakValueDictionary()
        self._start_times: dict[asyncio.Timeout, float] = {}
        self._in_flight = 0
        self._timeouts_in_a_row = 0
        self._outages = 0

    @asynccontextmanager
    async def in_game(self) -> AsyncIterator[None]:
        """The caller holds the deadline, which covers the wait for a slot too."""
        async with self._all:
            self._in_flight += 1
            self._extend_timeouts()
            try:
                yield
            finally:
                self._in_flight -= 1

    @asynccontextmanager
    async def outside_games(self, client: str | None) -> AsyncIterator[None]:
        """Raises `TimeoutError`, counting from when a slot is free. An outage ends the queue."""
        outages = self._outages
        # Each client has only a few calls in the common queue, so clients take turns.
        own = self._by_client.setdefault(client, asyncio.Semaphore(self._count_outside_games))
        async with own, self._outside_games, self.in_game():
            if self._outages != outages:
                raise TooSlow
            try:
                async with asyncio.timeout(None) as timeout:
                    self._start_times[timeout] = asyncio.get_running_loop().time()
                    self._extend_timeouts()
                    yield
                self._timeouts_in_a_row = 0
            except TimeoutError:
                self._timeouts_in_a_row += 1
                self._outages += self._timeouts_in_a_row >= _TIMEOUTS_IN_AN_OUTAGE
                raise
            finally:
                del self._start_times[timeout]

    def _extend_timeouts(self) -> None:
        """A local server may answer one call at a time, so each gets a deadline for all of them."""
        for timeout, started in self._start_times.items():
            if not timeout.expired():
                allowed = self._deadline * self._in_flight
                timeout.reschedule(max(timeout.when() or 0, started + allowed))
