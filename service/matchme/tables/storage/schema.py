"""Today's tables. A change here needs a migration, and a new `REVISION`."""

from typing import Any

import sqlalchemy as sa

REVISION = "3"

metadata = sa.MetaData()

# SQLite numbers rows by itself only in a column of type INTEGER.
_Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")

version = sa.Table(
    "matchme_version", metadata, sa.Column("version_num", sa.String(32), primary_key=True)
)

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("opened_at", sa.Double, nullable=False, index=True),
    # The process whose bots are thinking about this game, and for how long others leave it be.
    sa.Column("claimed_by", sa.Text),
    sa.Column("claimed_until", sa.Double),
    # A table is a game and its rematches, numbered from 1. It has the id of its first game.
    sa.Column("table_id", sa.Text, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Index("ix_games_table", "table_id", "number"),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("serial", _Serial, primary_key=True),
    sa.Column("game_id", sa.Text, sa.ForeignKey("games.id", ondelete="CASCADE"), nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("saved_at", sa.Double, nullable=False),
    sa.Column("awaits_bot", sa.Boolean, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    # This orders the writes of all processes: of two that act on one version, the second fails.
    sa.UniqueConstraint("game_id", "version", name="one_event_per_version"),
    sqlite_autoincrement=True,
)

# Each deck that a game was played with, once.
decks = sa.Table(
    "decks",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

# The only link from a seat, which has a name, to a returning player. Forgetting deletes it.
seat_keys = sa.Table(
    "seat_keys",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("table_id", sa.Text, nullable=False, index=True),
    sa.Column("player", sa.Text, nullable=False, index=True),
)

# The cards that people chose; see `picks.Pick`. They outlive their games, and hold no name.
picks = sa.Table(
    "picks",
    metadata,
    sa.Column("serial", _Serial, primary_key=True),
    sa.Column("saved_at", sa.Double),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("deck", sa.Text, nullable=False),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("word", sa.Text, nullable=False),
    sa.Column("word_key", sa.Text, nullable=False),
    sa.Column("pick", sa.Text, nullable=False),
    sa.Column("hand", sa.Text, nullable=False),
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("keyed", sa.Boolean, nullable=False),
    sa.Column("game", sa.Text, nullable=False, index=True),
    sa.Column("turn", sa.Integer),
    sa.Column("level", sa.Integer),
    sa.Column("topic", sa.Text),
    sa.Column("special", sa.Text),
    sa.Column("seconds", sa.Double),
    sa.Index("ix_picks_player", "player", "deck", "language", "serial"),
    sa.Index("ix_picks_word", "deck", "language", "word_key"),
)


def _day_key() -> list[sa.Column[Any]]:
    return [
        sa.Column("deck", sa.Text, primary_key=True),
        sa.Column("language", sa.Text, primary_key=True),
        sa.Column("date", sa.Date, primary_key=True),
    ]


# A day's hand and words. The first process to be asked settles them for all.
daily_puzzles = sa.Table(
    "daily_puzzles", metadata, *_day_key(), sa.Column("body", sa.Text, nullable=False)
)

# Each returning player's first attempt.
daily_attempts = sa.Table(
    "daily_attempts",
    metadata,
    sa.Column("player", sa.Text, primary_key=True),
    *_day_key(),
    sa.Column("game_id", sa.Text, nullable=False, index=True),
    sa.Column("finished", sa.Boolean, nullable=False),
)

# Running totals, so that a day's figures cost the same however many have played.
daily_counts = sa.Table(
    "daily_counts",
    metadata,
    *_day_key(),
    sa.Column("turn", sa.Integer, primary_key=True),
    sa.Column("card", sa.Text, primary_key=True),
    sa.Column("players", sa.Integer, nullable=False),
)

# One row, which the readiness check writes to.
heartbeat = sa.Table(
    "heartbeat",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("at", sa.Double, nullable=False),
)


# The answers to a survey are rows of `picks`.
def _survey_id() -> sa.Column[str]:
    return sa.Column("survey_id", sa.Text, sa.ForeignKey("surveys.id"), primary_key=True)


surveys = sa.Table(
    "surveys",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("closed_at", sa.Double),
    sa.Column("design", sa.Text, nullable=False),
)

survey_pictures = sa.Table(
    "survey_pictures",
    metadata,
    _survey_id(),
    sa.Column("card", sa.Text, primary_key=True),
    sa.Column("svg", sa.Text, nullable=False),
)

survey_words = sa.Table(
    "survey_words",
    metadata,
    _survey_id(),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("word", sa.Text, nullable=False),
    sa.Column("hand", sa.Text),
    sa.Column("answers", sa.Integer, nullable=False),
    # How many participants who are still at work have this word ahead of them.
    sa.Column("reserved", sa.Integer, nullable=False),
)

survey_participants = sa.Table(
    "survey_participants",
    metadata,
    _survey_id(),
    # A hash of the participant's token, and their `player` in `picks`.
    sa.Column("player", sa.Text, primary_key=True),
    sa.Column("participant", sa.Text),
    sa.Column("consented_at", sa.Double, nullable=False),
    sa.Column("active_at", sa.Double, nullable=False),
    sa.Column("finished_at", sa.Double),
    sa.Column("reserves_words", sa.Boolean, nullable=False),
    # JSON lists: the numbers of the words in this person's order, and the cards picked so far.
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("cards", sa.Text, nullable=False),
    sa.Index("survey_participants_at_work", "survey_id", "reserves_words", "active_at"),
)
