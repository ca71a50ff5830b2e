"""The routes that concern teammates outside any game."""

from fastapi import APIRouter, Request

from matchme.api import models
from matchme.api.context import context_of
from matchme.api.limits import client_of
from matchme.game.decks import deck_named
from matchme.teammates.suggestions import suggest

router = APIRouter(prefix="/v1", tags=["teammates"])


@router.post("/suggestions")
async def suggest_cards(request: Request, asked: models.Words) -> models.Suggestions:
    """The card that a teammate would play for each word, and how it expects people to split."""
    context = context_of(request)
    teammate = context.tables.roster.teammate(context.tables.spec_of(asked.teammate))
    with context.words.hold(client_of(request.scope), len(asked.words)):
        found = await suggest(
            teammate, deck_named(asked.deck), asked.words, asked.hand, asked.topic
        )
    return models.Suggestions(suggestions=found)


@router.get("/teammates")
async def list_teammates(request: Request) -> models.Teammates:
    """The teammates that this server's operator has enabled."""
    return models.Teammates(teammates=list(context_of(request).tables.teammates))


@router.post("/memory/erase", status_code=204)
async def erase_memory(request: Request, player: models.Player) -> None:
    """Make bots forget the picks made with this key."""
    await context_of(request).tables.erase_memory(player.player_key)
