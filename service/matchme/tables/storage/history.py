"""People's own picks from finished games: for exports, and for bots that remember a player."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.exc import DBAPIError

from matchme.game.cards import Special
from matchme.tables.errors import BadDatabase
from matchme.tables.state.seats import digest
from matchme.tables.state.table import Table
from matchme.tables.storage.database import cause_of, database_url, open_database, sqlite_file
from matchme.tables.storage.schema import records
from matchme.teammates.memory import Memory, PastPick

GAMES_REMEMBERED = 100
"""For each person and deck."""

_IN_PLACE_OF_A_NAME = "(a player)"


@dataclass(frozen=True, slots=True)
class HumanPick:
    deck: str
    player: str
    game: str
    turn: int
    level: int
    topic: str
    special: Special | None
    word: str
    pick: str
    hand: tuple[str, ...]
    """What the person could choose from."""


_StoredPick = tuple[int, int, str, Special | None, str, str, tuple[str, ...]]
"""The fields of `HumanPick` from `turn` on."""
_PICKS = TypeAdapter(list[_StoredPick])


def records_of(table: Table) -> list[dict[str, str | None]]:
    """The rows that a table leaves behind when its game finishes."""
    assert table.game
    return [
        {
            "game": digest("game", table.id),
            "player": seat.player or digest("player", f"{table.id}:{seat.token_hash}"),
            "memory": seat.memory,
            "deck": table.game.deal.deck,
            "picks": _PICKS.dump_json(list(_own_picks(table, number))).decode(),
        }
        for number, seat in enumerate(table.seats)
        if seat.kind == "person"
    ]


def _own_picks(table: Table, seat: int) -> Iterator[_StoredPick]:
    assert table.game
    for turn in table.game.turns:
        topic, pick = turn.topic, turn.picks[seat]
        assert topic and turn.word and pick
        if (turn.number, seat) not in table.reasons:
            word = _IN_PLACE_OF_A_NAME if topic.special == "player" else turn.word
            hand = table.game.hand(seat, before_turn=turn.number)
            yield turn.number, turn.level, topic.text, topic.special, word, pick, hand


def human_picks(db_url: str | None) -> Iterator[HumanPick]:
    """Oldest first. Safe while a server is running. Raises `BadDatabase`."""
    file = sqlite_file(database_url(db_url))
    if file and not file.exists():
        if db_url is None:
            return
        raise BadDatabase(f"There is no database at {file}.")
    engine = open_database(db_url)
    try:
        with engine.connect().execution_options(yield_per=1000) as connection:
            for row in connection.execute(sa.select(records).order_by(records.c.serial)):
                for pick in _PICKS.validate_json(row.picks):
                    yield HumanPick(row.deck, row.player, row.game, *pick)
    except DBAPIError as error:
        raise BadDatabase(f"Cannot read the database: {cause_of(error)}") from None
    finally:
        engine.dispose()


def recall(connection: sa.Connection, deck: str, keys: Sequence[str | None]) -> list[Memory]:
    """One memory for each key; an empty one for None."""
    return [_recall(connection, deck, key) if key else () for key in keys]


def _recall(connection: sa.Connection, deck: str, key: str) -> Memory:
    newest_first = connection.scalars(
        sa.select(records.c.picks)
        .where(records.c.memory == key, records.c.deck == deck)
        .order_by(records.c.serial.desc())
        .limit(GAMES_REMEMBERED)
    ).all()
    return [
        PastPick(word, pick, hand)
        for picks in reversed(newest_first)
        for *_, special, word, pick, hand in _PICKS.validate_json(picks)
        if special != "player"
    ]


def forget(connection: sa.Connection, key: str) -> None:
    connection.execute(records.update().where(records.c.memory == key).values(memory=None))
