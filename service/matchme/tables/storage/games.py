"""Games and their events in the database."""

import time
from collections.abc import Sequence
from functools import partial

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from matchme.tables.state.draft import Draft
from matchme.tables.state.events import Event, read_event, write_event
from matchme.tables.storage import daily, forgetting, players
from matchme.tables.storage.decks import DeckShelf
from matchme.tables.storage.schema import events, games, seat_keys

CHANNEL = "matchme"
"""PostgreSQL announces each saved change here, as "GAME_ID VERSION"."""

_EXPIRED_AT_ONCE = 200
_RECENT_EVENTS = 20_000

_EVENTS_FROM = (
    sa.select(events.c.body)
    .where(events.c.game_id == sa.bindparam("game_id"), events.c.version >= sa.bindparam("first"))
    .order_by(events.c.version)
)
_LAST_VERSION = sa.select(sa.func.max(events.c.version)).where(events.c.game_id == games.c.id)
_VERSIONS = sa.select(games.c.id, _LAST_VERSION.scalar_subquery()).where(
    games.c.id.in_(sa.bindparam("game_ids", expanding=True))
)
_ANNOUNCE = sa.text(f"SELECT pg_notify('{CHANNEL}', news) FROM unnest(CAST(:news AS text[])) news")
_ADD_GAMES, _ADD_EVENTS = games.insert(), events.insert()


def save(connection: sa.Connection, drafts: Sequence[Draft]) -> set[Draft]:
    """Save the drafts in one commit, and return those left out since their game has moved on."""
    # Replicas that lock rows in one order cannot deadlock.
    writes = sorted((draft for draft in drafts if draft.events), key=lambda draft: draft.game_id)
    stale = set()
    if writes and not _save_all(connection, writes):
        stale = {draft for draft in writes if not _save_all(connection, [draft])}
    if unchanged := [draft for draft in drafts if not draft.events]:
        latest = latest_versions(connection, [draft.game_id for draft in unchanged])
        stale |= {d for d in unchanged if latest.get(d.game_id, 0) != d.saved_version}
    return stale


def events_after(
    connection: sa.Connection, game_id: str, version: int, decks: DeckShelf
) -> list[Event] | None:
    """None if there is no such game."""
    # The event that is known already tells a game with no news from one that has expired.
    bodies = connection.scalars(_EVENTS_FROM, {"game_id": game_id, "first": version}).all()
    if not bodies:
        return None
    find_deck = partial(decks.find, connection)
    return [read_event(body, find_deck) for body in (bodies[1:] if version else bodies)]


def latest_versions(connection: sa.Connection, game_ids: Sequence[str]) -> dict[str, int]:
    return dict(connection.execute(_VERSIONS, {"game_ids": game_ids}).all())


def latest_game(connection: sa.Connection, game_id: str) -> str | None:
    """The newest game at this game's table. The first game's id leads there even once expired."""
    table_id = sa.select(games.c.table_id).where(games.c.id == game_id).scalar_subquery()
    at_table = sa.select(games.c.id).where(games.c.table_id == sa.func.coalesce(table_id, game_id))
    newest_first = at_table.order_by(games.c.number.desc(), games.c.opened_at.desc())
    return connection.scalars(newest_first.limit(1)).first()


def claim(connection: sa.Connection, game_id: str, process: str, seconds: float) -> bool:
    """Reserve a game's bots for this process, unless another has."""
    now = time.time()
    is_free = sa.func.coalesce(games.c.claimed_until, 0) < now
    update = games.update().where(games.c.id == game_id, is_free | (games.c.claimed_by == process))
    claimed = connection.execute(update.values(claimed_by=process, claimed_until=now + seconds))
    return claimed.rowcount == 1


def awaiting_bots(connection: sa.Connection) -> Sequence[str]:
    """Recent games whose next move is a bot's, or will be when a turn timer runs out."""
    later = events.alias()
    newest = sa.select(sa.func.max(later.c.serial)).scalar_subquery()
    moved_on = sa.exists().where(
        later.c.game_id == events.c.game_id, later.c.version > events.c.version
    )
    waiting = sa.select(events.c.game_id).where(
        events.c.serial > newest - _RECENT_EVENTS, events.c.awaits_bot, ~moved_on
    )
    return connection.scalars(waiting).all()


def find_idle(connection: sa.Connection, seconds: float) -> Sequence[str]:
    """Some of the games in which nothing has happened for this long."""
    idle = sa.select(games.c.id).where(_is_idle(seconds)).limit(_EXPIRED_AT_ONCE)
    return connection.scalars(idle).all()


def expire(connection: sa.Connection, game_ids: Sequence[str], seconds: float) -> Sequence[str]:
    """Delete those of the games that are still idle."""
    delete = games.delete().where(games.c.id.in_(game_ids), _is_idle(seconds))
    deleted = connection.execute(delete.returning(games.c.id, games.c.table_id)).all()
    has_games = sa.exists().where(games.c.table_id == seat_keys.c.table_id)
    at_those_tables = seat_keys.c.table_id.in_({table_id for _, table_id in deleted})
    connection.execute(seat_keys.delete().where(at_those_tables, ~has_games))
    return [game_id for game_id, _ in deleted]


def _is_idle(seconds: float) -> sa.ColumnElement[bool]:
    cutoff = time.time() - seconds
    is_active = sa.exists().where(events.c.game_id == games.c.id, events.c.saved_at >= cutoff)
    return (games.c.opened_at < cutoff) & ~is_active


def _save_all(connection: sa.Connection, drafts: Sequence[Draft]) -> bool:
    """All of them, or none if any comes too late."""
    drafts = [part for draft in drafts for part in draft.to_save()]
    try:
        if new_games := [_game_row(draft) for draft in drafts if draft.saved is None]:
            connection.execute(_ADD_GAMES, new_games)
        connection.execute(_ADD_EVENTS, [row for draft in drafts for row in _event_rows(draft)])
    except IntegrityError:
        connection.rollback()
        return False
    players.add_newcomers(connection, drafts)
    if ended := [draft for draft in drafts if draft.ends_game]:
        players.record_picks(connection, ended)
        daily.count_attempts(connection, [draft.table for draft in ended])
        for draft in ended:
            forgetting.erase_forgotten_names(connection, draft.table)
    if connection.dialect.name == "postgresql":
        news = [f"{draft.game_id} {draft.table.version}" for draft in drafts]
        connection.execute(_ANNOUNCE, {"news": news})
    connection.commit()
    return True


def _game_row(draft: Draft) -> dict[str, object]:
    opened = draft.table.opened
    return {
        "id": draft.game_id,
        "opened_at": draft.now,
        "table_id": opened.table_id,
        "number": opened.number,
    }


def _event_rows(draft: Draft) -> list[dict[str, object]]:
    awaits_bot = bool(draft.table.bot_steps())
    return [
        {
            "game_id": draft.game_id,
            "version": version,
            "saved_at": draft.now,
            "awaits_bot": awaits_bot,
            "body": write_event(event),
        }
        for version, event in enumerate(draft.events, draft.saved_version + 1)
    ]
