"""Coming to a table and going: invitations, seats, stand-ins, and moving to another device."""

from fastapi import APIRouter, Request

from matchme.api.context import context_of, token_of
from matchme.api.openapi import SEAT_REQUIRED
from matchme.api.routes import invites, models
from matchme.tables.state.lobby import SEAT_LINK_SECONDS
from matchme.tables.state.view import View

router = APIRouter(prefix="/v1/games", tags=["seats"])


@router.get("/{game_id}/invite")
async def get_invite(request: Request, game_id: str) -> invites.Invite:
    """A link and a QR code with which friends join or watch. It is the same for every rematch."""
    context = context_of(request)
    table = (await context.tables.look(game_id)).table
    return invites.invite(table.opened.table_id, request.base_url, context.settings)


@router.post("/{game_id}/seats", status_code=201)
async def join_game(request: Request, game_id: str, seat: models.NewSeat) -> models.GameTicket:
    """Take the first open seat in the table's latest game. A name that is taken gets a number.

    A `player_key` that has a seat at this table gets that seat again.
    """
    tables = context_of(request).tables
    ticket = await tables.join(game_id, seat.name, seat.player_key, wait=seat.wait)
    return models.GameTicket(**ticket._asdict())


@router.post("/{game_id}/seats/mine")
async def find_seat(request: Request, game_id: str, owner: models.SeatOwner) -> models.GameTicket:
    """The seat that this player has in the table's latest game. It never takes a new one."""
    ticket = await context_of(request).tables.find_seat(game_id, owner.player_key)
    return models.GameTicket(**ticket._asdict())


@router.delete("/{game_id}/seats/{seat}", openapi_extra=SEAT_REQUIRED)
async def vacate_seat(request: Request, game_id: str, seat: int) -> View:
    """Leave, or as the host, remove someone. Once play has begun, a bot finishes their game."""
    tables, token = context_of(request).tables, token_of(request)
    return (await tables.vacate(game_id, token, seat)).view_or_spectators(token)


@router.delete("/{game_id}/waiting/{place}", openapi_extra=SEAT_REQUIRED)
async def stop_waiting(request: Request, game_id: str, place: int) -> View:
    """Give up your seat in the next game, or as the host, turn someone away."""
    tables, token = context_of(request).tables, token_of(request)
    return (await tables.stop_waiting(game_id, token, place)).view_or_spectators(token)


@router.put("/{game_id}/seats/{seat}/stand-in", openapi_extra=SEAT_REQUIRED)
async def hand_seat_to_bot(request: Request, game_id: str, seat: int) -> View:
    """Let a bot play for a person who is away. Anyone with a seat may ask."""
    token = token_of(request)
    return (await context_of(request).tables.set_stand_in(game_id, token, seat, True)).view(token)


@router.delete("/{game_id}/seats/{seat}/stand-in", openapi_extra=SEAT_REQUIRED)
async def take_seat_back(request: Request, game_id: str, seat: int) -> View:
    """Take your own seat back from its stand-in."""
    token = token_of(request)
    return (await context_of(request).tables.set_stand_in(game_id, token, seat, False)).view(token)


@router.post("/{game_id}/seat-link", status_code=201, openapi_extra=SEAT_REQUIRED)
async def offer_seat_link(request: Request, game_id: str) -> models.SeatLink:
    """A link that moves your seat to another device, once. It replaces any earlier one."""
    context = context_of(request)
    table_id, code = await context.tables.offer_seat_link(game_id, token_of(request))
    # A browser sends no fragment to a server, so no access log holds the code.
    link = invites.link(f"/?game={table_id}#seat={code}", request.base_url, context.settings)
    return models.SeatLink(**dict(link), code=code, expires_in=SEAT_LINK_SECONDS)


@router.post("/{game_id}/seat-link/claim")
async def claim_seat_link(
    request: Request, game_id: str, link: models.SeatCode
) -> models.GameTicket:
    """Take over the seat. Its earlier tokens stop working."""
    ticket = await context_of(request).tables.claim_seat_link(game_id, link.code)
    return models.GameTicket(**ticket._asdict())
