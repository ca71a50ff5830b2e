"""What a client may know of a table: the game's own views, and who sits where."""

from dataclasses import dataclass
from typing import Literal

from matchme.game.cards import Side
from matchme.game.view import PrivateView, PublicView, private_view, public_view
from matchme.tables.state.table import Table
from matchme.teammates.bot import Reason


@dataclass(frozen=True, slots=True)
class SeatInfo:
    name: str | None
    kind: Literal["person", "bot", "open"]
    teammate: str | None
    """Which teammate plays this seat, if a bot does."""
    stand_in: bool


@dataclass(frozen=True, slots=True)
class TableOptions:
    teammate: str
    human_like: bool
    side: Side
    level: int | None
    hand_size: int
    own_subjects: int


@dataclass(frozen=True, slots=True)
class Seating:
    game_id: str
    seats: tuple[SeatInfo, ...]
    host: int
    options: TableOptions
    rematch: str | None


class Snapshot:
    """One saved version of a table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.version = table.version

    def seat_of(self, token: str | None) -> int | None:
        """None for a spectator. Raises `BadToken`."""
        return None if token is None else self.table.seat_of(token)

    @property
    def public(self) -> PublicView | None:
        """None in the lobby."""
        return public_view(self.table.game) if self.table.game else None

    def private(self, seat: int | None) -> PrivateView:
        game = self.table.game
        return PrivateView(seat) if seat is None or game is None else private_view(game, seat)

    @property
    def seating(self) -> Seating:
        table, opened, options = self.table, self.table.opened, self.table.opened.options
        seats = (
            SeatInfo(
                seat.name or None,
                seat.kind,
                opened.teammate if seat.played_by_bot else None,
                seat.stand_in,
            )
            for seat in table.seats
        )
        return Seating(
            game_id=table.id,
            seats=tuple(seats),
            host=table.host,
            options=TableOptions(
                teammate=opened.teammate,
                human_like=opened.human_like,
                side=options.side,
                level=options.level,
                hand_size=options.hand_size,
                own_subjects=len(options.subjects),
            ),
            rematch=opened.next_id if table.rematched else None,
        )

    @property
    def reasons(self) -> list[list[Reason | None]]:
        """By turn, then seat. Empty until the reveal."""
        table = self.table
        turns = table.game.turns if table.game and table.finished else ()
        return [
            [table.reasons.get((turn.number, seat)) for seat in range(len(table.seats))]
            for turn in turns
        ]
