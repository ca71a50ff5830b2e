"""Taking the bots' turns, side by side, and in one process only.

The process that saved the move before a bot's takes that turn at once. Any other that holds the
game waits, and takes over if no move comes and no claim shows that someone is still thinking.
"""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from matchme.game.errors import Refusal
from matchme.tables.bots.thinking import Thinker
from matchme.tables.errors import StorageUnavailable
from matchme.tables.live.live_table import LiveTable
from matchme.tables.state.draft import Draft
from matchme.tables.state.table import BotStep, Table
from matchme.tables.storage import games
from matchme.tables.storage.players import History, recall
from matchme.tables.storage.store import Store
from matchme_prompts.clients import current_client

Change = Callable[[str, Callable[[Draft], object]], Awaitable[object]]

_TAKE_OVER_SECONDS = 1.5
_CLAIM_SECONDS = 2.0
_RETRY_SECONDS = 0.5


class BotTurns:
    def __init__(self, store: Store, thinker: Thinker, change: Change) -> None:
        self._store = store
        self._thinker = thinker
        self._change = change
        self._process = secrets.token_hex(8)

    def update(self, live: LiveTable, saved_here: bool) -> None:
        """Start the bots that are now to move, and stop those that no longer are."""
        table, tasks = live.table, live.bot_tasks
        due = table.bot_steps() if table else []
        for step in tasks.keys() - due:
            tasks.pop(step).cancel()
        if table and (new := [step for step in due if step not in tasks]):
            history = _SharedHistory(lambda: self._recall(table))
            for step in new:
                tasks[step] = asyncio.create_task(self._take(live, step, history, saved_here))

    async def _take(
        self, live: LiveTable, step: BotStep, history: "_SharedHistory", is_ours: bool
    ) -> None:
        current_client.set(live.client)
        if step.not_before:
            await asyncio.sleep(step.not_before - time.time())
        if not is_ours:
            await asyncio.sleep(_TAKE_OVER_SECONDS)
            while not await self._claim(live):  # noqa: ASYNC110
                await asyncio.sleep(_RETRY_SECONDS)
        claiming = asyncio.create_task(self._keep_claiming(live))
        try:
            move = await self._thinker.move(live.snapshot.table, step.seat, await history.get())
        finally:
            claiming.cancel()
        # Once the step is no longer due, `update` cancels this task.
        while True:
            with suppress(Refusal):
                await self._change(live.game_id, lambda draft: draft.move_for(step, move))
            await asyncio.sleep(_RETRY_SECONDS)

    async def _recall(self, table: Table) -> History:
        keys = [seat.key for seat in table.seats if not seat.played_by_bot]
        if any(keys):
            with suppress(StorageUnavailable):
                return await self._store.read(recall, table.deck, keys)
        return History([()] * len(keys), [])

    async def _keep_claiming(self, live: LiveTable) -> None:
        """A quick bot is done before its first claim, and so costs no write."""
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            await self._claim(live)

    async def _claim(self, live: LiveTable) -> bool:
        with suppress(StorageUnavailable):
            return await self._store.run(games.claim, live.game_id, self._process, _CLAIM_SECONDS)
        return False


class _SharedHistory:
    """The people's history, read once for all the bots that move together."""

    def __init__(self, read: Callable[[], Awaitable[History]]) -> None:
        self._read = read
        self._lock = asyncio.Lock()
        self._history: History | None = None

    async def get(self) -> History:
        async with self._lock:
            self._history = self._history or await self._read()
            return self._history
