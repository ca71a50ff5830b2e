"""What goes on in the background: writing, hearing of other processes, and clearing up."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from matchme.tables import metrics
from matchme.tables.errors import StorageUnavailable
from matchme.tables.live.hall import Hall
from matchme.tables.live.wakeups import saved_anywhere
from matchme.tables.storage import games

HEARTBEAT_SECONDS = 12

_UPKEEP_SECONDS = 60
_DAY_SECONDS = 86_400

log = logging.getLogger(__name__)


@asynccontextmanager
async def running(hall: Hall, upkeep: bool) -> AsyncIterator[None]:
    """`upkeep` looks after the games that other processes have left, too."""
    jobs = [
        hall.write_forever(),
        _follow(hall),
        _sweep(hall),
        *([_keep_up(hall)] if upkeep else []),
    ]
    tasks = [asyncio.create_task(job) for job in jobs]
    metrics.live_games.set_function(hall.cache.tables.__len__)
    try:
        yield
    finally:
        hall.dismiss_listeners()
        tasks += [task for live in hall.cache.tables.values() for task in live.bot_tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _follow(hall: Hall) -> None:
    async for versions in saved_anywhere(hall.store):
        if versions is None:
            await _check_versions(hall, hall.cache.tables)
        else:
            await _read_newer(hall, versions)


async def _sweep(hall: Hall) -> None:
    while True:
        await asyncio.sleep(1)
        hall.cache.drop_idle()
        cutoff = time.monotonic() - HEARTBEAT_SECONDS
        quiet = [t for t in hall.cache.tables.values() if t.holders and t.woken_at < cutoff]
        for live in quiet:
            live.wake()
        # This mends a wake-up that was lost, for those who only listen.
        await _check_versions(hall, [live.game_id for live in quiet])


async def _check_versions(hall: Hall, game_ids: Iterable[str]) -> None:
    if game_ids := list(game_ids):
        with suppress(StorageUnavailable):
            await _read_newer(hall, await hall.store.read(games.latest_versions, game_ids))


async def _read_newer(hall: Hall, versions: dict[str, int]) -> None:
    held = hall.cache.tables
    behind = [
        id_ for id_, version in versions.items() if id_ in held and held[id_].version < version
    ]
    await asyncio.gather(*map(hall.look, behind), return_exceptions=True)


async def _keep_up(hall: Hall) -> None:
    """Expire idle games, and carry on those that a stopped process left to their bots."""
    idle_seconds = hall.limits.expiry_days * _DAY_SECONDS
    while True:
        with suppress(StorageUnavailable):
            # Searching apart from deleting keeps SQLite's write lock short.
            while idle := await hall.store.read(games.find_idle, idle_seconds):
                expired = await hall.store.run(games.expire, idle, idle_seconds)
                log.info("%d idle games expired.", len(expired))
                for live in filter(None, map(hall.cache.tables.get, expired)):
                    hall.expire(live)
            left = set(await hall.store.read(games.awaiting_bots)) - hall.cache.tables.keys()
            await asyncio.gather(*map(hall.look, left), return_exceptions=True)
        await asyncio.sleep(min(_UPKEEP_SECONDS, idle_seconds))
