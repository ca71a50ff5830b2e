"""Following a game: its view now, once it has changed, or after every change."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse, format_sse_event

from matchme.api.context import context_of, optional_token, while_connected
from matchme.api.openapi import SEAT_OPTIONAL
from matchme.api.server.limits import client_of
from matchme.tables.live.live_table import LiveTable
from matchme.tables.state.view import View

WAIT_SECONDS = 25

router = APIRouter(prefix="/v1/games", tags=["games"])


@router.get("/{game_id}", openapi_extra=SEAT_OPTIONAL)
async def get_view(
    request: Request,
    game_id: str,
    after: Annotated[
        int | None, Query(description=f"Wait up to {WAIT_SECONDS} s for a version above this.")
    ] = None,
) -> View:
    """Your seat's view; without a token, a spectator's."""
    context, token = context_of(request), optional_token(request)
    view = (await context.tables.look(game_id)).view(token)
    if after is None or view.version > after:
        return view
    with context.streams.hold(client_of(request.scope)):
        snapshot = await while_connected(request, context.tables.wait(game_id, after, WAIT_SECONDS))
    return snapshot.view_or_spectators(token)


async def _followed_game(request: Request, game_id: str) -> AsyncIterator[LiveTable]:
    """Refuses before the stream begins, and keeps the game in memory until it ends."""
    context = context_of(request)
    with (
        context.streams.hold(client_of(request.scope)),
        context.tables.hall.cache.holding(game_id) as live,
    ):
        (await context.tables.look(game_id)).table.viewer(optional_token(request))
        yield live


@router.get(
    "/{game_id}/events",
    response_class=Response,
    responses={200: {"content": {EventSourceResponse.media_type: {}}}},
    openapi_extra=SEAT_OPTIONAL,
)
async def stream_views(
    request: Request, live: Annotated[LiveTable, Depends(_followed_game)]
) -> EventSourceResponse:
    """Server-sent events, each a whole view: the current one, then the latest after each change."""
    # A route that yields would queue views for a slow listener, and cost two more tasks each.
    events = view_events(live, optional_token(request))
    return EventSourceResponse(events, headers={"X-Accel-Buffering": "no"})


async def view_events(live: LiveTable, token: str | None) -> AsyncIterator[bytes]:
    """While the listener's socket is full this waits, and the versions in between are skipped."""
    sent = 0
    while not live.closed:
        if live.version == sent:
            yield KEEPALIVE_COMMENT
        else:
            sent = live.version
            yield format_sse_event(data_str=live.snapshot.json(token).decode())
        if not live.closed and live.version == sent:
            await live.woken()
