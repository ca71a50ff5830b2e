"""The one path by which a table changes: decide, save, and only then show.

All requests that arrive during one commit share the next. If another process saved first, the
table catches up and its requests are decided again, so not even a refusal rests on stale state.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matchme.tables import metrics
from matchme.tables.errors import StorageUnavailable
from matchme.tables.live.live_table import LiveTable
from matchme.tables.state.events import read_event, write_event
from matchme.tables.state.table import Draft
from matchme.tables.storage.history import records_of
from matchme.tables.storage.store import Change, Store

Decide = Callable[[Draft], object]

_GATHER_SECONDS = 0.004
"""When several tables are busy, a pause between commits makes each group larger and cheaper."""


@dataclass(slots=True)
class _Request:
    decide: Decide
    answer: asyncio.Future[None]
    error: Exception | None = None


class Writer:
    def __init__(self, store: Store, changed: Callable[[LiveTable, bool], None]) -> None:
        """`changed(table, here)` follows each new version; `here` if this process made it."""
        self._store = store
        self._changed = changed
        self._waiting: dict[LiveTable, list[_Request]] = {}
        self._has_work = asyncio.Event()

    def submit(self, live: LiveTable, decide: Decide) -> asyncio.Future[None]:
        """Done once the decision is saved and published. `decide` may be called more than once."""
        request = _Request(decide, asyncio.get_running_loop().create_future())
        self._queue(live).append(request)
        return request.answer

    def refresh(self, live: LiveTable) -> None:
        """Catch up with the database soon."""
        self._queue(live)

    async def run(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            batch, self._waiting = self._waiting, {}
            try:
                await self._commit(batch)
            except Exception as error:  # Whatever it was, the next batch must still be served.
                for requests in batch.values():
                    _answer(requests, error)
            if len(batch) > 1:
                await asyncio.sleep(_GATHER_SECONDS)

    def _queue(self, live: LiveTable) -> list[_Request]:
        self._has_work.set()
        return self._waiting.setdefault(live, [])

    async def _commit(self, batch: dict[LiveTable, list[_Request]]) -> None:
        drafts = {live: _decide(live, requests) for live, requests in batch.items()}
        changes = [_change(live, draft) for live, draft in drafts.items()]
        try:
            missed = await self._store.exchange(changes)
        except StorageUnavailable:
            metrics.storage_failures.inc()
            raise
        metrics.count_saved([change for change in changes if change not in missed])
        for (live, draft), change in zip(drafts.items(), changes, strict=True):
            if change not in missed:
                if draft.events:
                    live.publish(draft.table)
                    self._changed(live, True)
                _answer(batch[live])
                continue
            try:
                self._catch_up(live, missed[change])
            except Exception as error:  # One unreadable game must not fail the others.
                _answer(batch[live], error)
            else:
                if batch[live]:
                    self._queue(live)[:0] = batch[live]

    def _catch_up(self, live: LiveTable, bodies: Sequence[str]) -> None:
        if bodies:
            draft = Draft(live.game_id, live.table)
            for body in bodies:
                draft.add(read_event(body))
            live.publish(draft.table)
        elif live.table:
            live.expire()
        else:
            raise StorageUnavailable
        self._changed(live, False)


def _decide(live: LiveTable, requests: list[_Request]) -> Draft:
    draft = Draft(live.game_id, live.table)
    for request in requests:
        try:
            request.error = None
            request.decide(draft)
        except Exception as error:
            request.error = error
    return draft


def _change(live: LiveTable, draft: Draft) -> Change:
    before, after = live.table, draft.latest
    just_finished = after and after.finished and not (before and before.finished)
    return Change(
        game_id=live.game_id,
        after=before.version if before else 0,
        events=[write_event(event) for event in draft.events],
        awaits_bot=bool(after and after.bots_to_move()),
        records=records_of(draft.table) if just_finished else (),
    )


def _answer(requests: list[_Request], failure: Exception | None = None) -> None:
    for request in requests:
        if request.answer.done():
            continue
        if error := failure or request.error:
            request.answer.set_exception(error)
        else:
            request.answer.set_result(None)
