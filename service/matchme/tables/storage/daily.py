"""The daily games in the database: each day's words, who has played, and how all have picked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from matchme.tables.state.table import Table
from matchme.tables.storage.database import insert_into
from matchme.tables.storage.schema import daily_attempts, daily_counts, daily_puzzles

_DAYS_WITHOUT_A_REPEAT = 365


class Day(NamedTuple):
    """Names one daily game."""

    deck: str
    language: str
    date: date


@dataclass(frozen=True, slots=True)
class Puzzle:
    hand: tuple[str, ...]
    words: tuple[str, ...]
    estimates: tuple[dict[str, float], ...]
    """For each word, how the bots expect people to pick from the hand."""


class Attempt(NamedTuple):
    game_id: str
    finished: bool


_PUZZLE = TypeAdapter(Puzzle)


def find_puzzle(connection: sa.Connection, day: Day) -> Puzzle | None:
    body = connection.scalar(sa.select(daily_puzzles.c.body).filter_by(**day._asdict()))
    return _PUZZLE.validate_json(body) if body else None


def settle_puzzle(connection: sa.Connection, day: Day, puzzle: Puzzle) -> Puzzle:
    """This puzzle, or the one that another process stored first."""
    row = {**day._asdict(), "body": _PUZZLE.dump_json(puzzle).decode()}
    connection.execute(insert_into(connection, daily_puzzles).on_conflict_do_nothing(), row)
    return find_puzzle(connection, day) or puzzle


def recent_words(connection: sa.Connection, day: Day) -> list[str]:
    bodies = sa.select(daily_puzzles.c.body).filter_by(deck=day.deck, language=day.language)
    newest = bodies.order_by(daily_puzzles.c.date.desc()).limit(_DAYS_WITHOUT_A_REPEAT)
    return [w for body in connection.scalars(newest) for w in _PUZZLE.validate_json(body).words]


def find_attempt(connection: sa.Connection, day: Day, player: str) -> Attempt | None:
    found = sa.select(daily_attempts.c.game_id, daily_attempts.c.finished)
    row = connection.execute(found.filter_by(player=player, **day._asdict())).first()
    return Attempt(*row) if row else None


def begin_attempt(connection: sa.Connection, day: Day, player: str, game_id: str) -> Attempt:
    """The player's first attempt, which is this game if they have had none."""
    row = {**day._asdict(), "player": player, "game_id": game_id, "finished": False}
    connection.execute(insert_into(connection, daily_attempts).on_conflict_do_nothing(), row)
    return find_attempt(connection, day, player) or Attempt(game_id, False)


def count_attempts(connection: sa.Connection, finished: Sequence[Table]) -> None:
    """Add the first attempts among these games to their days' totals."""
    totals: Counter[tuple[Day, int, str | None]] = Counter()
    for table in finished:
        if table.game and table.opened.daily and table.opened.daily.counts:
            # A player who was forgotten meanwhile has no attempt, and is not counted.
            attempt = daily_attempts.update().filter_by(game_id=table.id, finished=False)
            if connection.execute(attempt.values(finished=True)).rowcount:
                own = [turn for turn in table.game.turns if (turn.number, 0) not in table.reasons]
                totals.update((day_of(table), turn.number, turn.picks[0]) for turn in own)
    if totals:
        insert = insert_into(connection, daily_counts)
        add = {"players": daily_counts.c.players + insert.excluded.players}
        # Replicas that lock rows in one order cannot deadlock.
        rows = [
            {**day._asdict(), "turn": turn, "card": card, "players": players}
            for (day, turn, card), players in sorted(totals.items())
        ]
        key = daily_counts.primary_key
        connection.execute(insert.on_conflict_do_update(index_elements=key, set_=add), rows)


def counts_by_turn(connection: sa.Connection, day: Day) -> dict[int, dict[str, int]]:
    counts: dict[int, dict[str, int]] = {}
    totals = sa.select(*daily_counts.c["turn", "card", "players"]).filter_by(**day._asdict())
    for turn, card, players in connection.execute(totals):
        counts.setdefault(turn, {})[card] = players
    return counts


def streak(connection: sa.Connection, player: str, today: date) -> int:
    """The days in a row on which the player finished any daily game. Today's may be yet to come."""
    finished = sa.select(daily_attempts.c.date).filter_by(player=player, finished=True)
    played = set(connection.scalars(finished))
    last = today if today in played else today - timedelta(1)
    days = 0
    while last - timedelta(days) in played:
        days += 1
    return days


def day_of(table: Table) -> Day:
    assert table.opened.daily
    return Day(table.deck.id, table.deck.language.id, table.opened.daily.date)
