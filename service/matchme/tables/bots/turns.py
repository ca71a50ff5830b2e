"""Taking the bots' turns, side by side, and in one process only.

The process that saved the move before a bot's takes that turn at once. Any other that holds the
table waits, and takes over if no move comes and no claim shows that someone is still thinking.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from matchme.game.errors import Refusal
from matchme.game.rules import Game
from matchme.tables.bots.thinking import Thinker
from matchme.tables.errors import StorageUnavailable
from matchme.tables.live.live_table import LiveTable
from matchme.tables.live.writer import Writer
from matchme.tables.state.table import Draft, Table
from matchme.tables.storage.history import recall
from matchme.tables.storage.store import Store
from matchme.teammates.bot import Move
from matchme.teammates.memory import Memory

_TAKE_OVER_SECONDS = 1.5
_CLAIM_SECONDS = 2.0
_RETRY_SECONDS = 0.5

_Step = tuple[int, int, bool, int | None, str | None]
"""A seat, and how far the turn has come: what a bot's move is an answer to."""


@dataclass(slots=True)
class _Turns:
    """The bots that are to move at one table."""

    tasks: dict[_Step, asyncio.Task[None]] = field(default_factory=dict)
    memories: asyncio.Task[list[Memory]] | None = None


class Bots:
    def __init__(self, store: Store, writer: Writer, thinker: Thinker) -> None:
        self._store = store
        self._writer = writer
        self._thinker = thinker
        self._turns: dict[LiveTable, _Turns] = {}

    def are_busy_at(self, live: LiveTable) -> bool:
        return live in self._turns

    def update(self, live: LiveTable, changed_here: bool) -> None:
        """Start the bots that are now to move, and stop those that no longer are."""
        table = live.table
        due = _steps_due(table) if table else []
        if not due and live not in self._turns:
            return
        turns = self._turns.setdefault(live, _Turns())
        for step in turns.tasks.keys() - due:
            turns.tasks.pop(step).cancel()
        if not turns.tasks:
            turns.memories = None
        for step in due:
            if step not in turns.tasks:
                turns.tasks[step] = asyncio.create_task(self._take(live, step, changed_here))
        if not due:
            del self._turns[live]

    async def close(self) -> None:
        tasks = [task for turns in self._turns.values() for task in turns.tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _take(self, live: LiveTable, step: _Step, is_ours: bool) -> None:
        seat = step[0]
        if not is_ours:
            await asyncio.sleep(_TAKE_OVER_SECONDS)
            while not await self._claim(live):  # noqa: ASYNC110
                await asyncio.sleep(_RETRY_SECONDS)
        claiming = asyncio.create_task(self._keep_claiming(live))
        try:
            move = await self._think(live, seat)
        finally:
            claiming.cancel()

        def play(draft: Draft) -> None:
            # Meanwhile the seat's owner may have come back, or another process may have moved.
            if step in _steps_due(draft.table):
                draft.move(seat, move.action, move.reason)

        # Once the step is no longer due, `update` cancels this task.
        while True:
            with suppress(Refusal):
                await self._writer.submit(live, play)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _think(self, live: LiveTable, seat: int) -> Move:
        table, turns = live.snapshot.table, self._turns[live]
        assert table.game
        keys = [s.memory for s in table.seats if not s.played_by_bot]
        memories: list[Memory] = [()] * len(keys)
        if any(keys) and table.game.phase == "pick":
            turns.memories = turns.memories or asyncio.create_task(self._recall(table.game, keys))
            memories = await asyncio.shield(turns.memories)
        return await self._thinker.move(table.opened, table.game, seat, memories)

    async def _recall(self, game: Game, keys: list[str | None]) -> list[Memory]:
        with suppress(StorageUnavailable):
            return await self._store.run(recall, game.deal.deck, keys)
        return [()] * len(keys)

    async def _keep_claiming(self, live: LiveTable) -> None:
        """A quick bot is done before its first claim, and so costs no write."""
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            await self._claim(live)

    async def _claim(self, live: LiveTable) -> bool:
        with suppress(StorageUnavailable):
            return await self._store.claim(live.game_id, _CLAIM_SECONDS)
        return False


def _steps_due(table: Table) -> list[_Step]:
    if table.game is None:
        return []
    turn = table.game.turn
    return [
        (seat, turn.number, turn.redrawn, turn.chosen, turn.word) for seat in table.bots_to_move()
    ]
