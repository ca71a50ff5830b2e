"""What every route works with."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from fastapi import Request
from starlette.requests import ClientDisconnect

from matchme.api.problems import MissingToken, TooManyStreams, TooManyWords
from matchme.api.server.limits import Capacity, OneAtATime, RateLimit
from matchme.api.server.settings import Settings
from matchme.tables.errors import BadToken
from matchme.tables.service import Tables

_GAMES_BURST_SECONDS = 500

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    tables: Tables
    new_games: RateLimit
    streams: Capacity
    words: Capacity
    batches: OneAtATime
    survey_writes: OneAtATime

    @classmethod
    def build(cls, settings: Settings, tables: Tables) -> Self:
        s = settings
        return cls(
            settings,
            tables,
            RateLimit(s.games_per_second, _GAMES_BURST_SECONDS, "games"),
            Capacity(s.max_streams, s.max_streams_per_client, TooManyStreams, "open streams"),
            Capacity(s.max_words, s.max_words_per_client, TooManyWords, "words waiting"),
            OneAtATime(),
            OneAtATime(),
        )


# These are plain calls and not FastAPI dependencies, each of which costs as much as a move does.
def context_of(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


def optional_token(request: Request) -> str | None:
    header = request.headers.get("authorization")
    if header is None:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise BadToken("Send the seat's token as Authorization: Bearer TOKEN.")
    return token.strip()


def token_of(request: Request) -> str:
    token = optional_token(request)
    if token is None:
        raise MissingToken("This needs a seat's token, sent as Authorization: Bearer TOKEN.")
    return token


async def while_connected(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """The work's result. If the client hangs up first, the work is cancelled."""
    working, hang_up = asyncio.create_task(work), asyncio.create_task(_hang_up(request))
    try:
        await asyncio.wait([working, hang_up], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        hang_up.cancel()


async def _hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
