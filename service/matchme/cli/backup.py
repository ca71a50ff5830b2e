"""`matchme backup`: a checked copy of the database, made while a server may be running."""

from pathlib import Path
from typing import Annotated

import typer

from matchme.cli.common import DbOption, friendly_errors


def backup(
    file: Annotated[Path, typer.Argument(help="A SQLite file; for PostgreSQL, a pg_dump archive.")],
    db: DbOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Copy the database to a file, and check the copy."""
    from matchme.tables.storage.backup import back_up

    with friendly_errors():
        source, games = back_up(db, file, force)
    typer.echo(f"Backed up {source}, with {games:,} game{'' if games == 1 else 's'}, to {file}.")
