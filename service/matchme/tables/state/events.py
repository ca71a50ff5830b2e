"""What happens at a table. A stored game is these, in order, as JSON.

A change to these types, or to those inside them, must still read what is already stored.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from matchme.game.actions import Action
from matchme.game.deal import Deal
from matchme.game.options import Options
from matchme.tables.state.seats import Seat
from matchme.teammates.bot import Reason


@dataclass(frozen=True, slots=True)
class Opened:
    options: Options
    teammate: str
    human_like: bool
    seats: tuple[Seat, ...]
    next_id: str
    """The id that a rematch will have. Settled now, so that racing requests open one game."""
    seen: tuple[int, ...] = ()
    """The subject cards drawn in the games before this rematch, oldest first."""
    event: Literal["opened"] = "opened"


@dataclass(frozen=True, slots=True)
class Seated:
    """A seat was taken, handed to a stand-in, or taken back."""

    number: int
    seat: Seat
    event: Literal["seated"] = "seated"


@dataclass(frozen=True, slots=True)
class Dealt:
    deal: Deal
    event: Literal["dealt"] = "dealt"


@dataclass(frozen=True, slots=True)
class Moved:
    seat: int
    action: Annotated[Action, Field(discriminator="type")]
    reason: Reason | None = None
    """Comes with every card that a bot plays, and with no other."""
    event: Literal["moved"] = "moved"


@dataclass(frozen=True, slots=True)
class Rematched:
    event: Literal["rematched"] = "rematched"


Event = Opened | Seated | Dealt | Moved | Rematched

_FORMAT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


def write_event(event: Event) -> str:
    return _FORMAT.dump_json(event).decode()


def read_event(text: str) -> Event:
    return _FORMAT.validate_json(text)
