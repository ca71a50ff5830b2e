"""What outlives a restart: the model's answers, and the tokens spent each day."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from matchme_prompts.errors import Misconfigured, NoAnswer

_TABLES = """
CREATE TABLE IF NOT EXISTS answers (id INTEGER PRIMARY KEY, key TEXT UNIQUE, answer TEXT);
CREATE TABLE IF NOT EXISTS tokens (url TEXT, day TEXT, spent INTEGER, PRIMARY KEY (url, day));
"""


class Reservation(NamedTuple):
    url: str
    day: str
    tokens: int


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Store:
    """A SQLite file, which several processes may share."""

    def __init__(self, path: Path, most_answers: int) -> None:
        self._path = path.expanduser()
        self._most_answers = most_answers
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._execute("SELECT 1", ())
        except (OSError, sqlite3.Error) as error:
            raise Misconfigured(
                f"Cannot keep the model's answers in {path}: {error}. "
                "Set MATCHME_LLM_STORE to a file that can be written."
            ) from None

    async def answer(self, key: str) -> str | None:
        if not self._most_answers:
            return None
        rows = await self._run("SELECT answer FROM answers WHERE key = ?", key)
        return str(rows[0][0]) if rows else None

    async def keep(self, key: str, answer: str) -> None:
        """The oldest answers make room."""
        if self._most_answers:
            await self._run(
                "INSERT OR REPLACE INTO answers (key, answer) VALUES (?, ?)", key, answer
            )
            await self._run(
                "DELETE FROM answers WHERE id <= (SELECT max(id) FROM answers) - ?",
                self._most_answers,
            )

    async def reserve(self, url: str, tokens: int, limit: int) -> Reservation:
        """Book the most that a call can cost, so that calls side by side cannot overspend."""
        reservation = Reservation(url, today(), tokens)
        if tokens > limit or not await self._run(
            "INSERT INTO tokens VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
            "SET spent = spent + excluded.spent WHERE spent + excluded.spent <= ? RETURNING spent",
            *reservation,
            limit,
        ):
            raise NoAnswer(
                "The model's tokens for today are used up.",
                f"MATCHME_LLM_TOKENS_PER_DAY is {limit}.",
            )
        return reservation

    async def settle(self, reservation: Reservation, tokens: int) -> None:
        url, day, booked = reservation
        await self._run(
            "UPDATE tokens SET spent = spent + ? WHERE url = ? AND day = ?",
            tokens - booked,
            url,
            day,
        )

    async def spent_today(self, url: str) -> int:
        rows = await self._run("SELECT spent FROM tokens WHERE url = ? AND day = ?", url, today())
        return int(rows[0][0]) if rows else 0

    async def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return await asyncio.to_thread(self._execute, statement, values)
        except sqlite3.Error as error:
            # A call that cannot be counted is not made.
            raise NoAnswer(
                "The model's tokens cannot be counted.", f"{self._path}: {error}"
            ) from None

    def _execute(self, statement: str, values: tuple[object, ...]) -> list[Any]:
        with closing(sqlite3.connect(self._path)) as database, database:
            database.executescript(_TABLES)
            return database.execute(statement, values).fetchall()
