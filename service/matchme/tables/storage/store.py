"""Running queries off the event loop, with a deadline. The same serve SQLite and PostgreSQL."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError

from matchme.tables import metrics
from matchme.tables.errors import StorageUnavailable
from matchme.tables.storage.database import WAIT_SECONDS, cause_of, insert_into
from matchme.tables.storage.schema import heartbeat

_SECONDS_BETWEEN_COMPLAINTS = 10
_HEALTH_TIMEOUT = 2
_HEALTH_HOLDS_SECONDS = 1

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[sa.Connection, P], T]

log = logging.getLogger(__name__)


class Store:
    """Moves, other writes and reads each have their own threads, so none holds up another.

    Every method but `is_healthy` raises `StorageUnavailable`.
    """

    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self._committing = ThreadPoolExecutor(1, "store-commit")
        self._writing = ThreadPoolExecutor(1, "store-write")
        self._reading = ThreadPoolExecutor(2, "store-read")
        self._quiet_until = 0.0
        self._is_healthy, self._health_known_until = False, 0.0
        self._checking_health = asyncio.Lock()

    async def commit(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For saving moves. The query commits by itself."""
        work = partial(_connected, self.engine.connect, lambda db: query(db, *args, **kwargs))
        try:
            return await self._in_thread(self._committing, work)
        except StorageUnavailable:
            self._note_health(False)
            raise

    async def run(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """In one transaction, which is on disk when this returns."""
        work = partial(_connected, self.engine.begin, lambda db: query(db, *args, **kwargs))
        return await self._in_thread(self._writing, work)

    async def read(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        work = partial(_connected, self.engine.connect, lambda db: query(db, *args, **kwargs))
        return await self._in_thread(self._reading, work)

    async def is_healthy(self) -> bool:
        """Whether a move could be saved now. It tries a real write, at most once a second."""
        async with self._checking_health:
            if time.monotonic() >= self._health_known_until:
                try:
                    await asyncio.wait_for(self.commit(_beat), _HEALTH_TIMEOUT)
                    self._note_health(True)
                except (StorageUnavailable, TimeoutError):
                    self._note_health(False)
            return self._is_healthy

    def close(self) -> None:
        for threads in (self._committing, self._writing, self._reading):
            threads.shutdown(wait=False, cancel_futures=True)
        self.engine.dispose()

    def _note_health(self, is_healthy: bool) -> None:
        self._is_healthy = is_healthy
        self._health_known_until = time.monotonic() + _HEALTH_HOLDS_SECONDS

    async def _in_thread(self, threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
        try:
            async with asyncio.timeout(WAIT_SECONDS + 1):
                return await asyncio.get_running_loop().run_in_executor(threads, work)
        except (SQLAlchemyError, TimeoutError) as error:
            metrics.storage_failures.inc()
            if time.monotonic() >= self._quiet_until:
                self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_COMPLAINTS
                log.error("The database failed: %s", cause_of(error))
            raise StorageUnavailable from None


def _connected(
    connect: Callable[[], AbstractContextManager[sa.Connection]],
    query: Callable[[sa.Connection], T],
) -> T:
    with connect() as connection:
        return query(connection)


def _beat(connection: sa.Connection) -> None:
    now = time.time()
    insert = insert_into(connection, heartbeat).values(id=1, at=now)
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_={"at": now}))
    connection.commit()
