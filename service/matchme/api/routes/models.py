"""The bodies of the games' requests, and of their answers other than the view."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, StrictInt
from pydantic_core import PydanticCustomError

from matchme.api.routes.invites import Invite
from matchme.decks.folder import MAX_CARDS
from matchme.game.actions import Choose, Play, Redraw, Say
from matchme.game.cards import ClueMode, Side
from matchme.game.options import MAX_OWN_SUBJECTS, MAX_SEATS, TURNS
from matchme.game.text import MAX_NAME_LENGTH, MAX_WORD_LENGTH
from matchme.languages import DEFAULT_LANGUAGE
from matchme.tables.service import MAX_TURN_SECONDS
from matchme.tables.state.seats import DEFAULT_NAME


def _with_whole_numbers(action: Any) -> Any:
    """Pydantic would read `true` as turn 1."""
    for name in ("turn", "index") if isinstance(action, dict) else ():
        if type(action.get(name, 0)) is not int:
            raise PydanticCustomError("int_type", f"{name} must be a whole number")
    return action


_WHOLE = BeforeValidator(_with_whole_numbers)
PostedAction = (
    Annotated[Redraw, _WHOLE]
    | Annotated[Choose, _WHOLE]
    | Annotated[Say, _WHOLE]
    | Annotated[Play, _WHOLE]
)

# The rules check these limits and explain them; the schema only states them.
_Name = Annotated[str, Field(json_schema_extra={"minLength": 1, "maxLength": MAX_NAME_LENGTH})]
_Word = Annotated[str, Field(json_schema_extra={"minLength": 1, "maxLength": MAX_WORD_LENGTH})]
_Count = Annotated[StrictInt, Field(json_schema_extra={"minimum": 0, "maximum": MAX_SEATS - 1})]
_Seconds = Annotated[
    StrictInt, Field(json_schema_extra={"minimum": 1, "maximum": MAX_TURN_SECONDS})
]

_DeckId = Annotated[str, Field(description="An id from `GET /v1/decks`.", examples=["color"])]
_Language = Annotated[str, Field(description="An id from `GET /v1/decks`.", examples=["en"])]
_Card = Annotated[str, Field(max_length=MAX_WORD_LENGTH, examples=["pale_blue"])]
_Date = Annotated[
    str, Field(description='The player\'s date as YYYY-MM-DD, or "today".', examples=["today"])
]
_PlayerKey = Annotated[
    str,
    Field(
        min_length=16,
        max_length=128,
        description="A secret that the client makes up and keeps. With it, a table knows this "
        "person again, and bots remember their revealed picks.",
        examples=["4f9d2c7be1a84630b5c0"],
    ),
]


class _Strict(BaseModel):
    """A mistyped option is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class GameOptions(_Strict):
    deck: _DeckId = "color"
    language: _Language = DEFAULT_LANGUAGE
    bots: _Count | None = Field(
        None, description="For a new game, by default 2, or 0 if a seat is left open."
    )
    teammate: str = Field("default", description="A name from `GET /v1/teammates`.")
    human_like: StrictBool = Field(False, description="Bots vary their picks as people do.")
    characters: StrictBool = Field(True, description="Bots have their own tastes and interests.")
    clue_mode: ClueMode | None = Field(None, description="By default, the deck's own.")
    side: Side = "regular"
    level: StrictInt | None = Field(None, description="One level for every turn.")
    hand_size: StrictInt | None = None
    turns: StrictInt = TURNS
    removed: list[_Card] | None = Field(
        None, max_length=MAX_CARDS, description="The cards that are out, in place of a draw."
    )
    subjects: list[Annotated[list[_Word], Field(fail_fast=True)]] = Field(
        [],
        fail_fast=True,
        description="The table's own subject cards, each its topics by level.",
        json_schema_extra={"maxItems": MAX_OWN_SUBJECTS},
    )
    turn_seconds: _Seconds | None = Field(
        None, description="After this long, a stand-in gives the clue or plays the card."
    )


class NewGame(GameOptions):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"deck": "color", "name": "Ann", "bots": 2},
                {"deck": "shape", "name": "Ann", "bots": 1, "open_seats": 2, "side": "hard"},
                {"deck": "color", "language": "es", "name": "Ana", "daily": "today"},
            ]
        }
    )

    name: _Name = DEFAULT_NAME
    open_seats: _Count = 0
    daily: _Date | None = None
    player_key: _PlayerKey | None = None


class NewSeat(_Strict):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "Bo"}]})

    name: _Name
    player_key: _PlayerKey | None = None
    wait: StrictBool = Field(False, description="If no seat is open, take one in the next game.")


class SeatOwner(_Strict):
    player_key: _PlayerKey


class Start(_Strict):
    bots: _Count | None = Field(None, description="By default, a bot takes each open seat.")


class SeatCode(_Strict):
    code: str


class DailyQuestion(_Strict):
    deck: _DeckId = "color"
    language: _Language = DEFAULT_LANGUAGE
    date: _Date = "today"
    player_key: _PlayerKey | None = None


class GameId(BaseModel):
    game_id: str = Field(examples=["9c1e5a7b30d24f68a1b2c3d4"])


class GameTicket(GameId):
    token: str = Field(description="Send it as `Authorization: Bearer`.")


class SeatLink(Invite):
    code: str = Field(description="Also in the URL's fragment.")
    expires_in: int = Field(description="Seconds.")
