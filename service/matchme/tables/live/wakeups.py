"""Hearing of what other processes have saved."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa

from matchme.tables.errors import StorageUnavailable
from matchme.tables.storage.schema import events
from matchme.tables.storage.store import CHANNEL, Store

_POLL_SECONDS = 0.1
_RETRY_SECONDS = 0.5

_LAST_SERIAL = sa.select(sa.func.coalesce(sa.func.max(events.c.serial), 0))
_SAVED_SINCE = sa.select(events.c.serial, events.c.game_id, events.c.version).where(
    events.c.serial > sa.bindparam("serial")
)

Saved = Callable[[str, int], None]


async def follow(store: Store, saved: Saved, connected: Callable[[], None]) -> None:
    """Call `saved(game_id, version)` for ever, and `connected` after any gap in the news."""
    listen = _poll_sqlite if store.engine.name == "sqlite" else _listen_to_postgres
    while True:
        await listen(store, saved, connected)
        await asyncio.sleep(_RETRY_SECONDS)


async def _listen_to_postgres(store: Store, saved: Saved, connected: Callable[[], None]) -> None:
    import psycopg

    # Not the URL as text: SQLAlchemy and libpq write a space in different ways.
    _, where = store.engine.dialect.create_connect_args(store.engine.url)
    with suppress(psycopg.Error):
        async with await psycopg.AsyncConnection.connect(autocommit=True, **where) as connection:
            await connection.execute(f"LISTEN {CHANNEL}")
            connected()
            async for news in connection.notifies():
                game_id, version = news.payload.split()
                saved(game_id, int(version))


async def _poll_sqlite(store: Store, saved: Saved, connected: Callable[[], None]) -> None:
    with suppress(StorageUnavailable):
        serial = await store.run(lambda connection: connection.scalar(_LAST_SERIAL))
        connected()
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            for row in await store.run(_saved_since, serial):
                serial = max(serial, row.serial)
                saved(row.game_id, row.version)


def _saved_since(connection: sa.Connection, serial: int) -> list[sa.Row[int, str, int]]:
    return list(connection.execute(_SAVED_SINCE, {"serial": serial}))
