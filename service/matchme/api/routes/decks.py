"""The decks and their pictures, so that a frontend needs no cards of its own."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from matchme.decks import Catalog
from matchme.game.cards import ClueMode, Deck, Side
from matchme.game.errors import UnknownCard, UnknownDeck

router = APIRouter(tags=["decks"])

_PICTURE_HEADERS = {
    "Cache-Control": "public, max-age=86400",
    "Content-Security-Policy": "default-src 'none'",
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


class DeckInfo(BaseModel):
    id: str = Field(examples=["color"])
    noun: str = Field(description="What a card shows, for use in a sentence.", examples=["colour"])
    cards: list[CardInfo]
    levels: int = Field(description="How many topics a subject card has.")
    sides: list[Side]
    clue_mode: ClueMode = Field(description="The default.")


class Decks(BaseModel):
    decks: list[DeckInfo]


class SvgResponse(Response):
    media_type = "image/svg+xml"


@router.get("/v1/decks", summary="List the decks and their cards")
async def list_decks() -> Decks:
    return Decks(decks=[_describe(deck) for deck in Catalog().decks()])


@router.get(
    "/v1/decks/{deck}/cards/{card}.svg", summary="Get a card's picture", response_class=SvgResponse
)
async def get_picture(deck: str, card: str) -> SvgResponse:
    try:
        edition = Catalog().deck(deck)
        picture = edition.card(card).picture
    except (UnknownDeck, UnknownCard) as unknown:
        raise HTTPException(404, str(unknown)) from None
    return SvgResponse(picture, headers=_PICTURE_HEADERS)


def _describe(deck: Deck) -> DeckInfo:
    cards = [
        CardInfo(
            id=card.id,
            name=card.name,
            looks=card.looks,
            ink=card.ink,
            picture=f"/v1/decks/{deck.id}/cards/{card.id}.svg",
        )
        for card in deck.cards
    ]
    return DeckInfo(
        id=deck.id,
        noun=deck.noun,
        cards=cards,
        levels=deck.levels,
        sides=list(deck.subjects),
        clue_mode=deck.clue_mode,
    )
