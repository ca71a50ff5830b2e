"""Hearing of what other processes have saved."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import sqlalchemy as sa

from matchme.tables.errors import StorageUnavailable
from matchme.tables.storage.database import cause_of
from matchme.tables.storage.games import CHANNEL
from matchme.tables.storage.schema import events
from matchme.tables.storage.store import Store

News = dict[str, int] | None
"""The versions that games have reached; None if news may have been missed."""

_POLL_SECONDS = 0.1
_RETRY_SECONDS = 0.5

_LAST_SERIAL = sa.select(sa.func.coalesce(sa.func.max(events.c.serial), 0))
_SAVED_SINCE = (
    sa.select(events.c.serial, events.c.game_id, events.c.version)
    .where(events.c.serial > sa.bindparam("serial"))
    .order_by(events.c.serial)
)

log = logging.getLogger(__name__)


def saved_anywhere(store: Store) -> AsyncIterator[News]:
    return _poll_sqlite(store) if store.engine.name == "sqlite" else _hear_postgres(store.engine)


async def _poll_sqlite(store: Store) -> AsyncIterator[News]:
    while True:
        with suppress(StorageUnavailable):
            serial = await store.read(lambda connection: connection.scalar(_LAST_SERIAL))
            yield None
            while True:
                await asyncio.sleep(_POLL_SECONDS)
                if rows := await store.read(_saved_since, serial):
                    serial = rows[-1][0]
                    yield {game_id: version for _, game_id, version in rows}
        await asyncio.sleep(_RETRY_SECONDS)


def _saved_since(connection: sa.Connection, serial: int) -> list[sa.Row[int, str, int]]:
    return list(connection.execute(_SAVED_SINCE, {"serial": serial}))


async def _hear_postgres(engine: sa.Engine) -> AsyncIterator[News]:
    """Listens in a thread, since psycopg's own async connection refuses Windows' event loop."""
    loop, stop = asyncio.get_running_loop(), threading.Event()
    heard: asyncio.Queue[News] = asyncio.Queue()

    def tell(news: News) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(heard.put_nowait, news)

    threading.Thread(target=_listen, args=(engine, tell, stop), name="listen", daemon=True).start()
    try:
        while True:
            batch = [await heard.get(), *(heard.get_nowait() for _ in range(heard.qsize()))]
            merged = {game: version for news in batch if news for game, version in news.items()}
            yield None if None in batch else merged
    finally:
        stop.set()


def _listen(engine: sa.Engine, tell: Callable[[News], None], stop: threading.Event) -> None:
    import psycopg

    # Not the URL as text: SQLAlchemy and libpq write a space in different ways.
    _, where = engine.dialect.create_connect_args(engine.url)
    has_complained = False
    while not stop.is_set():
        try:
            with psycopg.connect(autocommit=True, **where) as connection:
                connection.execute(f"LISTEN {CHANNEL}")
                has_complained = False
                tell(None)
                while not stop.is_set():
                    for news in connection.notifies(timeout=_RETRY_SECONDS):
                        game_id, _, version = news.payload.partition(" ")
                        tell({game_id: int(version)} if version.isdecimal() else None)
        except psycopg.Error as error:
            if not has_complained:
                log.warning("Cannot hear of other replicas' moves just now: %s", cause_of(error))
            has_complained = True
            stop.wait(_RETRY_SECONDS)
