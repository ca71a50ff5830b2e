"""Everything that a client can do at a table. The HTTP API and the terminal game both use this.

Each method returns once its change is saved, or raises a `Refusal` and changes nothing.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial

from matchme.decks import Catalog
from matchme.game.actions import Action, Say
from matchme.game.errors import InvalidOptions
from matchme.game.options import Options
from matchme.tables.bots.thinking import Thinker
from matchme.tables.daily import DailyGames
from matchme.tables.errors import BadToken, BotsNotReady, NotAllowed, Superseded, UnknownGame
from matchme.tables.live.hall import Decide, Hall, TableLimits
from matchme.tables.live.upkeep import running
from matchme.tables.state import lobby
from matchme.tables.state.draft import Draft
from matchme.tables.state.events import Opened, Setup
from matchme.tables.state.seats import Ticket, Visitor, new_game_id, new_token, player_id
from matchme.tables.state.snapshot import Snapshot
from matchme.tables.state.table import Table
from matchme.tables.storage import forgetting, games
from matchme.tables.storage.database import open_database
from matchme.tables.storage.decks import DeckShelf
from matchme.tables.storage.store import Store
from matchme.teammates.errors import UnknownTeammate
from matchme.teammates.roster import Roster

__all__ = ["MAX_TURN_SECONDS", "Tables", "Ticket", "open_tables"]

MAX_TURN_SECONDS = 3600
_WARNINGS_KEPT = 1000


class Tables:
    def __init__(
        self,
        store: Store,
        roster: Roster,
        teammates: Mapping[str, str],
        limits: TableLimits,
        catalog: Catalog,
    ) -> None:
        self.store = store
        self.roster = roster
        self.catalog = catalog
        self.teammates = {"default": "default", "random": "random", **teammates}
        """The spec behind each name that a client may use."""
        decks = DeckShelf(store, catalog)
        self.hall = Hall(store, decks, Thinker(roster, self.teammates, limits.bot_seconds), limits)
        self.daily = DailyGames(self.hall, roster.default)
        self._warned: deque[tuple[str, Action]] = deque(maxlen=_WARNINGS_KEPT)

    def spec_of(self, teammate: str) -> str:
        if teammate not in self.teammates:
            raise UnknownTeammate(
                f"This server has no such teammate. It has {', '.join(self.teammates)}.",
                teammates=list(self.teammates),
            )
        return self.teammates[teammate]

    def setup(
        self,
        options: Options,
        *,
        teammate: str = "default",
        human_like: bool = False,
        characters: bool = True,
        turn_seconds: int | None = None,
    ) -> Setup:
        """A game's settings, once this server is seen to offer them."""
        self.spec_of(teammate)
        if turn_seconds is not None and not 1 <= turn_seconds <= MAX_TURN_SECONDS:
            sentence = f"A turn timer runs for 1 to {MAX_TURN_SECONDS:,} seconds."
            raise InvalidOptions(sentence, reason="turn_seconds", most=MAX_TURN_SECONDS)
        deck = self.catalog.deck(options.deck, options.language)
        return Setup(deck, options, teammate, human_like, characters, turn_seconds)

    async def create(
        self,
        options: Options,
        name: str,
        *,
        bots: int,
        open_seats: int = 0,
        teammate: str = "default",
        human_like: bool = False,
        characters: bool = True,
        turn_seconds: int | None = None,
        player_key: str | None = None,
    ) -> Ticket:
        """`setup` and `open` in one call."""
        setup = self.setup(
            options,
            teammate=teammate,
            human_like=human_like,
            characters=characters,
            turn_seconds=turn_seconds,
        )
        return await self.open(setup, name, bots, open_seats, player_key)

    async def open(
        self, setup: Setup, name: str, bots: int, open_seats: int, player_key: str | None
    ) -> Ticket:
        """The creator has seat 0. Play starts as soon as no seat is open."""
        game_id, host = new_game_id(), Visitor(player_key)
        seats = lobby.first_seats(game_id, setup, host, name, bots, open_seats)
        return await self.hall.open(Opened(setup, seats, game_id), host)

    async def act(self, game_id: str, token: str, action: Action) -> Snapshot:
        def move(draft: Draft) -> None:
            seat = draft.table.seat_of(token)
            if isinstance(action, Say) and (game_id, action) not in self._warned:
                self._check_that_bots_can_read(draft.table, seat, action)
            draft.move(seat, action)

        try:
            return await self.hall.change(game_id, move)
        except BotsNotReady:
            self._warned.append((game_id, action))
            raise

    async def look(self, game_id: str) -> Snapshot:
        return await self.hall.look(game_id)

    async def wait(self, game_id: str, after: int, seconds: float | None = None) -> Snapshot:
        """The first version newer than `after`, or the current one when time is up."""
        with self.hall.cache.holding(game_id) as live:
            await self.look(game_id)
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while live.version <= after and not live.closed:
                        await live.woken()
            return live.snapshot

    async def latest(self, game_id: str) -> str:
        """The id of the newest game at this game's table."""
        with self.hall.cache.holding(game_id):
            latest = await self.store.read(games.latest_game, game_id)
        if latest is None:
            raise UnknownGame
        return latest

    async def join(
        self, game_id: str, name: str, player_key: str | None = None, *, wait: bool = False
    ) -> Ticket:
        """A seat in the table's latest game, or for one who will `wait`, in its next."""
        visitor = Visitor(player_key)
        table = await self._change_latest(game_id, lambda d: lobby.join(d, visitor, name, wait))
        return Ticket(table.id, visitor.token(table.opened.table_id))

    async def find_seat(self, game_id: str, player_key: str) -> Ticket:
        """The seat that this player has in the table's latest game. It never takes a new one."""
        visitor = Visitor(player_key)
        table = await self._change_latest(game_id, lambda draft: lobby.find_seat(draft, visitor))
        return Ticket(table.id, visitor.token(table.opened.table_id))

    async def start(self, game_id: str, token: str, bots: int | None = None) -> Snapshot:
        return await self.hall.change(game_id, lambda draft: lobby.start(draft, token, bots))

    async def set_stand_in(self, game_id: str, token: str, seat: int, on: bool) -> Snapshot:
        return await self.hall.change(game_id, lambda d: lobby.set_stand_in(d, token, seat, on))

    async def vacate(self, game_id: str, token: str, seat: int) -> Snapshot:
        return await self.hall.change(game_id, lambda draft: lobby.vacate(draft, token, seat))

    async def stop_waiting(self, game_id: str, token: str, place: int) -> Snapshot:
        return await self.hall.change(game_id, lambda d: lobby.stop_waiting(d, token, place))

    async def configure(
        self, game_id: str, token: str, setup: Setup, bots: int | None = None
    ) -> Snapshot:
        await self.hall.decks.keep(setup.deck)
        return await self.hall.change(game_id, lambda d: lobby.configure(d, token, setup, bots))

    async def offer_seat_link(self, game_id: str, token: str) -> tuple[str, str]:
        """The table's id, and a code with which another device takes this seat, once."""
        code = new_token()
        table = await self._change_latest(game_id, lambda d: lobby.offer_seat_link(d, token, code))
        return table.opened.table_id, code

    async def claim_seat_link(self, game_id: str, code: str) -> Ticket:
        token = new_token()
        table = await self._change_latest(game_id, lambda d: lobby.claim_seat_link(d, code, token))
        return Ticket(table.id, token)

    async def rematch(self, game_id: str, token: str) -> Ticket:
        def come_back(draft: Draft) -> None:
            # Whoever asks is back, also when someone else asked first.
            with suppress(BadToken, NotAllowed):
                lobby.set_stand_in(draft, token, draft.table.seat_of(token), False)

        if not (await self.look(game_id)).table.rematch:
            self.hall.cache.check_room()
        next_id = (await self.hall.change(game_id, lambda d: lobby.rematch(d, token))).table.rematch
        assert next_id
        await self.hall.change(next_id, come_back)
        return Ticket(next_id, token)

    async def erase_memory(self, player_key: str) -> None:
        """Forget the player. A game that they are playing goes on, and leaves no picks."""
        player = player_id(player_key)
        seats = await self.store.read(forgetting.seats_of, player)
        for table_id, key in seats:
            playing = None
            with suppress(UnknownGame):
                table = await self._change_latest(table_id, partial(lobby.forget, seat_key=key))
                playing = None if table.finished else table.id
            await self.store.run(forgetting.forget_seat, table_id, key, playing)
        await self.store.run(forgetting.forget_picks, player)

    async def _change_latest(self, game_id: str, decide: Decide) -> Table:
        while True:
            try:
                return (await self.hall.change(game_id, decide)).table
            except (Superseded, UnknownGame):
                if game_id == (game_id := await self.latest(game_id)):
                    raise

    def _check_that_bots_can_read(self, table: Table, seat: int, clue: Say) -> None:
        """A turn is not to be lost to a download. A bot waits for an encoder that only loads."""
        game = table.game
        if game is None or self.roster.encoder.downloaded is None:
            return
        spec = self.teammates.get(table.setup.teammate, "default")
        needs_encoder = spec == "default" or spec.startswith("fitted:")
        if not (needs_encoder and any(other.played_by_bot for other in table.seats)):
            return
        turn = game.apply(seat, clue).turn
        is_new_word = turn is not game.turn and turn.topic and turn.topic.special != "player"
        if is_new_word and not self.roster.default.can_read(table.deck, clue.word):
            raise BotsNotReady


@asynccontextmanager
async def open_tables(
    db_url: str | None,
    roster: Roster,
    teammates: Mapping[str, str] | None = None,
    limits: TableLimits | None = None,
    *,
    catalog: Catalog | None = None,
    upkeep: bool = False,
) -> AsyncIterator[Tables]:
    """`teammates` maps further names to specs. `upkeep` looks after other processes' games too."""
    store = Store(open_database(db_url))
    try:
        tables = Tables(
            store, roster, teammates or {}, limits or TableLimits(), catalog or Catalog()
        )
        async with running(tables.hall, upkeep):
            yield tables
    finally:
        store.close()
