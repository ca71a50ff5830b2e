"""Games, their events, and people's picks."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    game = sa.ForeignKey("games.id", ondelete="CASCADE")
    op.create_table(
        "games",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("opened_at", sa.Double, nullable=False, index=True),
        sa.Column("claimed_by", sa.Text),
        sa.Column("claimed_until", sa.Double),
    )
    op.create_table(
        "events",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("game_id", sa.Text, game, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("saved_at", sa.Double, nullable=False),
        sa.Column("awaits_bot", sa.Boolean, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.UniqueConstraint("game_id", "version", name="one_event_per_version"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "records",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("memory", sa.Text, index=True),
        sa.Column("deck", sa.Text, nullable=False),
        sa.Column("picks", sa.Text, nullable=False),
    )
