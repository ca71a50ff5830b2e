"""The decks and their pictures, so that a frontend needs no cards of its own."""

import asyncio
from functools import lru_cache
from typing import Annotated, Self
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from matchme.api.context import context_of
from matchme.game.cards import ClueMode, Deck, Side
from matchme.game.errors import UnknownCard, UnknownDeck
from matchme.languages import DEFAULT_LANGUAGE, shipped_languages

PNG_PIXELS = 512

router = APIRouter(prefix="/v1/decks", tags=["decks"])

_PAPER = "#fffaf0"
_PICTURE_HEADERS = {
    "Cache-Control": "public, max-age=86400",
    # Decks are checked for scripts when they are read. This stops any that the check might miss.
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "sandbox",
    "X-Content-Type-Options": "nosniff",
}


class CardInfo(BaseModel):
    id: str = Field(examples=["pale_blue"])
    name: str = Field(examples=["Pale Blue"])
    looks: str = Field(description="The picture in words.", examples=["light sky blue"])
    ink: str = Field(description="The card's main colour.", examples=["#9bd8f7"])
    picture: str = Field(
        description="The path of a square SVG.", examples=["/v1/decks/color/cards/pale_blue.svg"]
    )
    png: str = Field(
        description="The path of the same as a PNG.",
        examples=["/v1/decks/color/cards/pale_blue.png"],
    )


class DeckInfo(BaseModel):
    id: str = Field(examples=["color"])
    noun: str = Field(description="What a card shows, for use in a sentence.", examples=["colour"])
    plural: str = Field(examples=["colours"])
    cards: list[CardInfo]
    levels: int = Field(description="How many topics a subject card has.")
    sides: list[Side]
    clue_mode: ClueMode = Field(description="The default.")

    @classmethod
    def of(cls, deck: Deck) -> Self:
        folder = f"/v1/decks/{quote(deck.id)}/cards"
        cards = [
            CardInfo(
                id=card.id,
                name=card.name,
                looks=card.looks,
                ink=card.ink,
                picture=f"{folder}/{quote(card.id)}.svg",
                png=f"{folder}/{quote(card.id)}.png",
            )
            for card in deck.cards
        ]
        return cls(
            id=deck.id,
            noun=deck.noun,
            plural=deck.plural,
            cards=cards,
            levels=deck.levels,
            sides=list(deck.subjects),
            clue_mode=deck.clue_mode,
        )


class LanguageInfo(BaseModel):
    id: str = Field(examples=["ja"])
    name: str = Field(description="As its speakers write it.", examples=["日本語"])


class Decks(BaseModel):
    decks: list[DeckInfo]
    languages: list[LanguageInfo] = Field(description="Those that a table can play in.")


class SvgResponse(Response):
    media_type = "image/svg+xml"

    def __init__(self, svg: str, status_code: int = 200) -> None:
        super().__init__(svg, status_code, _PICTURE_HEADERS)


class PngResponse(Response):
    media_type = "image/png"


@router.get("", summary="List the decks, their cards and the languages")
async def list_decks(
    request: Request,
    language: Annotated[
        str, Query(description="For the cards' names.", examples=["ja"])
    ] = DEFAULT_LANGUAGE,
) -> Decks:
    decks = context_of(request).tables.catalog.decks(language)
    return Decks(decks=[DeckInfo.of(deck) for deck in decks], languages=languages())


@router.get("/{deck}/cards/{card}.svg", summary="Get a card's picture", response_class=SvgResponse)
async def get_picture(request: Request, deck: str, card: str) -> SvgResponse:
    return SvgResponse(_picture(request, deck, card))


@router.get("/{deck}/cards/{card}.png", summary="Get it as a PNG", response_class=PngResponse)
async def get_png(request: Request, deck: str, card: str) -> PngResponse:
    """512 pixels on its longer side, for chat apps and others that show no SVG."""
    png = await asyncio.to_thread(_rendered, _picture(request, deck, card))
    return PngResponse(png, headers=_PICTURE_HEADERS)


def languages() -> list[LanguageInfo]:
    return [LanguageInfo(id=each.id, name=each.name) for each in shipped_languages().values()]


def _picture(request: Request, deck: str, card: str) -> str:
    try:
        return context_of(request).tables.catalog.deck(deck).card(card).picture
    except (UnknownDeck, UnknownCard) as unknown:
        raise HTTPException(404, str(unknown)) from None


@lru_cache(1024)
def _rendered(svg: str) -> bytes:
    from resvg_py import svg_to_bytes

    # Without a background, dark lines would vanish in a dark chat window.
    return svg_to_bytes(
        svg,
        width=PNG_PIXELS,
        height=PNG_PIXELS,
        background=_PAPER,
        dpi=96,
        skip_system_fonts="<text" not in svg,
    )
