"""The path of every change to a game, from top to bottom: decide, save, show, and wake the bots.

All requests that arrive during one commit share the next. If another process saved first, the
game catches up and the request is decided again, so not even a refusal rests on stale state.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

from matchme.tables import metrics
from matchme.tables.bots.thinking import Thinker
from matchme.tables.bots.turns import BotTurns
from matchme.tables.errors import StorageUnavailable
from matchme.tables.live.cache import TableCache
from matchme.tables.live.live_table import LiveTable
from matchme.tables.state.draft import Draft
from matchme.tables.state.events import Opened
from matchme.tables.state.seats import Ticket, Visitor
from matchme.tables.state.snapshot import Snapshot
from matchme.tables.state.table import Table, replay
from matchme.tables.storage import games
from matchme.tables.storage.decks import DeckShelf
from matchme.tables.storage.store import Store
from matchme_prompts.clients import current_client

Decide = Callable[[Draft], object]
"""Adds a request's events to the draft, or raises a `Refusal`. It may be called more than once."""

_GATHER_SECONDS = 0.004
"""When several games are busy, a pause between commits makes each group larger and cheaper."""


@dataclass(frozen=True, slots=True)
class TableLimits:
    live_games: int = 10_000
    expiry_days: float = 30
    bot_seconds: float = 45


@dataclass(slots=True)
class _Request:
    decide: Decide
    outcome: asyncio.Future[int | None]
    """None once saved; or the version that it was decided on, if that was out of date."""
    refusal: Exception | None = None


class Hall:
    def __init__(
        self, store: Store, decks: DeckShelf, thinker: Thinker, limits: TableLimits
    ) -> None:
        self.store = store
        self.decks = decks
        self.limits = limits
        self.cache = TableCache(limits.live_games)
        self.bots = BotTurns(store, thinker, self.change)
        self._queue: dict[LiveTable, list[_Request]] = {}
        self._has_work = asyncio.Event()

    async def change(self, game_id: str, decide: Decide) -> Snapshot:
        """The game once the decision is saved. People's moves and bots' moves all come this way."""
        with self.cache.holding(game_id) as live:
            live.client = current_client.get() or live.client
            while (stale_version := await self._enqueue(live, decide)) is not None:
                await self.catch_up(live)
                if live.version == stale_version:
                    raise StorageUnavailable  # The save failed, and not because of newer events.
            return live.snapshot

    def _enqueue(self, live: LiveTable, decide: Decide) -> asyncio.Future[int | None]:
        request = _Request(decide, asyncio.get_running_loop().create_future())
        self._queue.setdefault(live, []).append(request)
        self._has_work.set()
        return request.outcome

    async def write_forever(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            batch, self._queue = self._queue, {}
            try:
                await self._commit(batch)
            except Exception as error:  # Whatever it was, the next batch must still be served.
                for live, requests in batch.items():
                    live.is_saving = False
                    _answer(requests, failure=error)
            if len(batch) > 1:
                await asyncio.sleep(_GATHER_SECONDS)

    async def _commit(self, batch: dict[LiveTable, list[_Request]]) -> None:
        # 1. Decide, on a draft that nobody else sees.
        drafts = {live: _decide(live, requests) for live, requests in batch.items()}
        # 2. Save all the drafts in one transaction.
        stale = await self.store.commit(games.save, list(drafts.values()))
        metrics.count_saved([draft for draft in drafts.values() if draft not in stale])
        for live, draft in drafts.items():
            live.is_saving = False
            if draft in stale:
                _answer(batch[live], stale_version=draft.saved_version)
                continue
            # 3. Only now show it, and answer those who asked.
            if draft.rematch:
                with self.cache.holding(draft.rematch.game_id) as following:
                    following.client = live.client
                    self._show(following, draft.rematch.table, saved_here=True)
            self._show(live, draft.latest, saved_here=True)
            _answer(batch[live])

    def _show(self, live: LiveTable, table: Table | None, saved_here: bool) -> None:
        if table and table.version > live.version and live is self.cache.tables.get(table.id):
            live.publish(table)
            # 4. Bots that are now to move begin to think. Their moves enter at `change`.
            self.bots.update(live, saved_here)

    async def open(self, opened: Opened, host: Visitor) -> Ticket:
        """Open a table's first game, unless it is open already."""
        await self.decks.keep(opened.setup.deck)
        if opened.table_id not in self.cache.tables:
            self.cache.check_room()
        await self.change(opened.table_id, lambda draft: draft.open(opened, host))
        return Ticket(opened.table_id, host.token(opened.table_id))

    async def look(self, game_id: str) -> Snapshot:
        """The game with all that any process has saved. It does not wait behind any write."""
        with self.cache.holding(game_id) as live:
            await self.catch_up(live)
            return live.snapshot

    async def catch_up(self, live: LiveTable) -> None:
        known = live.table
        events = await self.store.read(games.events_after, live.game_id, live.version, self.decks)
        if events is not None:
            # What a read finds while this process is saving the game is most likely its own.
            self._show(live, replay(live.game_id, events, known), saved_here=live.is_saving)
        elif known:
            self.expire(live)

    def expire(self, live: LiveTable) -> None:
        live.expire()
        self.bots.update(live, saved_here=False)

    def dismiss_listeners(self) -> None:
        self.cache.close()


def _decide(live: LiveTable, requests: list[_Request]) -> Draft:
    draft = Draft(live.game_id, live.table, time.time())
    for request in requests:
        try:
            request.decide(draft)
        except Exception as error:
            request.refusal = error
    live.is_saving = bool(draft.events)
    return draft


def _answer(
    requests: list[_Request], stale_version: int | None = None, failure: Exception | None = None
) -> None:
    for request in requests:
        if request.outcome.done():
            continue
        if error := failure or (request.refusal if stale_version is None else None):
            request.outcome.set_exception(error)
        else:
            request.outcome.set_result(stale_version)
