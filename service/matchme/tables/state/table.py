"""One game at a table, as its events leave it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from matchme.game.cards import Deck
from matchme.game.rules import Game
from matchme.tables.errors import BadToken, NotAllowed
from matchme.tables.state.events import (
    Configured,
    Dealt,
    Event,
    Moved,
    Opened,
    Rematched,
    Seated,
    Setup,
)
from matchme.tables.state.seats import Seat, digest
from matchme.teammates.bot import Reason


class Viewer(NamedTuple):
    """Where a token's holder is. A spectator is nowhere."""

    seat: int | None = None
    waiting_place: int | None = None


class BotStep(NamedTuple):
    """A seat that a bot is to play, and how far the turn has come: what its move answers."""

    seat: int
    turn: int
    redrawn: bool
    chosen: int | None
    word: str | None
    not_before: float
    """For a person's seat, when the turn timer runs out. Otherwise 0."""


@dataclass(frozen=True, slots=True)
class Table:
    """The whole state, secrets included. Clients get a view of it."""

    id: str
    opened: Opened
    setup: Setup
    seats: tuple[Seat, ...]
    waiting: tuple[Seat, ...] = ()
    """Those who have asked for a seat in the next game."""
    version: int = 1
    """How many events there have been."""
    game: Game | None = None
    step_began_at: float = 0
    """When this turn's word, or its cards, were first awaited."""
    clues: Mapping[int, Moved] = field(default_factory=dict)
    """By turn, the move that settled its word."""
    reasons: Mapping[tuple[int, int], Reason] = field(default_factory=dict)
    """By turn and seat, for each card that a bot played."""
    next_setup: Configured | None = None
    rematch: str | None = None

    @property
    def deck(self) -> Deck:
        return self.setup.deck

    @property
    def finished(self) -> bool:
        return self.game is not None and self.game.phase == "finished"

    @property
    def host(self) -> int:
        """The first person who is present, so that an absent host blocks nobody."""
        members = [number for number, seat in enumerate(self.seats) if seat.is_member]
        return min(members, key=lambda number: self.seats[number].stand_in, default=0)

    @property
    def deadline(self) -> float | None:
        """When the turn timer runs out."""
        if self.setup.turn_seconds is None or self.game is None or self.finished:
            return None
        return self.step_began_at + self.setup.turn_seconds

    def viewer(self, token: str | None) -> Viewer:
        """Raises `BadToken`."""
        if token is None:
            return Viewer()
        token_hash = digest("token", token)
        for number, seat in enumerate(self.seats):
            if token_hash in seat.token_hashes:
                return Viewer(seat=number)
        for place, seat in enumerate(self.waiting):
            if token_hash in seat.token_hashes:
                return Viewer(waiting_place=place)
        raise BadToken("This token holds no seat in this game.")

    def seat_of(self, token: str) -> int:
        seat = self.viewer(token).seat
        if seat is None:
            raise NotAllowed("Your seat begins with the next game.", reason="waiting")
        return seat

    def bot_steps(self) -> list[BotStep]:
        """The moves that bots owe: now, or once the turn timer has run out."""
        if (game := self.game) is None:
            return []
        turn, deadline = game.turn, self.deadline
        return [
            BotStep(number, turn.number, turn.redrawn, turn.chosen, turn.word, not_before)
            for number, seat in enumerate(self.seats)
            if (not_before := 0 if seat.played_by_bot else deadline) is not None
            and game.legal_actions(number)
        ]

    def after(self, event: Event) -> "Table":
        version = self.version + 1
        match event:
            case Moved():
                assert self.game
                return self.after_move(event, self.game.accept(event.seat, event.action))
            case Seated():
                return replace(self, version=version, seats=event.seats, waiting=event.waiting)
            case Configured() if self.game is None:
                return replace(self, version=version, setup=event.setup)
            case Configured():
                return replace(self, version=version, next_setup=event)
            case Dealt():
                game = Game.start(self.deck, event.deal)
                return replace(self, version=version, game=game, step_began_at=event.at)
            case Rematched():
                return replace(self, version=version, rematch=event.next_id)
        raise ValueError("A game is opened only once.")

    def after_move(self, move: Moved, game: Game) -> "Table":
        """`game` is the game with this move made."""
        assert self.game
        before, clues, reasons = self.game.turn, self.clues, self.reasons
        settles_word = before.word is None and game.turn.word is not None
        if settles_word:
            clues = {**clues, before.number: move}
        if move.reason:
            reasons = {**reasons, (before.number, move.seat): move.reason}
        begins_step = settles_word or game.turn.number != before.number
        return replace(
            self,
            version=self.version + 1,
            game=game,
            step_began_at=move.at if begins_step else self.step_began_at,
            clues=clues,
            reasons=reasons,
        )


def replay(game_id: str, events: Iterable[Event], table: Table | None = None) -> Table | None:
    """The table once these further events have happened."""
    for event in events:
        if isinstance(event, Opened):
            table = Table(game_id, event, event.setup, event.seats)
        else:
            assert table
            table = table.after(event)
    return table
