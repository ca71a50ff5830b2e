"""The teammates of this process. They stay started, so that only the first call loads anything."""

import asyncio
import os
from dataclasses import dataclass, field
from functools import cache

from matchme.blocking import wait_for
from matchme.teammates.interface import Teammate
from matchme.teammates.plugin import PickFunction, checked_teammate
from matchme.teammates.roster import Roster

TeammateLike = str | Teammate | type[Teammate] | PickFunction
"""A spec such as "llm:MODEL", or the caller's own code."""


@dataclass
class Session:
    roster: Roster = field(default_factory=Roster)
    _own: dict[int, tuple[object, Teammate]] = field(default_factory=dict)
    """By the id of the caller's object, which is kept so that no other gets that id."""
    _starts: dict[Teammate, asyncio.Task[None]] = field(default_factory=dict)

    async def started(self, teammate: TeammateLike) -> Teammate:
        if isinstance(teammate, str):
            found = self.roster.teammate(teammate)
        elif isinstance(teammate, Teammate | type):
            if id(teammate) not in self._own:
                self._own[id(teammate)] = teammate, _checked(teammate)
            _, found = self._own[id(teammate)]
        else:
            return _checked(teammate)
        if found not in self._starts:
            self._starts[found] = asyncio.create_task(found.start())
        try:
            await self._starts[found]
        except BaseException:
            self._starts.pop(found, None)
            raise
        return found

    async def close(self) -> None:
        for _, teammate in self._own.values():
            await teammate.close()
        await self.roster.close()


def session() -> Session:
    return _session_of(os.getpid())


def close() -> None:
    """Frees the encoder and closes connections. A later call starts afresh, with new settings."""
    wait_for(session().close())
    _session_of.cache_clear()


@cache
def _session_of(process: int) -> Session:
    """One for each process, since the encoder's thread does not survive a fork."""
    return Session()


def _checked(code: object) -> Teammate:
    return checked_teammate(getattr(code, "__name__", type(code).__name__), code)
