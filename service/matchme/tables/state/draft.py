"""What a request does to a game: opening it, and moves. `lobby` has the rest."""

from dataclasses import replace
from random import SystemRandom

from matchme.game.actions import Action, Play, Say
from matchme.game.cards import Subject, Topic
from matchme.game.deal import Deal, deal
from matchme.game.errors import TooEarly
from matchme.tables.errors import UnknownGame
from matchme.tables.state.events import Dealt, Event, Moved, Opened
from matchme.tables.state.seats import Visitor
from matchme.tables.state.table import BotStep, Table, replay
from matchme.teammates.bot import Move

_NO_SUBJECT = Subject(0, "", (Topic(""),))


class Draft:
    """A game with changes that nobody may see until they are saved.

    Whatever raises a `Refusal` has changed nothing, and a repeat adds no event.
    """

    def __init__(self, game_id: str, saved: Table | None, now: float) -> None:
        self.game_id = game_id
        self.saved = saved
        self.latest = saved
        self.now = now
        self.events: list[Event] = []
        self.newcomers: list[Visitor] = []
        self.rematch: Draft | None = None
        """The table's next game, which is saved together with this one."""

    @property
    def table(self) -> Table:
        if self.latest is None:
            raise UnknownGame
        return self.latest

    @property
    def saved_version(self) -> int:
        return self.saved.version if self.saved else 0

    @property
    def ends_game(self) -> bool:
        return self.table.finished and not (self.saved and self.saved.finished)

    def to_save(self) -> list["Draft"]:
        """This draft if it holds anything new, and the rematch that it opens."""
        return [draft for draft in (self, self.rematch) if draft and draft.events]

    def add(self, event: Event) -> None:
        self.latest = replay(self.game_id, [event], self.latest)
        self.events.append(event)

    def open(self, opened: Opened, *newcomers: Visitor) -> None:
        if self.latest is None:
            self.add(opened)
            self.newcomers += newcomers
            self.deal_if_full()

    def deal_if_full(self) -> None:
        table = self.table
        if table.game is None and all(seat.kind != "open" for seat in table.seats):
            self.add(Dealt(_deal(table), self.now))

    def move(self, seat: int, action: Action) -> None:
        self._move(Moved(seat, action, at=self.now))

    def move_for(self, step: BotStep, move: Move) -> None:
        """A bot's move, unless the seat's owner is back or the turn has gone on meanwhile."""
        if step in self.table.bot_steps():
            stand_in = self.table.seats[step.seat].kind == "person"
            self._move(
                Moved(step.seat, move.action, move.reason, move.clue_note, stand_in, self.now)
            )

    def _move(self, move: Moved) -> None:
        table, action = self.table, move.action
        if table.game is None:
            raise TooEarly("The game has not begun: a seat is still open.", reason="lobby")
        game = table.game.apply(move.seat, action)
        if game is table.game:
            return
        # What is saved is what the table saw, not how it was typed.
        if isinstance(action, Play) and action.card not in game.deal.hand:
            move = replace(move, action=Play(action.turn, game.deck.card(action.card).id))
        elif isinstance(action, Say) and game.turn.word:
            move = replace(move, action=Say(action.turn, game.turn.word))
        self.latest = table.after_move(move, game)
        self.events.append(move)


def _deal(table: Table) -> Deal:
    names = [seat.name for seat in table.seats]
    dealt = deal(table.deck, table.setup.options, names, SystemRandom(), table.opened.seen)
    if table.opened.daily is None:
        return dealt
    bots = [number for number, seat in enumerate(table.seats) if seat.kind == "bot"]
    words = table.opened.daily.words
    script = tuple((bots[turn % len(bots)], word) for turn, word in enumerate(words))
    return replace(dealt, script=script, pile=(_NO_SUBJECT,) * len(words))
