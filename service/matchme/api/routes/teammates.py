"""The routes that concern teammates outside any game."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from matchme.api.context import context_of, while_connected
from matchme.api.server.limits import client_of
from matchme.decks.folder import MAX_CARDS
from matchme.game.text import MAX_WORD_LENGTH, clean_text
from matchme.languages import DEFAULT_LANGUAGE
from matchme.teammates.interface import Clue
from matchme.teammates.suggestions import MAX_CLUES, Suggestion, suggest

MAX_WORDS = 256
_WORDS_AT_A_TIME = 16

router = APIRouter(prefix="/v1", tags=["teammates"])

# `clean_text` checks this limit and explains it; the schema only states it.
_Word = Annotated[str, Field(json_schema_extra={"minLength": 1, "maxLength": MAX_WORD_LENGTH})]
_Card = Annotated[str, Field(max_length=MAX_WORD_LENGTH, examples=["pale_blue"])]


class _Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    deck: str = Field("color", description="An id from `GET /v1/decks`.")
    language: str = Field(DEFAULT_LANGUAGE, description="An id from `GET /v1/decks`.")
    hand: list[_Card] | None = Field(
        None, max_length=MAX_CARDS, description="By default, the whole deck."
    )
    teammate: str = Field("default", description="A name from `GET /v1/teammates`.")


class Words(_Question):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"deck": "color", "words": ["banana", "jealousy"]}]}
    )

    words: list[_Word] = Field(max_length=MAX_WORDS)
    topic: _Word | None = Field(None, description="Settles a word with two senses.")


class Suggestions(BaseModel):
    suggestions: list[Suggestion]


class ClueRequest(_Question):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"deck": "color", "topic": "Dog breeds", "count": 3}]}
    )

    topic: _Word
    count: StrictInt = Field(5, ge=1, le=MAX_CLUES, description="The most clues to give.")


class Clues(BaseModel):
    clues: list[Clue]


class Teammates(BaseModel):
    teammates: list[str] = Field(examples=[["default", "random"]])


class Player(BaseModel):
    model_config = ConfigDict(extra="forbid")

    player_key: str = Field(min_length=16, max_length=128, examples=["4f9d2c7be1a84630b5c0"])


@router.post("/suggestions")
async def suggest_cards(request: Request, asked: Words) -> Suggestions:
    """The card that a teammate would play for each word, and each card's probability."""
    context, client = context_of(request), client_of(request.scope)
    deck = context.tables.catalog.deck(asked.deck, asked.language)
    teammate = context.tables.roster.teammate(context.tables.spec_of(asked.teammate))

    async def in_batches() -> list[Suggestion]:
        if len(asked.words) <= _WORDS_AT_A_TIME:
            return await suggest(teammate, deck, asked.words, asked.hand, asked.topic)
        # A bad word is refused before any work is done.
        for word in asked.words:
            clean_text(word)
        suggestions = []
        for start in range(0, len(asked.words), _WORDS_AT_A_TIME):
            batch = asked.words[start : start + _WORDS_AT_A_TIME]
            async with context.batches.turn(f"{client} {asked.teammate}"):
                suggestions += await suggest(teammate, deck, batch, asked.hand, asked.topic)
        return suggestions

    with context.words.hold(client, len(asked.words)):
        return Suggestions(suggestions=await while_connected(request, in_batches()))


@router.post("/clues")
async def suggest_clues(request: Request, asked: ClueRequest) -> Clues:
    """Legal examples of a topic, best first. Empty if the teammate knows none."""
    context, client = context_of(request), client_of(request.scope)
    deck = context.tables.catalog.deck(asked.deck, asked.language)
    roster, spec = context.tables.roster, context.tables.spec_of(asked.teammate)

    async def in_turn() -> list[Clue]:
        async with context.batches.turn(f"{client} {asked.teammate}"):
            return await roster.clues(spec, deck, asked.topic, asked.hand, asked.count)

    with context.words.hold(client, asked.count):
        return Clues(clues=await while_connected(request, in_turn()))


@router.get("/teammates")
async def list_teammates(request: Request) -> Teammates:
    """The teammates that this server's operator has enabled."""
    return Teammates(teammates=list(context_of(request).tables.teammates))


@router.post("/memory/erase", status_code=204)
async def erase_memory(request: Request, player: Player) -> None:
    """Make bots forget the picks made with this key."""
    await context_of(request).tables.erase_memory(player.player_key)
