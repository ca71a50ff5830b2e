"""The routes of a game, from the lobby to the rematch."""

from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from matchme.api.context import context_of, optional_token, token_of
from matchme.api.openapi import SEAT_OPTIONAL, SEAT_REQUIRED
from matchme.api.routes import models
from matchme.api.routes.actions import SEATED, view_for
from matchme.api.routes.invites import invite
from matchme.api.routes.streams import ViewStream
from matchme.api.server.limits import client_of
from matchme.decks import Catalog
from matchme.game.options import Options, agree_options

WAIT_SECONDS = 25
_TOPICS_PER_GAME_CHARGED = 20

router = APIRouter(prefix="/v1/games", tags=["games"])


@router.post("", status_code=201)
async def create_game(request: Request, game: models.NewGame) -> models.GameTicket:
    """Open a game and take seat 0. Play starts when no seat is open."""
    options = agree_options(
        Catalog().deck(game.deck),
        clue_mode=game.clue_mode,
        side=game.side,
        level=game.level,
        hand_size=game.hand_size,
        turns=game.turns,
        subjects=game.subjects,
    )
    _charge_for_a_game(request, options)
    ticket = await context_of(request).tables.create(
        options,
        game.name,
        bots=(0 if game.open_seats else 2) if game.bots is None else game.bots,
        open_seats=game.open_seats,
        teammate=game.teammate,
        human_like=game.human_like,
        player_key=game.player_key,
    )
    return models.GameTicket(**ticket._asdict())


@router.get("/{game_id}", response_model=models.View, openapi_extra=SEAT_OPTIONAL)
async def get_view(
    request: Request,
    game_id: str,
    after: Annotated[
        int | None, Query(description=f"Wait up to {WAIT_SECONDS} s for a version above this.")
    ] = None,
) -> Response:
    """Your seat's view; without a token, a spectator's."""
    context, token = context_of(request), optional_token(request)
    snapshot = await context.tables.look(game_id)
    snapshot.seat_of(token)
    if after is not None and snapshot.version <= after:
        with context.streams.hold(client_of(request.scope)):
            snapshot = await context.tables.wait(game_id, after, WAIT_SECONDS)
    return view_for(snapshot, token)


@router.get(
    "/{game_id}/events", status_code=200, response_class=ViewStream, openapi_extra=SEAT_OPTIONAL
)
async def stream_views(request: Request, game_id: str) -> Response:
    """Server-sent events, each a whole view: the current one, then the latest after each change."""
    context = context_of(request)
    with ExitStack() as held:
        held.enter_context(context.streams.hold(client_of(request.scope)))
        live = held.enter_context(context.tables.hall.holding(game_id))
        seat = (await context.tables.look(game_id)).seat_of(optional_token(request))
        return ViewStream(live, seat, held.pop_all())


@router.post("/{game_id}/seats", status_code=201)
async def join_game(request: Request, game_id: str, seat: models.NewSeat) -> models.SeatTicket:
    """Take the first open seat. A name that is already at the table gets a number."""
    token = await context_of(request).tables.join(game_id, seat.name, seat.player_key)
    return models.SeatTicket(token=token)


@router.post("/{game_id}/start", **SEATED)
async def start_game(request: Request, game_id: str) -> Response:
    """As the host, fill the open seats with bots and start."""
    token = token_of(request)
    return view_for(await context_of(request).tables.start(game_id, token), token)


@router.put("/{game_id}/seats/{seat}/stand-in", **SEATED)
async def hand_seat_to_bot(request: Request, game_id: str, seat: int) -> Response:
    """Let a bot play for a person who is away. Anyone with a seat may ask."""
    token = token_of(request)
    return view_for(
        await context_of(request).tables.set_stand_in(game_id, token, seat, True), token
    )


@router.delete("/{game_id}/seats/{seat}/stand-in", **SEATED)
async def take_seat_back(request: Request, game_id: str, seat: int) -> Response:
    """Take your own seat back from its stand-in."""
    token = token_of(request)
    return view_for(
        await context_of(request).tables.set_stand_in(game_id, token, seat, False), token
    )


@router.post("/{game_id}/rematch", openapi_extra=SEAT_REQUIRED)
async def rematch(request: Request, game_id: str) -> models.GameTicket:
    """Play again with the same seats, settings and tokens. Repeats give the same game."""
    tables, token = context_of(request).tables, token_of(request)
    _charge_for_a_game(request, (await tables.look(game_id)).table.opened.options)
    return models.GameTicket(**(await tables.rematch(game_id, token))._asdict())


@router.get("/{game_id}/invite")
async def get_invite(request: Request, game_id: str) -> models.Invite:
    """A link and a QR code with which friends join, or watch once the table is full."""
    context = context_of(request)
    await context.tables.look(game_id)
    return invite(game_id, request.base_url, context.settings)


def _charge_for_a_game(request: Request, options: Options) -> None:
    """Own topics take up room, so a table that brings many counts as several."""
    topics = sum(len(subject.topics) for subject in options.subjects)
    cost = 1 + topics / _TOPICS_PER_GAME_CHARGED
    context_of(request).new_games.spend(client_of(request.scope), cost)
