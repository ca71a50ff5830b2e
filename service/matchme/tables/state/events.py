"""What happens at a table. A stored game is these, in order, as JSON.

A change to these types, or to those inside them, must still read what is already stored.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter

from matchme.game.actions import Action
from matchme.game.cards import Deck
from matchme.game.deal import Deal
from matchme.game.options import Options
from matchme.tables.state.decks import deck_hash
from matchme.tables.state.seats import Seat
from matchme.teammates.bot import ClueNote, Reason

_DeckByHash = Annotated[
    Deck,
    PlainValidator(lambda stored_hash, info: info.context(stored_hash)),
    PlainSerializer(deck_hash, str),
]


@dataclass(frozen=True, slots=True)
class Setup:
    """All that the host decides about a game, but for who plays."""

    deck: _DeckByHash
    options: Options
    teammate: str = "default"
    human_like: bool = False
    characters: bool = True
    turn_seconds: int | None = None


@dataclass(frozen=True, slots=True)
class DailyAttempt:
    date: date
    words: tuple[str, ...]
    counts: bool
    """Whether it is a known player's first attempt."""


@dataclass(frozen=True, slots=True)
class Opened:
    setup: Setup
    seats: tuple[Seat, ...]
    table_id: str
    """The id of the table's first game."""
    number: int = 1
    """Which of the table's games this is."""
    seen: tuple[int, ...] = ()
    """The subject cards drawn in the table's earlier games, oldest first."""
    daily: DailyAttempt | None = None
    event: Literal["opened"] = "opened"


@dataclass(frozen=True, slots=True)
class Seated:
    """Someone came, left, was stood in for or came back."""

    seats: tuple[Seat, ...]
    waiting: tuple[Seat, ...] = ()
    event: Literal["seated"] = "seated"


@dataclass(frozen=True, slots=True)
class Configured:
    """In the lobby, for this game. After the reveal, for the next."""

    setup: Setup
    bots: int | None = None
    event: Literal["configured"] = "configured"


@dataclass(frozen=True, slots=True)
class Dealt:
    deal: Deal
    at: float = 0
    event: Literal["dealt"] = "dealt"


@dataclass(frozen=True, slots=True)
class Moved:
    seat: int
    action: Annotated[Action, Field(discriminator="type")]
    reason: Reason | None = None
    """Comes with every card that a bot plays, and with no other."""
    note: ClueNote | None = None
    stand_in: bool = False
    """A bot made this move for a person."""
    at: float = 0
    event: Literal["moved"] = "moved"


@dataclass(frozen=True, slots=True)
class Rematched:
    next_id: str
    event: Literal["rematched"] = "rematched"


Event = Opened | Seated | Configured | Dealt | Moved | Rematched

_FORMAT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


def write_event(event: Event) -> str:
    return _FORMAT.dump_json(event).decode()


def read_event(text: str, find_deck: Callable[[str], Deck] | None = None) -> Event:
    """An event with a `Setup` names its deck by a hash, which `find_deck` looks up."""
    return _FORMAT.validate_json(text, context=find_deck)
