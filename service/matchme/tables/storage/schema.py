"""Today's tables. A change here needs a migration, and a new `REVISION`."""

import sqlalchemy as sa

REVISION = "1"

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

# One person's picks in one finished game. They outlive the game, and hold no name.
records = sa.Table(
    "records",
    metadata,
    sa.Column("serial", _Serial, primary_key=True),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("player", sa.Text, nullable=False),
    sa.Column("memory", sa.Text, index=True),
    sa.Column("deck", sa.Text, nullable=False),
    sa.Column("picks", sa.Text, nullable=False),
)
