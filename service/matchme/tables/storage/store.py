"""Every game's events in the database. The same statements serve SQLite and PostgreSQL."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from matchme.tables.errors import StorageUnavailable
from matchme.tables.storage.database import WAIT_SECONDS, cause_of
from matchme.tables.storage.schema import events, games, records

CHANNEL = "matchme"
"""PostgreSQL announces each saved change here, as "GAME_ID VERSION"."""

_EXPIRED_AT_ONCE = 200
_RECENT_EVENTS = 20_000
_SECONDS_BETWEEN_COMPLAINTS = 10

_NEWER = (
    sa.select(events.c.body)
    .where(events.c.game_id == sa.bindparam("game_id"), events.c.version > sa.bindparam("after"))
    .order_by(events.c.version)
)
_ANNOUNCE = sa.text(f"SELECT pg_notify('{CHANNEL}', news) FROM unnest(CAST(:news AS text[])) news")
_ADD_GAMES, _ADD_EVENTS, _ADD_RECORDS = games.insert(), events.insert(), records.insert()

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, eq=False)
class Change:
    """Events to follow version `after`. With none, it only asks whether that is the latest."""

    game_id: str
    after: int
    events: Sequence[str]
    awaits_bot: bool
    records: Sequence[dict[str, str | None]]


class Store:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self._quiet_until = 0.0
        self._name = secrets.token_hex(8)
        # Moves have a thread to themselves, so that no other query holds them up.
        self._writing = ThreadPoolExecutor(1, "store-writer")
        self._querying = ThreadPoolExecutor(2, "store")

    async def exchange(self, changes: Sequence[Change]) -> dict[Change, Sequence[str]]:
        """Save the changes in one commit, but for those to a game that has moved on.

        Returns the events that each of those missed: none, if its game has expired.
        """
        return await self._in_thread(self._writing, lambda: self._exchange(changes))

    async def run(
        self, query: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def in_transaction() -> T:
            with self.engine.begin() as connection:
                return query(connection, *args, **kwargs)

        return await self._in_thread(self._querying, in_transaction)

    async def claim(self, game_id: str, seconds: float) -> bool:
        """Reserve a game's bots for this process, unless another has."""
        now = time.time()
        is_free = sa.func.coalesce(games.c.claimed_until, 0) < now
        claim = (
            games.update()
            .where(games.c.id == game_id, is_free | (games.c.claimed_by == self._name))
            .values(claimed_by=self._name, claimed_until=now + seconds)
        )
        return await self.run(lambda connection: connection.execute(claim).rowcount == 1)

    async def expire(self, idle_seconds: float) -> Sequence[str]:
        """Delete some of the games in which nothing has happened for this long."""
        cutoff = time.time() - idle_seconds
        is_active = sa.exists().where(events.c.game_id == games.c.id, events.c.saved_at >= cutoff)
        idle = sa.select(games.c.id).where(games.c.opened_at < cutoff, ~is_active)
        # Searching apart from deleting keeps SQLite's write lock short.
        found = await self.run(lambda db: db.scalars(idle.limit(_EXPIRED_AT_ONCE)).all())
        delete = games.delete().where(games.c.id.in_(found), ~is_active).returning(games.c.id)
        return await self.run(lambda db: db.scalars(delete).all()) if found else ()

    async def awaiting_bots(self) -> Sequence[str]:
        """Recent games whose next move is a bot's."""
        later = events.alias()
        newest = sa.select(sa.func.max(later.c.serial)).scalar_subquery()
        moved_on = sa.exists().where(
            later.c.game_id == events.c.game_id, later.c.version > events.c.version
        )
        waiting = sa.select(events.c.game_id).where(
            events.c.serial > newest - _RECENT_EVENTS, events.c.awaits_bot, ~moved_on
        )
        return await self.run(lambda connection: connection.scalars(waiting).all())

    def close(self) -> None:
        self._writing.shutdown(wait=False, cancel_futures=True)
        self._querying.shutdown(wait=False, cancel_futures=True)
        self.engine.dispose()

    async def _in_thread(self, threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
        try:
            async with asyncio.timeout(WAIT_SECONDS + 1):
                return await asyncio.get_running_loop().run_in_executor(threads, work)
        except (SQLAlchemyError, TimeoutError) as error:
            if time.monotonic() >= self._quiet_until:
                self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_COMPLAINTS
                log.error("The database failed: %s", cause_of(error))
            raise StorageUnavailable from None

    def _exchange(self, changes: Sequence[Change]) -> dict[Change, Sequence[str]]:
        # Replicas that lock rows in one order cannot deadlock.
        writes = sorted((change for change in changes if change.events), key=lambda c: c.game_id)
        missed = {}
        with self.engine.connect() as connection:
            if writes and not _save(connection, writes):
                for change in writes:
                    if not _save(connection, [change]):
                        missed[change] = _newer(connection, change)
            for change in changes:
                if not change.events and (newer := _newer(connection, change)):
                    missed[change] = newer
        return missed


def _save(connection: sa.Connection, changes: Sequence[Change]) -> bool:
    """All of them, or none if any comes too late."""
    now = time.time()
    new_games = [{"id": c.game_id, "opened_at": now} for c in changes if c.after == 0]
    new_records = [record for change in changes for record in change.records]
    new_events = [
        {
            "game_id": change.game_id,
            "version": version,
            "saved_at": now,
            "awaits_bot": change.awaits_bot,
            "body": body,
        }
        for change in changes
        for version, body in enumerate(change.events, change.after + 1)
    ]
    try:
        if new_games:
            connection.execute(_ADD_GAMES, new_games)
        connection.execute(_ADD_EVENTS, new_events)
        if new_records:
            connection.execute(_ADD_RECORDS, new_records)
        if connection.dialect.name == "postgresql":
            news = [f"{c.game_id} {c.after + len(c.events)}" for c in changes]
            connection.execute(_ANNOUNCE, {"news": news})
        connection.commit()
    except IntegrityError:
        connection.rollback()
        return False
    return True


def _newer(connection: sa.Connection, change: Change) -> Sequence[str]:
    return connection.scalars(_NEWER, {"game_id": change.game_id, "after": change.after}).all()
