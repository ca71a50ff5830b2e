"""Alembic's entry point. `matchme.tables.database` passes in an open transaction."""

from alembic import context

from matchme.tables import schema

context.configure(context.config.attributes["connection"], version_table=schema.version.name)
context.run_migrations()
