"""A table as its events leave it, and what each request does to it. Nothing here waits or saves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import SystemRandom
from typing import Self

from matchme.decks import load_deck
from matchme.game.actions import Action, Play, Say
from matchme.game.cards import Deck
from matchme.game.deal import deal
from matchme.game.errors import TooEarly
from matchme.game.rules import Game
from matchme.tables import errors
from matchme.tables.state.events import Dealt, Event, Moved, Opened, Rematched, Seated
from matchme.tables.state.seats import Seat, bot_seat, digest, new_game_id, person_seat
from matchme.teammates.bot import Reason

_LAST_VERSION_FOR_HANDOVERS = 500
"""The longest game takes under 200 events. Only handovers can add more, and each is replayed."""


@dataclass(frozen=True, slots=True)
class Table:
    """The whole state, secrets included. Clients get a view of it."""

    id: str
    opened: Opened
    seats: tuple[Seat, ...]
    version: int = 1
    """How many events there have been."""
    game: Game | None = None
    reasons: Mapping[tuple[int, int], Reason] = field(default_factory=dict)
    """By turn and seat, for each card that a bot played."""
    rematched: bool = False

    @property
    def deck(self) -> Deck:
        return load_deck(self.opened.options.deck, self.opened.options.language)

    @property
    def finished(self) -> bool:
        return self.game is not None and self.game.phase == "finished"

    @property
    def host(self) -> int:
        """The first person who is present, so that an absent host blocks nobody."""
        present = (n for n, s in enumerate(self.seats) if s.kind == "person" and not s.stand_in)
        return next(present, 0)

    def seat_of(self, token: str) -> int:
        token_hash = digest("token", token)
        for number, seat in enumerate(self.seats):
            if seat.token_hash == token_hash:
                return number
        raise errors.BadToken("This token holds no seat in this game.")

    def bots_to_move(self) -> list[int]:
        game = self.game
        return [
            number
            for number, seat in enumerate(self.seats)
            if seat.played_by_bot and game and game.legal_actions(number)
        ]

    def after(self, event: Event) -> Self:
        version = self.version + 1
        match event:
            case Moved():
                assert self.game
                return self.after_move(event, self.game.accept(event.seat, event.action))
            case Seated(number, seat):
                seats = (*self.seats[:number], seat, *self.seats[number + 1 :])
                return replace(self, version=version, seats=seats)
            case Dealt():
                return replace(self, version=version, game=Game.start(self.deck, event.deal))
            case Rematched():
                return replace(self, version=version, rematched=True)
        raise ValueError("A table is opened only once.")

    def after_move(self, move: Moved, game: Game) -> Self:
        reasons = self.reasons
        if move.reason:
            reasons = {**reasons, (move.action.turn, move.seat): move.reason}
        return type(self)(self.id, self.opened, self.seats, self.version + 1, game, reasons)


class Draft:
    """A table with changes that nobody may see until they are saved.

    A method that raises a `Refusal` has changed nothing, and a repeat adds no event.
    """

    def __init__(self, game_id: str, table: Table | None) -> None:
        self.game_id = game_id
        self.latest = table
        self.events: list[Event] = []

    @property
    def table(self) -> Table:
        if self.latest is None:
            raise errors.UnknownGame
        return self.latest

    def add(self, event: Event) -> None:
        if isinstance(event, Opened):
            self.latest = Table(self.game_id, event, event.seats)
        else:
            self.latest = self.table.after(event)
        self.events.append(event)

    def open(self, opened: Opened) -> None:
        if self.latest is None:
            self.add(opened)
            self._deal_if_full()

    def join(self, name: str, token: str, player_key: str | None) -> None:
        seat = person_seat(name, token, player_key, self.table.seats)
        if not (free := self._open_seats()):
            raise errors.TableFull("Every seat is taken, but you are welcome to watch.")
        self.add(Seated(free[0], seat))
        self._deal_if_full()

    def start(self, token: str) -> None:
        table = self.table
        if table.seat_of(token) != table.host and table.game is None:
            raise errors.NotAllowed(f"Only the host, {table.seats[table.host].name}, can start.")
        for number in self._open_seats():
            self.add(Seated(number, bot_seat(self.table.seats)))
        self._deal_if_full()

    def move(self, seat: int, action: Action, reason: Reason | None = None) -> None:
        table = self.table
        if table.game is None:
            raise TooEarly("The game has not begun: a seat is still open.")
        game = table.game.apply(seat, action)
        if game is table.game:
            return
        # What is saved is what the table saw, not how it was typed.
        if isinstance(action, Play):
            action = Play(action.turn, game.deck.card(action.card).id)
        elif isinstance(action, Say) and game.turn.word:
            action = Say(action.turn, game.turn.word)
        event = Moved(seat, action, reason)
        self.latest = table.after_move(event, game)
        self.events.append(event)

    def set_stand_in(self, token: str, number: int, stand_in: bool) -> None:
        table = self.table
        asker = table.seat_of(token)
        if not 0 <= number < len(table.seats) or table.seats[number].kind != "person":
            raise errors.UnknownSeat("No person has that seat.")
        seat = table.seats[number]
        if not stand_in and asker != number:
            raise errors.NotAllowed(f"Only {seat.name} can take this seat back.")
        if seat.stand_in == stand_in:
            return
        if stand_in and table.version > _LAST_VERSION_FOR_HANDOVERS:
            raise errors.TooManyHandovers("Seats have changed hands too often in this game.")
        self.add(Seated(number, replace(seat, stand_in=stand_in)))

    def link_rematch(self) -> None:
        if not self.table.rematched:
            self.add(Rematched())

    def _open_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.table.seats) if seat.kind == "open"]

    def _deal_if_full(self) -> None:
        table = self.table
        if table.game is None and not self._open_seats():
            names = [seat.name for seat in table.seats]
            self.add(
                Dealt(
                    deal(table.deck, table.opened.options, names, SystemRandom(), table.opened.seen)
                )
            )


def rematch_of(table: Table, token: str) -> Opened:
    """The same seats and settings. Whoever asks is back; others keep their stand-ins."""
    asker = table.seat_of(token)
    if table.game is None or not table.finished:
        raise errors.NotFinished("Finish this game before the rematch.")
    seats = [replace(s, stand_in=s.stand_in and n != asker) for n, s in enumerate(table.seats)]
    drawn = [subject.number for subject in table.game.deal.pile[: table.game.drawn]]
    seen = _last_of_each([*table.opened.seen, *drawn])
    return replace(table.opened, seats=tuple(seats), next_id=new_game_id(), seen=seen)


def _last_of_each(numbers: Sequence[int]) -> tuple[int, ...]:
    return tuple(reversed(dict.fromkeys(reversed(numbers))))
