"""Picks as rows, stored decks, tables of several games, and daily games.

A player's lasting id leaves the events, where it stood beside their name.
"""

import json
import secrets
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

from matchme.decks import load_deck
from matchme.game.text import fold
from matchme.tables.state.decks import deck_hash, write_deck

revision = "2"
down_revision = "1"

_RECORDS_AT_ONCE = 2000

Json = dict[str, Any]


def upgrade() -> None:
    connection = op.get_bind()
    op.add_column("games", sa.Column("table_id", sa.Text, nullable=False, server_default=""))
    op.add_column("games", sa.Column("number", sa.Integer, nullable=False, server_default="1"))
    op.create_index("ix_games_table", "games", ["table_id", "number"])
    decks, seat_keys, picks = _create_tables()
    events = _Events(connection, decks)
    events.rewrite()
    if events.seat_keys:
        connection.execute(seat_keys.insert(), list(events.seat_keys.values()))
    keyed = {row["player"] for row in events.seat_keys.values()}
    for rows in _picks(connection, events.finished_at, keyed):
        connection.execute(picks.insert(), rows)
    op.drop_table("records")


def _create_tables() -> tuple[sa.Table, sa.Table, sa.Table]:
    def text(name: str, **options: Any) -> sa.Column[str]:
        return sa.Column(name, sa.Text, nullable=False, **options)

    def day() -> list[sa.Column[Any]]:
        date = sa.Column("date", sa.Date, primary_key=True)
        return [text("deck", primary_key=True), text("language", primary_key=True), date]

    op.create_table("daily_puzzles", *day(), text("body"))
    op.create_table(
        "daily_attempts",
        text("player", primary_key=True),
        *day(),
        text("game_id", index=True),
        sa.Column("finished", sa.Boolean, nullable=False),
    )
    op.create_table(
        "daily_counts",
        *day(),
        sa.Column("turn", sa.Integer, primary_key=True),
        text("card", primary_key=True),
        sa.Column("players", sa.Integer, nullable=False),
    )
    op.create_table(
        "heartbeat",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    decks = op.create_table("decks", text("hash", primary_key=True), text("body"))
    seat_keys = op.create_table(
        "seat_keys",
        text("key", primary_key=True),
        text("table_id", index=True),
        text("player", index=True),
    )
    picks = op.create_table(
        "picks",
        sa.Column("serial", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("saved_at", sa.Double),
        *map(text, ("origin", "deck", "language", "word", "word_key", "pick", "hand", "player")),
        sa.Column("keyed", sa.Boolean, nullable=False),
        text("game", index=True),
        sa.Column("turn", sa.Integer),
        sa.Column("level", sa.Integer),
        sa.Column("topic", sa.Text),
        sa.Column("special", sa.Text),
        sa.Column("seconds", sa.Double),
        sa.Index("ix_picks_player", "player", "deck", "language", "serial"),
        sa.Index("ix_picks_word", "deck", "language", "word_key"),
    )
    return decks, seat_keys, picks


class _Events:
    """Rewrites every game's events, and notes what the other tables need to know of them."""

    def __init__(self, connection: sa.Connection, decks: sa.Table) -> None:
        self.seat_keys: dict[str, dict[str, str]] = {}
        self.finished_at: dict[str, float] = {}
        self._connection = connection
        self._decks = decks
        self._deck_hashes: dict[str, str] = {}

    def rewrite(self) -> None:
        first = sa.text("SELECT game_id, body FROM events WHERE version = 1")
        next_ids = {
            id_: json.loads(body)["next_id"] for id_, body in self._connection.execute(first)
        }
        for table_id in next_ids.keys() - next_ids.values():
            game_id, number = table_id, 1
            while game_id in next_ids:
                self._rewrite_game(game_id, table_id, number, next_ids[game_id])
                game_id, number = next_ids[game_id], number + 1

    def _rewrite_game(self, game_id: str, table_id: str, number: int, next_id: str) -> None:
        execute = self._connection.execute
        place = {"id": game_id, "table_id": table_id, "number": number}
        execute(sa.text("UPDATE games SET table_id=:table_id, number=:number WHERE id=:id"), place)
        stored = "SELECT serial, saved_at, body FROM events WHERE game_id = :id ORDER BY version"
        seats: list[Json] = []
        changed = []
        for serial, saved_at, body in execute(sa.text(stored), {"id": game_id}).all():
            event = json.loads(body)
            match event["event"]:
                case "opened":
                    seats = [self._seat(seat, table_id) for seat in event["seats"]]
                    new = {"setup": self._setup(event), "seats": seats, "seen": event["seen"]}
                    new |= {"table_id": table_id, "number": number}
                case "seated":
                    seats[event["number"]] = self._seat(event["seat"], table_id)
                    new = {"seats": seats}
                case "rematched":
                    new = {"next_id": next_id}
                case _:
                    self.finished_at[_digest("game", game_id)] = saved_at
                    continue
            changed.append({"serial": serial, "body": json.dumps(new | {"event": event["event"]})})
        execute(sa.text("UPDATE events SET body = :body WHERE serial = :serial"), changed)

    def _setup(self, opened: Json) -> Json:
        deck_id = opened["options"]["deck"]
        if deck_id not in self._deck_hashes:
            deck = load_deck(deck_id)
            self._deck_hashes[deck_id] = deck_hash(deck)
            row = {"hash": deck_hash(deck), "body": write_deck(deck)}
            self._connection.execute(self._decks.insert(), row)
        kept = {name: opened[name] for name in ("options", "teammate", "human_like")}
        return kept | {"deck": self._deck_hashes[deck_id], "characters": False}

    def _seat(self, old: Json, table_id: str) -> Json:
        key = None
        if player := old["player"]:
            key = _digest("seat", f"{table_id}:{player}")
            self.seat_keys[key] = {"key": key, "table_id": table_id, "player": player}
        kept = {name: old[name] for name in ("kind", "name", "stand_in")}
        return kept | {"token_hashes": [old["token_hash"]] if old["token_hash"] else [], "key": key}


def _picks(
    connection: sa.Connection, finished_at: dict[str, float], keyed: set[str]
) -> Iterator[list[Json]]:
    remembered = sa.text("SELECT DISTINCT player FROM records WHERE memory IS NOT NULL")
    keyed = keyed | set(connection.scalars(remembered))
    strangers = {player: secrets.token_hex(16) for player in keyed}
    batch = sa.text(
        "SELECT serial, game, player, memory, deck, picks FROM records "
        f"WHERE serial > :last ORDER BY serial LIMIT {_RECORDS_AT_ONCE}"
    )
    last = -1
    while records := connection.execute(batch, {"last": last}).all():
        last, rows = records[-1].serial, []
        for _, game, player, memory, deck, picks in records:
            shared = {"origin": "game", "deck": deck, "language": "en", "game": game}
            shared |= {"player": player, "saved_at": finished_at.get(game)}
            shared["keyed"] = memory is not None or player in keyed
            if memory is None and player in keyed:
                # This player asked to be forgotten, which used to leave both ids in place.
                shared |= {"player": strangers[player], "game": secrets.token_hex(16)}
            for turn, level, topic, special, word, pick, hand in json.loads(picks):
                said = {"turn": turn, "level": level, "topic": topic, "special": special}
                played = {
                    "word": word,
                    "word_key": fold(word),
                    "pick": pick,
                    "hand": "|".join(hand),
                }
                rows.append(shared | said | played)
        if rows:
            yield rows


def _digest(purpose: str, secret: str) -> str:
    return sha256(f"{purpose}:{secret}".encode()).hexdigest()[:32]
