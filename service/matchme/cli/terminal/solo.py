"""One person's seat at a table of bots, played from the keyboard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from anyio.from_thread import BlockingPortal, start_blocking_portal

from matchme.cli.terminal.keyboard import Mistyped, read_action
from matchme.cli.terminal.screen import Quit, Screen
from matchme.decks import load_deck
from matchme.game.errors import Refusal
from matchme.game.options import Options, check_seat_count
from matchme.game.view import SeatView
from matchme.languages.messages import word_refusal
from matchme.tables.service import Tables, Ticket, open_tables
from matchme.teammates.roster import started_roster


def play_solo(
    options: Options, name: str, bots: int, spec: str, human_like: bool, db: str | None
) -> None:
    check_seat_count(1 + bots)
    screen = Screen(load_deck(options.deck, options.language))
    # The table runs in a thread of its own, so that bots think while the person does.
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(_tables(db, spec)) as tables,
        suppress(Quit),
    ):
        create = partial(tables.create, bots=bots, teammate=spec, human_like=human_like)
        ticket = portal.call(create, options, name)
        tables.roster.encoder.load_in_background(quietly=True)
        screen.welcome(options.turns)
        while True:
            _Seat(portal, tables, ticket, screen).play_to_the_reveal()
            if not screen.wants_more():
                return
            ticket = portal.call(tables.rematch, *ticket)


@asynccontextmanager
async def _tables(db: str | None, spec: str) -> AsyncIterator[Tables]:
    async with started_roster([spec]) as roster, open_tables(db, roster, {spec: spec}) as tables:
        yield tables


@dataclass
class _Seat:
    portal: BlockingPortal
    tables: Tables
    ticket: Ticket
    screen: Screen

    def play_to_the_reveal(self) -> None:
        snapshot = self.portal.call(self.tables.look, self.ticket.game_id)
        while (table := snapshot.public) and table.result is None:
            view = SeatView(snapshot.table.deck, table, snapshot.private(0))
            if view.mine.legal_actions:
                self.screen.show(view, None, None)
                self._act(view)
            with self.screen.waiting():
                snapshot = self.portal.call(self.tables.wait, self.ticket.game_id, snapshot.version)
        assert table
        self.screen.reveal(table, snapshot.reasons)

    def _act(self, view: SeatView) -> None:
        while True:
            try:
                action = read_action(self.screen.ask(view), view, self.screen.messages)
                self.portal.call(self.tables.act, *self.ticket, action)
                return
            except Mistyped as mistake:
                self.screen.refuse(str(mistake))
            except Refusal as refusal:
                self.screen.refuse(word_refusal(refusal, view.deck.language.id))
