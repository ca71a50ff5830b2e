"""The routes that concern teammates outside any game."""

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter

from matchme.api.context import context_of
from matchme.api.routes import models
from matchme.api.server.limits import client_of
from matchme.decks import Catalog
from matchme.game.text import clean_text
from matchme.teammates.suggestions import Suggestion, suggest

_WORDS_AT_A_TIME = 16
_SUGGESTION = TypeAdapter(Suggestion)

router = APIRouter(prefix="/v1", tags=["teammates"])


@router.post("/suggestions", response_model=models.Suggestions)
async def suggest_cards(request: Request, asked: models.Words) -> Response:
    """The card that a teammate would play for each word, and how it expects people to split."""
    context, deck = context_of(request), Catalog().deck(asked.deck)
    teammate = context.tables.roster.teammate(context.tables.spec_of(asked.teammate))
    client, words = client_of(request.scope), asked.words

    async def answer(words: list[str]) -> list[bytes]:
        found = await suggest(teammate, deck, words, asked.hand, asked.topic)
        return [_SUGGESTION.dump_json(suggestion) for suggestion in found]

    with context.words.hold(client, len(words)):
        if len(words) <= _WORDS_AT_A_TIME:
            answers = await answer(words)
        else:
            # A bad word is refused before any work is done.
            for word in words:
                clean_text(word)
            answers = []
            for start in range(0, len(words), _WORDS_AT_A_TIME):
                async with context.batches.turn(client):
                    answers += await answer(words[start : start + _WORDS_AT_A_TIME])
    return Response(b'{"suggestions":[%b]}' % b",".join(answers), media_type="application/json")


@router.get("/teammates")
async def list_teammates(request: Request) -> models.Teammates:
    """The teammates that this server's operator has enabled."""
    return models.Teammates(teammates=list(context_of(request).tables.teammates))


@router.post("/memory/erase", status_code=204)
async def erase_memory(request: Request, player: models.Player) -> None:
    """Make bots forget the picks made with this key."""
    await context_of(request).tables.erase_memory(player.player_key)
