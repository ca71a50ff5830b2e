"""`matchme export`: people's picks from finished games, as a pick log."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from matchme.cli.common import DbOption, friendly_errors
from matchme.game.errors import Conflict
from matchme.tables.picklog import HAND_SEPARATOR, Row, is_json_lines, replacing, write_rows

_COLUMNS = ("deck", "word", "pick", "hand", "player", "game", "turn", "topic", "level")


class WouldLoseData(Conflict):
    code = "would_lose_data"


def export(
    file: Annotated[Path, typer.Argument(help="CSV, or JSON Lines if the name ends in .jsonl.")],
    db: DbOption = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file even if that loses what it holds.")
    ] = False,
) -> None:
    """Save people's picks from finished games, for matchme-eval."""
    with friendly_errors():
        log = io.StringIO()
        as_json = is_json_lines(file)
        write_rows(log, _COLUMNS, _rows(db), as_json)
        lines = log.getvalue().encode().splitlines()
        # The file may hold the only copy of picks from another database, or no picks at all.
        if file.is_file() and not force and not set(file.read_bytes().splitlines()) <= set(lines):
            raise WouldLoseData(
                f"{file} holds lines that this export would not. "
                "Choose another name, or add --force to replace it."
            )
        with replacing(file) as target:
            target.write(log.getvalue())
    count = len(lines) - (not as_json)
    hint = "" if count else " Only people's picks from finished games are exported."
    typer.echo(f"Wrote {count:,} pick{'' if count == 1 else 's'} to {file}.{hint}")


def _rows(db: str | None) -> Iterator[Row]:
    from matchme.tables.storage.history import human_picks

    for pick in human_picks(db):
        # The clue of the Players card is somebody's name.
        if pick.special != "player":
            row = {column: getattr(pick, column) for column in _COLUMNS}
            yield row | {"hand": HAND_SEPARATOR.join(pick.hand)}
