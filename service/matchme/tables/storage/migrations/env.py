"""Alembic's entry point. `matchme.tables.storage.database` passes in an open transaction."""

from alembic import context

from matchme.tables.storage import schema

context.configure(context.config.attributes["connection"], version_table=schema.version.name)
context.run_migrations()
