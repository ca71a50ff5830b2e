"""Surveys, with their pictures, words and participants."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def _survey_id() -> sa.Column[str]:
    return sa.Column("survey_id", sa.Text, sa.ForeignKey("surveys.id"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "surveys",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("closed_at", sa.Double),
        sa.Column("design", sa.Text, nullable=False),
    )
    op.create_table(
        "survey_pictures",
        _survey_id(),
        sa.Column("card", sa.Text, primary_key=True),
        sa.Column("svg", sa.Text, nullable=False),
    )
    op.create_table(
        "survey_words",
        _survey_id(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("word", sa.Text, nullable=False),
        sa.Column("hand", sa.Text),
        sa.Column("answers", sa.Integer, nullable=False),
        sa.Column("reserved", sa.Integer, nullable=False),
    )
    op.create_table(
        "survey_participants",
        _survey_id(),
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("participant", sa.Text),
        sa.Column("consented_at", sa.Double, nullable=False),
        sa.Column("active_at", sa.Double, nullable=False),
        sa.Column("finished_at", sa.Double),
        sa.Column("reserves_words", sa.Boolean, nullable=False),
        sa.Column("words", sa.Text, nullable=False),
        sa.Column("cards", sa.Text, nullable=False),
        sa.Index("survey_participants_at_work", "survey_id", "reserves_words", "active_at"),
    )
