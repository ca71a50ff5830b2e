"""One person's seat at a table of bots, played from the keyboard."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from time import sleep
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal

from matchme.cli.terminal.daily import show_daily_result
from matchme.cli.terminal.keyboard import Mistyped, read_action
from matchme.cli.terminal.screen import Quit, Screen
from matchme.decks import Catalog
from matchme.game.actions import Action
from matchme.game.cards import Deck
from matchme.game.errors import Refusal
from matchme.game.options import Options
from matchme.game.view import SeatView
from matchme.languages.messages import word_refusal
from matchme.tables.errors import BotsNotReady
from matchme.tables.service import Tables, Ticket, open_tables
from matchme.teammates.roster import started_roster
from matchme.teammates.spec import named_specs, parse_spec

_YOUR_SEAT = 0
_PROGRESS_SECONDS = 0.2


@dataclass(frozen=True)
class Seating:
    """Who plays."""

    name: str
    player_key: str | None
    bots: int
    teammate: str
    human_like: bool
    characters: bool


@dataclass(frozen=True)
class SoloTable:
    portal: BlockingPortal
    tables: Tables
    screen: Screen
    seating: Seating

    def play(self, options: Options) -> None:
        create = partial(self.tables.create, options, self.seating.name, **self._seats())
        ticket = self.portal.call(create)
        self._welcome(ticket)
        self._play_to_the_reveal(ticket)
        while self.screen.wants_more():
            ticket = self.portal.call(self.tables.rematch, *ticket)
            self._play_to_the_reveal(ticket)

    def play_daily(self, day: date) -> None:
        daily, deck = self.tables.daily, self.screen.deck
        ticket = self.portal.call(
            partial(daily.play, deck, day, self.seating.name, **self._seats())
        )
        self._welcome(ticket)
        self.screen.tell("daily.title", "bold", date=day)
        attempt = self.portal.call(self.tables.look, ticket.game_id).table.opened.daily
        if attempt and not attempt.counts:
            self.screen.tell("daily.practice", "yellow")
        self._play_to_the_reveal(ticket)
        show_daily_result(self.screen, self.portal.call(daily.result, *ticket))

    def forget_player(self) -> None:
        if self.seating.player_key:
            self.portal.call(self.tables.erase_memory, self.seating.player_key)
        self.screen.tell("forgotten")

    def _seats(self) -> dict[str, Any]:
        seating = self.seating
        return {
            "bots": seating.bots,
            "teammate": parse_spec(seating.teammate).label,
            "human_like": seating.human_like,
            "characters": seating.characters,
            "player_key": seating.player_key,
        }

    def _welcome(self, ticket: Ticket) -> None:
        self.tables.roster.encoder.load_in_background(quietly=True)
        table = self.portal.call(self.tables.look, ticket.game_id).public
        assert table
        self.screen.welcome(table.turns)
        if self.seating.characters:
            self.screen.introduce(table.names[_YOUR_SEAT + 1 :])

    def _play_to_the_reveal(self, ticket: Ticket) -> None:
        snapshot = self.portal.call(self.tables.look, ticket.game_id)
        while (table := snapshot.public) and table.result is None:
            view = SeatView(self.screen.deck, table, snapshot.private(_YOUR_SEAT))
            if view.mine.legal_actions:
                said = snapshot.view(ticket.token).said
                note = said[-1].note if table.word is not None else None
                self.screen.show(view, note, self.tables.roster.encoder.downloaded)
                self._act(ticket, view)
            with self.screen.waiting():
                snapshot = self.portal.call(self.tables.wait, ticket.game_id, snapshot.version)
        assert table
        self.screen.reveal(table, snapshot.reasons)

    def _act(self, ticket: Ticket, view: SeatView) -> None:
        unreadable: Action | None = None
        while True:
            typed = self.screen.ask(view)
            try:
                if unreadable and not typed.strip():
                    self._wait_for_the_download()
                    action = unreadable
                else:
                    action = read_action(typed, view, self.screen.messages)
                self.portal.call(self.tables.act, *ticket, action)
                return
            except BotsNotReady:
                unreadable = action
                self.screen.tell("not_ready", "yellow")
            except Mistyped as mistake:
                self.screen.refuse(str(mistake))
            except Refusal as refusal:
                self.screen.refuse(word_refusal(refusal, view.deck.language.id))

    def _wait_for_the_download(self) -> None:
        with self.screen.waiting() as status:
            while (downloaded := self.tables.roster.encoder.downloaded) is not None:
                status.update(self.screen.messages("waiting.download", percent=f"{downloaded}%"))
                sleep(_PROGRESS_SECONDS)


@contextmanager
def solo_table(
    catalog: Catalog, deck: Deck, seating: Seating, db: str | None
) -> Iterator[SoloTable]:
    """The table runs in a thread of its own, so that bots think while the person does."""

    @asynccontextmanager
    async def opened() -> AsyncIterator[Tables]:
        teammates = named_specs([seating.teammate])
        async with (
            started_roster(teammates.values()) as roster,
            open_tables(db, roster, teammates, catalog=catalog) as tables,
        ):
            yield tables

    # psycopg refuses the loop that Windows would choose.
    loop = {"loop_factory": asyncio.SelectorEventLoop}
    with (
        start_blocking_portal(backend_options=loop) as portal,
        portal.wrap_async_context_manager(opened()) as tables,
        suppress(Quit),
    ):
        yield SoloTable(portal, tables, Screen(deck), seating)
