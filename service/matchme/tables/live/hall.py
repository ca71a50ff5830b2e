"""The tables in memory. The database has the truth; these are a cache with listeners."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass

from matchme.tables import metrics
from matchme.tables.bots.thinking import Thinker
from matchme.tables.bots.turns import Bots
from matchme.tables.errors import StorageUnavailable, TooManyGames, UnknownGame
from matchme.tables.live.live_table import LiveTable
from matchme.tables.live.wakeups import follow
from matchme.tables.live.writer import Decide, Writer
from matchme.tables.storage.store import Store
from matchme.tables.wire import JsonSnapshot

HEARTBEAT_SECONDS = 12
IDLE_SECONDS = 600
"""How long an unwatched, unfinished game stays in memory after its last use."""
CROWDED_IDLE_SECONDS = 5
"""The same when memory is nearly full: too short for one client to keep it full by asking."""

_CROWDED = 0.9
_UPKEEP_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class TableLimits:
    live_games: int = 10_000
    expiry_days: float = 30
    bot_seconds: float = 45


class Hall:
    def __init__(self, store: Store, thinker: Thinker, limits: TableLimits) -> None:
        self._store = store
        self._limits = limits
        self._writer = Writer(store, self._changed)
        self._bots = Bots(store, self._writer, thinker)
        self._live: dict[str, LiveTable] = {}
        self._closing = False

    @asynccontextmanager
    async def running(self, upkeep: bool) -> AsyncIterator[None]:
        jobs = [self._writer.run(), self._sweep(), follow(self._store, self._saved, self._refresh)]
        tasks = [asyncio.create_task(job) for job in jobs + ([self._keep_up()] if upkeep else [])]
        metrics.live_games.set_function(self._live.__len__)
        try:
            yield
        finally:
            self.dismiss_listeners()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._bots.close()

    def dismiss_listeners(self) -> None:
        self._closing = True
        for live in self._live.values():
            live.close()

    def check_room(self) -> None:
        if len(self._live) >= self._limits.live_games:
            raise TooManyGames("This server has no room for another game. Try again later.")

    async def change(self, game_id: str, decide: Decide) -> JsonSnapshot:
        """The table once the decision is saved."""
        with self.holding(game_id) as live:
            await self._writer.submit(live, decide)
            return live.snapshot

    async def look(self, game_id: str) -> JsonSnapshot:
        """The table with everything that any process has saved so far."""
        return await self.change(game_id, lambda _: None)

    @contextmanager
    def holding(self, game_id: str) -> Iterator[LiveTable]:
        """Keep a table in memory, where it follows every change. It is read by `look`."""
        live = self._live.get(game_id)
        if live is None:
            if not (game_id.isascii() and game_id.isalnum()):
                raise UnknownGame
            live = self._live[game_id] = LiveTable(game_id)
            live.closed = self._closing
        live.holders += 1
        try:
            yield live
        finally:
            live.holders -= 1
            live.used_at = time.monotonic()
            self._drop_if_spare(live)

    def _drop_if_spare(self, live: LiveTable, is_idle: bool = False) -> None:
        if live.holders or self._bots.are_busy_at(live) or self._live.get(live.game_id) is not live:
            return
        table = live.table
        if is_idle or not table or table.finished or len(self._live) > self._limits.live_games:
            del self._live[live.game_id]

    def _changed(self, live: LiveTable, here: bool) -> None:
        if self._live.get(live.game_id) is live:
            self._bots.update(live, here)
            self._drop_if_spare(live)

    def _saved(self, game_id: str, version: int) -> None:
        live = self._live.get(game_id)
        if live and (live.table is None or live.table.version < version):
            self._writer.refresh(live)

    def _refresh(self) -> None:
        for live in self._live.values():
            self._writer.refresh(live)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(1)
            now = time.monotonic()
            crowded = len(self._live) >= _CROWDED * self._limits.live_games
            idle_seconds = CROWDED_IDLE_SECONDS if crowded else IDLE_SECONDS
            for live in list(self._live.values()):
                if not live.holders:
                    if now - live.used_at > idle_seconds:
                        self._drop_if_spare(live, is_idle=True)
                elif now - live.woken_at > HEARTBEAT_SECONDS:
                    live.wake()
                    # This mends a wake-up that was lost, for those who only listen.
                    self._writer.refresh(live)

    async def _keep_up(self) -> None:
        """Expire idle games, and carry on those that a stopped process left to their bots."""
        while True:
            with suppress(StorageUnavailable):
                while expired := await self._store.expire(self._limits.expiry_days * 86_400):
                    log.info("%d idle games expired.", len(expired))
                    for live in filter(None, map(self._live.get, expired)):
                        live.expire()
                        self._changed(live, False)
                left = set(await self._store.awaiting_bots()) - self._live.keys()
                await asyncio.gather(*map(self.look, left), return_exceptions=True)
            await asyncio.sleep(min(_UPKEEP_SECONDS, self._limits.expiry_days * 86_400))
