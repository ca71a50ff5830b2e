"""Forgetting a player. Their picks stay, but nothing leads from them to a name or a later game."""

import json
import secrets
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from matchme.tables.state.seats import DEFAULT_NAME
from matchme.tables.state.table import Table
from matchme.tables.storage.schema import daily_attempts, events, games, picks, seat_keys

_Event = dict[str, Any]


def seats_of(connection: sa.Connection, player: str) -> Sequence[sa.Row[str, str]]:
    """The table and the seat key of each seat that the player has had."""
    seats = sa.select(seat_keys.c.table_id, seat_keys.c.key).where(seat_keys.c.player == player)
    return connection.execute(seats).all()


def forget_seat(connection: sa.Connection, table_id: str, key: str, playing: str | None) -> None:
    """Take the seat's key out of the table's games, and its name out of all but `playing`."""
    for game_id in connection.scalars(sa.select(games.c.id).filter_by(table_id=table_id)).all():
        bodies = _bodies(connection, game_id)
        seats = [seat for body in bodies.values() for seat in _seats(json.loads(body))]
        names = {seat["name"] for seat in seats if seat["key"] == key and game_id != playing}
        _rewrite(connection, bodies, names, key)
    connection.execute(seat_keys.delete().where(seat_keys.c.key == key))


def erase_forgotten_names(connection: sa.Connection, finished: Table) -> None:
    """Those who asked to be forgotten during a game keep their names only until it ends."""
    if names := {seat.name for seat in finished.seats if seat.forgotten}:
        _rewrite(connection, _bodies(connection, finished.id), names, key=None)


def forget_picks(connection: sa.Connection, player: str) -> None:
    """Give the player's picks, and the games that they came from, ids that nothing else has."""
    connection.execute(daily_attempts.delete().where(daily_attempts.c.player == player))
    theirs, stranger = picks.c.player == player, _random_id()
    played = connection.scalars(sa.select(picks.c.game).where(theirs).distinct()).all()
    if renamed := [{"old": game, "new": _random_id()} for game in played]:
        update = picks.update().where(theirs, picks.c.game == sa.bindparam("old"))
        connection.execute(update.values(player=stranger, game=sa.bindparam("new")), renamed)


def _bodies(connection: sa.Connection, game_id: str) -> dict[int, str]:
    stored = sa.select(events.c.serial, events.c.body).filter_by(game_id=game_id)
    return dict(connection.execute(stored).all())


def _rewrite(
    connection: sa.Connection, bodies: dict[int, str], names: set[str], key: str | None
) -> None:
    for serial, body in bodies.items():
        event = json.loads(body)
        _erase(event, names, key)
        if event != json.loads(body):
            update = events.update().filter_by(serial=serial)
            connection.execute(update.values(body=json.dumps(event, ensure_ascii=False)))


def _erase(event: _Event, names: set[str], key: str | None) -> None:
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
