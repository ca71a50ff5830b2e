"""Forgetting a player. Their picks stay, but nothing leads from them to a name or a later game."""

import json
import secrets
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from matchme.tables.state.seats import DEFAULT_NAME
from matchme.tables.storage.schema import daily_attempts, events, games, picks, seat_keys

_Event = dict[str, Any]


def seats_of(connection: sa.Connection, player: str) -> Sequence[sa.Row[str, str]]:
    """The table and the seat key of each seat that the player has had."""
    seats = sa.select(seat_keys.c.table_id, seat_keys.c.key).where(seat_keys.c.player == player)
    return connection.execute(seats).all()


def forget_seat(connection: sa.Connection, table_id: str, key: str, playing: str | None) -> None:
    """Take the seat's key out of the table's games, and its name out of all but `playing`."""
    stored = (
        sa.select(events.c.game_id, events.c.serial, events.c.body)
        .join(games)
        .where(games.c.table_id == table_id)
        .order_by(events.c.game_id, events.c.version)
    )
    for game_id, group in groupby(connection.execute(stored).all(), lambda row: row.game_id):
        bodies = {row.serial: row.body for row in group}
        parsed = {serial: json.loads(body) for serial, body in bodies.items()}
        names = {seat["name"] for e in parsed.values() for seat in _seats(e) if seat["key"] == key}
        for serial, event in parsed.items():
            _erase(event, key, set() if game_id == playing else names)
            if event != json.loads(bodies[serial]):
                update = events.update().where(events.c.serial == serial)
                connection.execute(update.values(body=json.dumps(event, ensure_ascii=False)))
    connection.execute(seat_keys.delete().where(seat_keys.c.key == key))


def forget_picks(connection: sa.Connection, player: str) -> None:
    """Give the player's picks, and the games that they came from, ids that nothing else has."""
    connection.execute(daily_attempts.delete().where(daily_attempts.c.player == player))
    theirs, stranger = picks.c.player == player, _random_id()
    played = connection.scalars(sa.select(picks.c.game).where(theirs).distinct()).all()
    if renamed := [{"old": game, "new": _random_id()} for game in played]:
        update = picks.update().where(theirs, picks.c.game == sa.bindparam("old"))
        connection.execute(update.values(player=stranger, game=sa.bindparam("new")), renamed)


def _erase(event: _Event, key: str, names: set[str]) -> None:
    for seat in _seats(event):
        if seat["key"] == key:
            seat["key"] = None
        if seat["name"] in names:
            seat["name"] = DEFAULT_NAME
    if deal := event.get("deal"):
        deal["names"] = [DEFAULT_NAME if name in names else name for name in deal["names"]]
    # Under the Players card a name is the clue, and a bot's reason can repeat it.
    if event.get("action", {}).get("word") in names:
        event["action"]["word"] = DEFAULT_NAME
    if reason := event.get("reason"):
        reason["leaned_on"] = [word for word in reason["leaned_on"] if word not in names]
        if any(name in (reason["text"] or "") for name in names):
            reason["text"] = None


def _seats(event: _Event) -> list[dict[str, Any]]:
    return [*event.get("seats", ()), *event.get("waiting", ())]


def _random_id() -> str:
    return secrets.token_hex(16)
