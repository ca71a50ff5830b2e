"""Everything that a client can do at a table. The HTTP API and the terminal game both use this.

Each method returns once its change is saved, or raises a `Refusal` and changes nothing.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from matchme.game.actions import Action
from matchme.game.errors import InvalidOptions
from matchme.game.options import MAX_SEATS, Options, check_seat_count
from matchme.tables.bots.thinking import Thinker
from matchme.tables.live.hall import Hall, TableLimits
from matchme.tables.state.events import Opened
from matchme.tables.state.seats import Seat, bot_seat, digest, new_game_id, new_token, person_seat
from matchme.tables.state.table import rematch_of
from matchme.tables.storage.database import open_database
from matchme.tables.storage.history import forget
from matchme.tables.storage.store import Store
from matchme.tables.wire import JsonSnapshot
from matchme.teammates.errors import UnknownTeammate
from matchme.teammates.roster import Roster


class Ticket(NamedTuple):
    game_id: str
    token: str


class Tables:
    def __init__(
        self, store: Store, roster: Roster, teammates: Mapping[str, str], limits: TableLimits
    ) -> None:
        self.store = store
        self.roster = roster
        self.teammates = {"default": "default", "random": "random", **teammates}
        """The spec behind each name that a client may use."""
        self.hall = Hall(store, Thinker(roster, self.teammates, limits.bot_seconds), limits)

    def spec_of(self, teammate: str) -> str:
        if teammate not in self.teammates:
            raise UnknownTeammate(
                f"This server has no such teammate. It has {', '.join(self.teammates)}."
            )
        return self.teammates[teammate]

    async def create(
        self,
        options: Options,
        name: str,
        *,
        bots: int,
        open_seats: int = 0,
        teammate: str = "default",
        human_like: bool = False,
        player_key: str | None = None,
    ) -> Ticket:
        """The creator has seat 0. Play starts as soon as no seat is open."""
        if not (0 <= bots <= MAX_SEATS and 0 <= open_seats <= MAX_SEATS):
            raise InvalidOptions(f"Ask for 0 to {MAX_SEATS - 1} bots or open seats.")
        check_seat_count(1 + open_seats + bots)
        self.spec_of(teammate)
        ticket = Ticket(new_game_id(), new_token())
        seats = [person_seat(name, ticket.token, player_key, ()), *[Seat("open")] * open_seats]
        for _ in range(bots):
            seats.append(bot_seat(seats))
        opened = Opened(options, teammate, human_like, tuple(seats), new_game_id())
        await self._open(ticket.game_id, opened)
        return ticket

    async def join(self, game_id: str, name: str, player_key: str | None = None) -> str:
        """Take the first open seat, and get its token."""
        token = new_token()
        await self.hall.change(game_id, lambda draft: draft.join(name, token, player_key))
        return token

    async def start(self, game_id: str, token: str) -> JsonSnapshot:
        return await self.hall.change(game_id, lambda draft: draft.start(token))

    async def act(self, game_id: str, token: str, action: Action) -> JsonSnapshot:
        return await self.hall.change(
            game_id, lambda draft: draft.move(draft.table.seat_of(token), action)
        )

    async def set_stand_in(self, game_id: str, token: str, seat: int, on: bool) -> JsonSnapshot:
        return await self.hall.change(game_id, lambda draft: draft.set_stand_in(token, seat, on))

    async def rematch(self, game_id: str, token: str) -> Ticket:
        table = (await self.look(game_id)).table
        opened = rematch_of(table, token)
        if not table.rematched:
            await self._open(table.opened.next_id, opened)
            await self.hall.change(game_id, lambda draft: draft.link_rematch())
        # Whoever asks is back, also when someone else asked first.
        await self.set_stand_in(table.opened.next_id, token, table.seat_of(token), False)
        return Ticket(table.opened.next_id, token)

    async def look(self, game_id: str) -> JsonSnapshot:
        return await self.hall.look(game_id)

    async def wait(self, game_id: str, after: int, seconds: float | None = None) -> JsonSnapshot:
        """The first version newer than `after`, or the current one when time is up."""
        with self.hall.holding(game_id) as live:
            await self.look(game_id)
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while live.snapshot.version <= after and not live.closed:
                        await live.woken()
            return live.snapshot

    async def erase_memory(self, player_key: str) -> None:
        await self.store.run(forget, digest("memory", player_key))

    async def _open(self, game_id: str, opened: Opened) -> None:
        self.hall.check_room()
        await self.hall.change(game_id, lambda draft: draft.open(opened))


@asynccontextmanager
async def open_tables(
    db_url: str | None,
    roster: Roster,
    teammates: Mapping[str, str] | None = None,
    limits: TableLimits | None = None,
    *,
    upkeep: bool = False,
) -> AsyncIterator[Tables]:
    """`teammates` maps further names to specs. `upkeep` looks after other processes' games too."""
    store = Store(open_database(db_url))
    try:
        tables = Tables(store, roster, teammates or {}, limits or TableLimits())
        async with tables.hall.running(upkeep):
            yield tables
    finally:
        store.close()
