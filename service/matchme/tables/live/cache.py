"""Which games stay in memory. The database has the truth; these are copies with listeners."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from matchme.tables.errors import TooManyGames, UnknownGame
from matchme.tables.live.live_table import LiveTable

IDLE_SECONDS = 600
"""How long an unwatched, unfinished game stays in memory after its last use."""
CROWDED_IDLE_SECONDS = 5
"""The same when memory is nearly full: too short for one client to keep it full by asking."""

_CROWDED = 0.9


class TableCache:
    def __init__(self, capacity: int) -> None:
        self.tables: dict[str, LiveTable] = {}
        self._capacity = capacity
        self._closed = False

    def check_room(self) -> None:
        if len(self.tables) >= self._capacity:
            raise TooManyGames("This server has no room for another game. Try again later.")

    @contextmanager
    def holding(self, game_id: str) -> Iterator[LiveTable]:
        """Keep a game in memory, where it follows every change once it has been read."""
        live = self.tables.get(game_id)
        if live is None:
            if not (game_id.isascii() and game_id.isalnum()):
                raise UnknownGame
            live = self.tables[game_id] = LiveTable(game_id)
            live.closed = self._closed
        live.holders += 1
        try:
            yield live
        finally:
            live.holders -= 1
            live.used_at = time.monotonic()
            table = live.table
            if not table or table.finished or len(self.tables) > self._capacity:
                self._drop_unless_needed(live)

    def drop_idle(self) -> None:
        is_crowded = len(self.tables) >= _CROWDED * self._capacity
        cutoff = time.monotonic() - (CROWDED_IDLE_SECONDS if is_crowded else IDLE_SECONDS)
        for live in [live for live in self.tables.values() if live.used_at < cutoff]:
            self._drop_unless_needed(live)

    def close(self) -> None:
        """End every wait, now and from now on."""
        self._closed = True
        for live in self.tables.values():
            live.close()

    def _drop_unless_needed(self, live: LiveTable) -> None:
        if not live.holders and not live.bot_tasks:
            del self.tables[live.game_id]
