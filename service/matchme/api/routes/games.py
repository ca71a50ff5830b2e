"""Opening a game, changing its options, and going on to the next."""

from fastapi import APIRouter, Request

from matchme.api.context import context_of, token_of
from matchme.api.openapi import SEAT_REQUIRED
from matchme.api.routes import models
from matchme.api.server.limits import client_of
from matchme.game.errors import InvalidOptions
from matchme.game.options import Options, agree_options
from matchme.tables.daily import read_date
from matchme.tables.service import Tables
from matchme.tables.state import lobby
from matchme.tables.state.events import Setup
from matchme.tables.state.seats import Visitor
from matchme.tables.state.view import View

_DEFAULT_BOTS = 2
_TOPICS_PER_GAME_CHARGED = 20
_SETTLED_IN_A_DAILY_GAME = {
    *("clue_mode", "side", "level", "hand_size", "turns", "removed", "subjects"),
    *("turn_seconds", "open_seats"),
}

router = APIRouter(prefix="/v1/games", tags=["games"])


@router.post("", status_code=201)
async def create_game(request: Request, game: models.NewGame) -> models.GameTicket:
    """Open a game and take seat 0. Play starts when no seat is open."""
    tables = context_of(request).tables
    setup = _setup_of(game, tables)
    _charge_for_a_game(request, setup.options)
    if game.daily is None:
        ticket = await tables.open(setup, game.name, _bots(game), game.open_seats, game.player_key)
    else:
        ticket = await tables.daily.play(
            setup.deck,
            read_date(game.daily),
            game.name,
            bots=_bots(game),
            teammate=game.teammate,
            human_like=game.human_like,
            characters=game.characters,
            player_key=game.player_key,
        )
    return models.GameTicket(**ticket._asdict())


@router.post("/check", status_code=204)
async def check_game(request: Request, game: models.NewGame) -> None:
    """Refuse these options as creating a game would, but create none."""
    setup = _setup_of(game, context_of(request).tables)
    lobby.first_seats("", setup, Visitor(None), game.name, _bots(game), game.open_seats)


@router.put("/{game_id}/options", openapi_extra=SEAT_REQUIRED)
async def set_options(request: Request, game_id: str, options: models.GameOptions) -> View:
    """As the host, replace the options: in the lobby this game's, after the reveal the next's."""
    tables, token = context_of(request).tables, token_of(request)
    setup = _setup_of(options, tables)
    _charge_for_a_game(request, setup.options)
    return (await tables.configure(game_id, token, setup, options.bots)).view(token)


@router.post("/{game_id}/start", openapi_extra=SEAT_REQUIRED)
async def start_game(request: Request, game_id: str, start: models.Start | None = None) -> View:
    """As the host, start with whoever has come. Seat numbers can change."""
    token, bots = token_of(request), start.bots if start else None
    return (await context_of(request).tables.start(game_id, token, bots)).view(token)


@router.post("/{game_id}/rematch", openapi_extra=SEAT_REQUIRED)
async def rematch(request: Request, game_id: str) -> models.GameTicket:
    """Play again with the same people, options and tokens. Repeats give the same game."""
    tables, token = context_of(request).tables, token_of(request)
    table = (await tables.look(game_id)).table
    _charge_for_a_game(request, (table.next_setup or table).setup.options)
    return models.GameTicket(**(await tables.rematch(game_id, token))._asdict())


@router.get("/{game_id}/latest")
async def get_latest_game(request: Request, game_id: str) -> models.GameId:
    """The newest game at this game's table."""
    return models.GameId(game_id=await context_of(request).tables.latest(game_id))


def _setup_of(asked: models.GameOptions, tables: Tables) -> Setup:
    if isinstance(asked, models.NewGame) and asked.daily is not None:
        for option in asked.model_dump(include=_SETTLED_IN_A_DAILY_GAME, exclude_defaults=True):
            sentence = f"A daily game is the same for everyone, so it takes no {option}."
            raise InvalidOptions(sentence, reason="daily_options", option=option)
    options = agree_options(
        tables.catalog.deck(asked.deck, asked.language),
        clue_mode=asked.clue_mode,
        side=asked.side,
        level=asked.level,
        hand_size=asked.hand_size,
        turns=asked.turns,
        subjects=asked.subjects,
        removed=asked.removed,
    )
    return tables.setup(
        options,
        teammate=asked.teammate,
        human_like=asked.human_like,
        characters=asked.characters,
        turn_seconds=asked.turn_seconds,
    )


def _bots(game: models.NewGame) -> int:
    return (0 if game.open_seats else _DEFAULT_BOTS) if game.bots is None else game.bots


def _charge_for_a_game(request: Request, options: Options) -> None:
    """Own topics take up room, so a table that brings many counts as several."""
    topics = sum(len(subject.topics) for subject in options.subjects)
    cost = 1 + topics / _TOPICS_PER_GAME_CHARGED
    context_of(request).new_games.spend(client_of(request.scope), cost)
