"""Bounding the calls in flight, so that a game is never stuck behind a benchmark."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from matchme_prompts.errors import TooSlow

_TIME_OUTS_IN_AN_OUTAGE = 3


class Slots:
    def __init__(self, count: int, deadline: float) -> None:
        self._deadline = deadline
        self._any = asyncio.Semaphore(count)
        self._patient = asyncio.Semaphore(max(1, count - 1))
        self._clocks: dict[asyncio.Timeout, float] = {}
        self._in_flight = 0
        self._time_outs_in_a_row = 0
        self._outages = 0

    @asynccontextmanager
    async def for_a_game(self) -> AsyncIterator[None]:
        """The caller holds the deadline, which covers the wait for a slot too."""
        async with self._any:
            self._in_flight += 1
            self._extend_clocks()
            try:
                yield
            finally:
                self._in_flight -= 1

    @asynccontextmanager
    async def in_turn(self) -> AsyncIterator[None]:
        """The clock starts once a slot is free. A server that falls silent ends the whole queue."""
        outages = self._outages
        async with self._patient, self.for_a_game():
            if self._outages != outages:
                raise TooSlow
            try:
                async with asyncio.timeout(None) as clock:
                    self._clocks[clock] = asyncio.get_running_loop().time()
                    self._extend_clocks()
                    yield
                self._time_outs_in_a_row = 0
            except TimeoutError:
                self._time_outs_in_a_row += 1
                self._outages += self._time_outs_in_a_row >= _TIME_OUTS_IN_AN_OUTAGE
                raise TooSlow from None
            finally:
                del self._clocks[clock]

    def _extend_clocks(self) -> None:
        """A local server may answer one call at a time, so each gets a deadline for all of them."""
        for clock, started in self._clocks.items():
            if not clock.expired():
                clock.reschedule(max(clock.when() or 0, started + self._deadline * self._in_flight))
