"""The routes of a survey's participants. Only the operator makes one, with `matchme survey`."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from matchme.api.context import context_of, token_of
from matchme.api.openapi import PARTICIPANT_REQUIRED
from matchme.api.routes.decks import LanguageInfo, SvgResponse, languages
from matchme.api.server.limits import client_of
from matchme.game.text import MAX_WORD_LENGTH
from matchme.languages import language_named
from matchme.surveys import taking_part
from matchme.surveys.design import ID_PARAMETERS, Instruction
from matchme.surveys.storage import find_survey, picture_of
from matchme.surveys.taking_part import Enrolment, Place

_LONGEST_SECONDS = 10**8

router = APIRouter(prefix="/v1/surveys/{survey_id}", tags=["surveys"])


class SurveyCard(BaseModel):
    id: str = Field(examples=["pale_blue"])
    name: str = Field(examples=["Pale Blue"])
    looks: str = Field(description="The picture in words.")
    picture: str = Field(description="The path of an SVG.")


class SurveyInfo(BaseModel):
    title: str | None
    consent: str | None = Field(description="The researcher's text. Show it before joining.")
    instruction: Instruction = Field(description="What comes to mind, or what others will pick.")
    language: str = Field(description="That of the words.")
    languages: list[LanguageInfo] = Field(description="Those in which cards can be named.")
    open: bool
    words_each: int
    id_parameters: list[str] = Field(description="Where a link may carry the participant's id.")
    needs_id: bool
    cards: list[SurveyCard]


class NewParticipant(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"participant": "p01", "consent": True}]}
    )

    consent: StrictBool = Field(False, description="Needed the first time.")
    participant: str | None = Field(None, description="The id from the link.")
    key: str | None = Field(
        None,
        min_length=16,
        max_length=128,
        description="Without an id: a secret that the client makes up and keeps.",
    )


class Answer(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"number": 1, "card": "red"}]}
    )

    number: StrictInt = Field(description="The question's.")
    card: str = Field(max_length=MAX_WORD_LENGTH)
    seconds: float | None = Field(
        None,
        ge=0,
        le=_LONGEST_SECONDS,
        description="The response time. By default, the time since the previous answer.",
    )


@router.get("")
async def get_survey(
    request: Request,
    survey_id: str,
    language: Annotated[
        str | None, Query(description="For the cards' names. By default, that of the words.")
    ] = None,
) -> SurveyInfo:
    """What a participant sees before joining. The words are not shown here."""
    survey = await context_of(request).tables.store.read(find_survey, survey_id)
    design = survey.design
    wanted = language_named(language).id if language else design.language
    return SurveyInfo(
        title=design.title,
        consent=design.consent,
        instruction=design.instruction,
        language=design.language,
        languages=[each for each in languages() if each.id in design.cards],
        open=survey.is_open,
        words_each=design.words_each,
        id_parameters=[design.id_parameter] if design.id_parameter else list(ID_PARAMETERS),
        needs_id=bool(design.id_parameter),
        cards=[
            SurveyCard(
                id=card.id,
                name=card.name,
                looks=card.looks,
                picture=f"/v1/surveys/{survey.id}/cards/{quote(card.id)}.svg",
            )
            for card in design.cards.get(wanted) or design.cards[design.language]
        ],
    )


@router.get("/cards/{card}.svg", response_class=SvgResponse)
async def get_survey_picture(request: Request, survey_id: str, card: str) -> SvgResponse:
    """A card's picture, as it was when the survey was made."""
    return SvgResponse(await context_of(request).tables.store.read(picture_of, survey_id, card))


@router.post("/participants")
async def join_survey(request: Request, survey_id: str, person: NewParticipant) -> Enrolment:
    """Take part. With an id or a key that has joined before, carry on from where it stands."""
    context, client = context_of(request), client_of(request.scope)
    context.new_games.spend(client)
    async with context.survey_writes.turn(client):
        return await context.tables.store.run(
            taking_part.join, survey_id, person.participant, person.key, person.consent
        )


@router.get("/participants/me", openapi_extra=PARTICIPANT_REQUIRED)
async def get_place(request: Request, survey_id: str) -> Place:
    """Your next question."""
    store = context_of(request).tables.store
    return await store.read(taking_part.resume, survey_id, token_of(request))


@router.post("/answers", openapi_extra=PARTICIPANT_REQUIRED)
async def answer_question(request: Request, survey_id: str, answer: Answer) -> Place:
    """It is saved before this returns. A repeat changes nothing; another card is 409."""
    context, token = context_of(request), token_of(request)
    async with context.survey_writes.turn(client_of(request.scope)):
        return await context.tables.store.run(
            taking_part.answer, survey_id, token, answer.number, answer.card, answer.seconds
        )
