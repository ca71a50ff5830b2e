"""What outlives a restart: the model's answers, and the tokens spent each day."""

import asyncio
import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

from matchme_prompts.clients import Caller
from matchme_prompts.errors import Misconfigured, NoAnswer, OverBudget
from matchme_prompts.questions import Json
from matchme_prompts.settings import Settings

T = TypeVar("T")

_VERSION = 2
_FIRST_TABLES = (
    "CREATE TABLE IF NOT EXISTS answers (id INTEGER PRIMARY KEY, key TEXT UNIQUE, answer TEXT)",
    "CREATE TABLE IF NOT EXISTS tokens (url TEXT, day TEXT, spent INTEGER, PRIMARY KEY (url, day))",
)
_TO_VERSION_2 = (
    "ALTER TABLE answers ADD COLUMN reply TEXT",
    "CREATE TABLE shares (day TEXT, account TEXT, spent INTEGER, PRIMARY KEY (day, account))",
)


class Cached(NamedTuple):
    answer: Json
    reply: str | None
    """None in a row of the first format, which may hold a draft."""


class Booking(NamedTuple):
    day: str
    account: str | None
    """The client's share that it counts against."""
    tokens: int
    prompt_tokens: int
    """An estimate of what the call costs if it is ended at once."""


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Store:
    """A SQLite file, which several processes may share."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._path = settings, settings.store.expanduser()
        self._one_at_a_time = asyncio.Lock()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._transaction():
                pass
        except (OSError, sqlite3.Error) as error:
            raise Misconfigured(
                f"Cannot keep the model's answers in {settings.store}: {error}. "
                "Set MATCHME_LLM_STORE to a file that can be written."
            ) from None

    async def cached(self, key: str) -> Cached | None:
        def find(database: sqlite3.Connection) -> Cached | None:
            query = "SELECT answer, reply FROM answers WHERE key = ?"
            row = database.execute(query, [key]).fetchone()
            return Cached(json.loads(row[0]), row[1]) if row else None

        return await self._run(find) if self._settings.cached_answers else None

    async def keep(self, key: str, answer: Json, reply: str) -> None:
        """The oldest answers make room."""

        def insert(database: sqlite3.Connection) -> None:
            database.execute(
                "INSERT OR REPLACE INTO answers (key, answer, reply) VALUES (?, ?, ?)",
                [key, json.dumps(answer), reply],
            )
            database.execute(
                "DELETE FROM answers WHERE id <= (SELECT max(id) FROM answers) - ?",
                [self._settings.cached_answers],
            )

        if self._settings.cached_answers:
            await self._run(insert)

    async def book(self, caller: Caller, tokens: int, prompt_tokens: int) -> Booking:
        """Books the most that a call can cost, so that calls side by side cannot overspend."""
        day = today()
        # Hashed, so that the file lists no addresses. Games and other requests have a share each.
        account = hashlib.sha256(json.dumps([self._settings.url, day, caller]).encode()).hexdigest()
        booking = Booking(day, None if caller.client is None else account, tokens, prompt_tokens)

        def check_and_add(database: sqlite3.Connection) -> None:
            self._check(database, booking, caller)
            self._add(database, booking, tokens)
            database.execute("DELETE FROM shares WHERE day < ?", [day])

        writing = asyncio.create_task(self._run(check_and_add))
        try:
            await asyncio.shield(writing)
        except asyncio.CancelledError:
            # The thread books it all the same.
            with suppress(NoAnswer):
                await writing
                await self.settle(booking, 0)
            raise
        return booking

    async def settle(self, booking: Booking, tokens: int) -> None:
        """If the disk fails, the booking stands, and the answer is played all the same."""
        change = tokens - booking.tokens
        with suppress(NoAnswer):
            await asyncio.shield(self._run(lambda database: self._add(database, booking, change)))

    async def spent_today(self) -> int:
        return await self._run(lambda database: self._spent(database, today()))

    def _check(self, database: sqlite3.Connection, booking: Booking, caller: Caller) -> None:
        settings = self._settings
        budget = settings.tokens_per_day
        left = budget - self._spent(database, booking.day) - booking.tokens
        if left < 0:
            raise OverBudget(
                "The model's tokens for today are used up.",
                f"MATCHME_LLM_TOKENS_PER_DAY is {budget}.",
            )
        if booking.account is None:
            return
        if not caller.in_game and left < settings.games_reserve * budget:
            raise OverBudget(
                "The rest of the model's tokens for today are kept for games.",
                f"MATCHME_LLM_GAMES_RESERVE is {settings.games_reserve}.",
            )
        query = "SELECT total(spent) FROM shares WHERE day = ? AND account = ?"
        [used] = database.execute(query, [booking.day, booking.account]).fetchone()
        if used >= settings.client_share * budget:
            raise OverBudget(
                "Your share of the model's tokens for today is used up.",
                f"MATCHME_LLM_CLIENT_SHARE is {settings.client_share}.",
            )

    def _spent(self, database: sqlite3.Connection, day: str) -> int:
        query = "SELECT total(spent) FROM tokens WHERE url = ? AND day = ?"
        return int(database.execute(query, [self._settings.url, day]).fetchone()[0])

    def _add(self, database: sqlite3.Connection, booking: Booking, tokens: int) -> None:
        add = "VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET spent = spent + excluded.spent"
        database.execute(f"INSERT INTO tokens {add}", [self._settings.url, booking.day, tokens])
        if booking.account:
            database.execute(f"INSERT INTO shares {add}", [booking.day, booking.account, tokens])

    async def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def in_transaction() -> T:
            with self._transaction() as database:
                return work(database)

        try:
            # Threads that meet at SQLite's lock sleep in long steps, so they queue here.
            async with self._one_at_a_time:
                return await asyncio.to_thread(in_transaction)
        except sqlite3.Error as error:
            # A call that cannot be counted is not made.
            raise NoAnswer(
                "The model's tokens cannot be counted.", f"{self._path}: {error}"
            ) from None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Opens the file each time, so that it may be deleted to empty the cache."""
        with closing(sqlite3.connect(self._path, isolation_level=None)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            if database.execute("PRAGMA user_version").fetchone()[0] < _VERSION:
                for statement in (*_FIRST_TABLES, *_TO_VERSION_2):
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {_VERSION}")
            yield database
