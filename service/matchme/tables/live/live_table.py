"""A game that this process holds in memory, and those who wait for it to change."""

import asyncio
import time

from matchme.tables.errors import UnknownGame
from matchme.tables.state.snapshot import Snapshot
from matchme.tables.state.table import BotStep, Table


class LiveTable:
    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self.holders = 0
        """How many requests and listeners need this game to stay in memory."""
        self.bot_tasks: dict[BotStep, asyncio.Task[None]] = {}
        self.client: str | None = None
        """Whose request changed it last. Its bots' paid calls count against that client."""
        self.is_saving = False
        self.used_at = self.woken_at = time.monotonic()
        self.closed = False
        """No more will come: the game has expired, or the process is stopping."""
        self._snapshot: Snapshot | None = None
        self._waiters: set[asyncio.Future[None]] = set()

    @property
    def table(self) -> Table | None:
        """As last saved. None before it is read, or if there is no such game."""
        return self._snapshot.table if self._snapshot else None

    @property
    def version(self) -> int:
        return self._snapshot.version if self._snapshot else 0

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            raise UnknownGame
        return self._snapshot

    def publish(self, table: Table) -> None:
        self._snapshot = Snapshot(table)
        self.wake()

    def expire(self) -> None:
        self._snapshot = None
        self.close()

    def close(self) -> None:
        self.closed = True
        self.wake()

    def wake(self) -> None:
        self.woken_at = time.monotonic()
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def woken(self) -> None:
        """Nothing is queued for a waiter: however slow it is, it reads the latest snapshot."""
        waiter = asyncio.get_running_loop().create_future()
        self._waiters.add(waiter)
        try:
            await waiter
        finally:
            self._waiters.remove(waiter)
