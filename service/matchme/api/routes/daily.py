"""The daily game, before and after it is played. It is opened and played like any other."""

from fastapi import APIRouter, Request

from matchme.api.context import context_of, token_of
from matchme.api.openapi import SEAT_REQUIRED
from matchme.api.routes.models import DailyQuestion
from matchme.tables.daily import DailyResult, DailyStatus, read_date

router = APIRouter(tags=["daily"])


@router.post("/v1/daily")
async def get_daily_status(request: Request, asked: DailyQuestion) -> DailyStatus:
    """Whether this player has played the day's game, and their streak. It begins nothing."""
    tables = context_of(request).tables
    deck = tables.catalog.deck(asked.deck, asked.language)
    return await tables.daily.status(deck, read_date(asked.date), asked.player_key)


@router.get("/v1/games/{game_id}/daily", openapi_extra=SEAT_REQUIRED)
async def get_daily_result(request: Request, game_id: str) -> DailyResult:
    """After the reveal of your daily game, how everyone has picked for each word."""
    return await context_of(request).tables.daily.result(game_id, token_of(request))
