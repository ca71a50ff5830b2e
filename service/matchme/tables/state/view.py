"""All that a client may know of a table. The API declares, validates and sends these very types."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, with_config

from matchme.game.actions import Action
from matchme.game.cards import ClueMode, Side, Special, Subject
from matchme.game.view import Said
from matchme.tables.state.seats import SeatKind
from matchme.teammates.bot import ClueNote, Reason

documented = with_config(ConfigDict(use_attribute_docstrings=True, extra="forbid"))
"""The fields' docstrings become the API's reference."""


@documented
@dataclass(frozen=True, slots=True)
class CharacterInfo:
    id: str
    taste: tuple[str, ...]
    """The cards that win its close calls."""
    interests: tuple[str, ...]
    about: str
    """A sentence on its interests, in the table's language."""


@documented
@dataclass(frozen=True, slots=True)
class SeatInfo:
    name: str | None
    kind: SeatKind
    teammate: str | None
    """Which teammate plays this seat, if a bot does."""
    stand_in: bool
    left: bool
    """Gone for good: a bot finishes this game, and the next has no such seat."""
    color: str | None
    """The colour of its face as #rrggbb, if it has a character's name."""
    character: CharacterInfo | None


@documented
@dataclass(frozen=True, slots=True)
class TableOptions:
    teammate: str
    human_like: bool
    characters: bool
    side: Side
    level: int | None
    hand_size: int
    own_subjects: int
    """How many subject cards the table has brought."""
    removed: tuple[str, ...] | None
    """The cards that the host has put out, in place of a random draw."""
    turn_seconds: int | None


@documented
@dataclass(frozen=True, slots=True)
class NextOptions(TableOptions):
    deck: str
    language: str
    clue_mode: ClueMode
    turns: int
    bots: int | None
    """Null keeps the bots that the table has."""


@documented
@dataclass(frozen=True, slots=True)
class DailyInfo:
    date: date
    counts: bool
    """Whether this is a known player's first attempt."""


@documented
@dataclass(frozen=True, slots=True)
class SaidWord(Said):
    note: ClueNote | None
    """`fallback`: the teammate failed, and the lexicon led. `no_example`: it knows none."""
    stand_in: bool
    """A bot gave this clue for a person."""


@documented
@dataclass(frozen=True, slots=True)
class TurnResult(SaidWord):
    picks: Annotated[tuple[str, ...], Field(examples=[["red", "red"]])]
    """Card ids, in seat order."""
    matched: bool
    reasons: tuple[Reason | None, ...]
    """In seat order; null for a person's own pick."""
    stand_ins: tuple[int, ...]
    """The people's seats whose card a bot played."""


@documented
@dataclass(frozen=True, slots=True)
class GameResult:
    won: bool
    turns: tuple[TurnResult, ...]


@documented
@dataclass(slots=True, kw_only=True)
class View:
    """All that one seat, or a spectator, may know. In the lobby the undealt parts are empty."""

    game_id: Annotated[str, Field(examples=["9c1e5a7b30d24f68a1b2c3d4"])]
    table_id: str
    """The same for a game and all its rematches."""
    version: Annotated[int, Field(examples=[7])]
    """Grows with every change."""
    phase: Literal["lobby", "clue", "pick", "finished"]
    deck: Annotated[str, Field(examples=["color"])]
    language: Annotated[str, Field(examples=["en"])]
    clue_mode: ClueMode
    options: TableOptions
    next_options: NextOptions | None
    """What the host has set for the rematch."""
    daily: DailyInfo | None
    seats: tuple[SeatInfo, ...]
    waiting: tuple[str, ...]
    """The names of those who get a seat in the next game."""
    host: int
    """The seat that may start the game, change its options and remove others."""
    names: Annotated[tuple[str, ...], Field(examples=[["Ann", "Ada"]])]
    turn: Annotated[int, Field(examples=[2])]
    """From 1."""
    turns: Annotated[int, Field(examples=[5])]
    level: int | None
    leader: int | None
    """The turn player's seat."""
    seconds_left: float | None
    """Until a stand-in plays for whoever is awaited. Null without a turn timer."""
    dealt: tuple[str, ...]
    """The cards that every hand began with."""
    removed: tuple[str, ...]
    subject: Subject | None
    """The subject card that lies face up."""
    topic: Annotated[str | None, Field(examples=["Fruit"])]
    special: Special | None
    word: Annotated[str | None, Field(examples=["cherry"])]
    """This turn's, once said."""
    said: tuple[SaidWord, ...]
    """Every word so far."""
    face_down: tuple[int, ...]
    """How many cards each seat has played."""
    result: GameResult | None
    """Null until the game is finished."""
    rematch: str | None
    """The id of the game that follows this one."""
    seat: int | None
    """Yours; null for a spectator."""
    waiting_place: int | None
    """Your index in `waiting`."""
    hand: Annotated[tuple[str, ...], Field(examples=[["red", "pale_blue"]])]
    played: tuple[str, ...]
    """Your own face-down cards."""
    choices: tuple[Subject, ...]
    """The two subject cards for you to choose between."""
    legal_actions: Annotated[
        tuple[Annotated[Action, Field(discriminator="type")], ...],
        Field(examples=[[{"type": "play", "turn": 2, "card": "red"}]]),
    ]
    """Ready to post, once an empty `word` is filled in."""
