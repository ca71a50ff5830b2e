"""The bodies of requests and answers."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from matchme.game.actions import Action
from matchme.game.cards import ClueMode, Side, Special, Subject
from matchme.game.options import MAX_OWN_SUBJECTS, MAX_SEATS, TURNS
from matchme.game.text import MAX_NAME_LENGTH, MAX_WORD_LENGTH
from matchme.game.view import Said
from matchme.tables.state.views import SeatInfo, TableOptions
from matchme.teammates.bot import Reason
from matchme.teammates.suggestions import Suggestion

MAX_WORDS = 256

# The rules check these limits and explain them; the schema only states them.
_DeckId = Annotated[str, Field(json_schema_extra={"enum": ["color", "shape"]})]
_Name = Annotated[str, Field(json_schema_extra={"minLength": 1, "maxLength": MAX_NAME_LENGTH})]
_Word = Annotated[str, Field(json_schema_extra={"minLength": 1, "maxLength": MAX_WORD_LENGTH})]
_Count = Annotated[StrictInt, Field(json_schema_extra={"minimum": 0, "maximum": MAX_SEATS - 1})]

_Card = Annotated[str, Field(max_length=MAX_WORD_LENGTH, examples=["pale_blue"])]
_Teammate = Annotated[str, Field(description="A name from `GET /v1/teammates`.")]
_PlayerKey = Annotated[
    str,
    Field(
        min_length=16,
        max_length=128,
        description="A secret that the client makes up and keeps. With it, bots remember this "
        "person's revealed picks.",
        examples=["4f9d2c7be1a84630b5c0"],
    ),
]
_GameId = Annotated[str, Field(examples=["9c1e5a7b30d24f68a1b2c3d4"])]
_Token = Annotated[str, Field(description="Send it as `Authorization: Bearer`.")]
PostedAction = Annotated[Action, Field(discriminator="type")]


class _Strict(BaseModel):
    """A mistyped option is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class NewGame(_Strict):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"deck": "color", "name": "Ann", "bots": 2},
                {"deck": "shape", "name": "Ann", "bots": 1, "open_seats": 2, "side": "hard"},
            ]
        }
    )

    deck: _DeckId = "color"
    name: _Name = "Guest"
    bots: _Count | None = Field(None, description="By default 2, or 0 if a seat is left open.")
    open_seats: _Count = 0
    teammate: _Teammate = "default"
    human_like: StrictBool = Field(False, description="Bots vary their picks as people do.")
    clue_mode: ClueMode | None = Field(None, description="By default, the deck's own.")
    side: Side = "regular"
    level: StrictInt | None = Field(None, description="One level for every turn.")
    hand_size: StrictInt | None = None
    turns: StrictInt = TURNS
    subjects: list[Annotated[list[_Word], Field(fail_fast=True)]] = Field(
        [],
        fail_fast=True,
        description="The table's own subject cards, each its topics by level.",
        json_schema_extra={"maxItems": MAX_OWN_SUBJECTS},
    )
    player_key: _PlayerKey | None = None


class NewSeat(_Strict):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "Bo"}]})

    name: _Name
    player_key: _PlayerKey | None = None


class Player(_Strict):
    player_key: _PlayerKey


class Words(_Strict):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"deck": "color", "words": ["banana", "jealousy"]}]}
    )

    deck: _DeckId = "color"
    words: list[_Word] = Field(max_length=MAX_WORDS)
    hand: list[_Card] | None = Field(None, max_length=64, description="By default, the whole deck.")
    topic: _Word | None = Field(None, description="Settles a word with two senses.")
    teammate: _Teammate = "default"


class Suggestions(BaseModel):
    suggestions: list[Suggestion]


class GameTicket(BaseModel):
    game_id: _GameId
    token: _Token


class SeatTicket(BaseModel):
    token: _Token


class Invite(BaseModel):
    url: str = Field(examples=["http://192.168.1.20:8000/?game=9c1e5a7b30d24f68a1b2c3d4"])
    qr: str = Field(description="The URL as a QR code, in SVG.")
    local_only: bool = Field(description="Whether only the server's own machine can open it.")


class Teammates(BaseModel):
    teammates: list[str] = Field(examples=[["default", "random"]])


class Health(BaseModel):
    status: Literal["ok"]


class Readiness(BaseModel):
    encoder: Literal["loading", "ready", "failed", "off"]
    detail: str = Field(examples=["The encoder is ready."])


class TurnResult(_Strict):
    leader: int
    level: int
    topic: str
    special: Special | None
    word: str
    picks: list[str] = Field(description="Card ids, in seat order.", examples=[["red", "red"]])
    matched: bool
    reasons: list[Reason | None] = Field(description="In seat order; null for a person's pick.")


class GameResult(_Strict):
    won: bool
    turns: list[TurnResult]


class View(_Strict):
    """All that one seat, or a spectator, may know. In the lobby the undealt parts are empty."""

    game_id: _GameId
    version: int = Field(description="Grows with every change.", examples=[7])
    phase: Literal["lobby", "clue", "pick", "finished"]
    deck: _DeckId
    clue_mode: ClueMode
    options: TableOptions
    seats: list[SeatInfo]
    host: int = Field(description="The seat that may start the game.")
    names: list[str] = Field(examples=[["Ann", "Ada"]])
    turn: int = Field(description="From 1.", examples=[2])
    turns: int = Field(examples=[5])
    level: int | None
    leader: int | None = Field(description="The turn player's seat.")
    dealt: list[str] = Field(description="The cards that every hand began with.")
    removed: list[str]
    subject: Subject | None = Field(description="The subject card that lies face up.")
    topic: str | None = Field(examples=["Fruit"])
    special: Special | None
    word: str | None = Field(description="This turn's, once said.", examples=["cherry"])
    said: list[Said] = Field(description="Every word so far.")
    face_down: list[int] = Field(description="How many cards each seat has played.")
    result: GameResult | None = Field(description="Null until the game is finished.")
    rematch: str | None = Field(description="The id of the game that follows this one.")
    seat: int | None = Field(description="Yours; null for a spectator.")
    hand: list[str] = Field(examples=[["red", "pale_blue"]])
    played: list[str] = Field(description="Your own face-down cards.")
    choices: list[Subject] = Field(description="The two subject cards for you to choose between.")
    legal_actions: list[PostedAction] = Field(
        description="Ready to post, once an empty `word` is filled in.",
        examples=[[{"type": "play", "turn": 2, "card": "red"}]],
    )
