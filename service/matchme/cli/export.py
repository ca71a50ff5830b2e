"""`matchme export`: people's picks from finished games, as a pick log."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from matchme.cli.common import DbOption, friendly_errors
from matchme.game.errors import Invalid, InvalidText, Refusal
from matchme.game.text import MAX_WORD_LENGTH, clean_text
from matchme.tables.errors import WouldLoseData
from matchme.tables.picklog import (
    HAND_SEPARATOR,
    Row,
    cell_text,
    is_json_lines,
    replacing,
    replacing_path,
    unguard_cell,
    write_rows,
)

_COLUMNS = (
    *("deck", "word", "pick", "hand", "player", "game", "turn", "topic", "level"),
    *("language", "time", "origin", "keyed"),
)
_OTHER_FORMATS = (
    *(".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".parquet", ".feather", ".sav", ".dta", ".rds"),
    *(".gz", ".bz2", ".xz", ".zst", ".zip", ".db", ".sqlite", ".sqlite3", ".html", ".pdf", ".xml"),
)
_CHANGED_BY_FORGETTING = ("player", "game")
_MOST_WORKBOOK_ROWS = 2**20 - 1


class CannotExport(Invalid):
    code = "cannot_export"


def export(
    file: Annotated[Path, typer.Argument(help="Its name ends in .csv, .tsv, .jsonl or .xlsx.")],
    db: DbOption = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file even if that loses picks in it.")
    ] = False,
) -> None:
    """Save people's picks from finished games, for matchme-eval."""
    with friendly_errors():
        count = write_export(file, _COLUMNS, _rows(db), force, db)
    hint = "" if count else " Only people's picks from finished games are exported."
    typer.echo(f"Wrote {count:,} pick{'' if count == 1 else 's'} to {file}.{hint}")


def write_export(
    file: Path, columns: Sequence[str], rows: Iterable[Row], force: bool, db: str | None
) -> int:
    """Write the rows in the format that the file's name asks for, and count them."""
    from matchme.tables.storage.backup import check_not_a_database

    check_not_a_database(file, db)
    suffix = file.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise CannotExport(f"Cannot write a {suffix} file. Use .csv, .tsv, .jsonl or .xlsx.")
    old_columns, old_rows = _contents(file) if file.is_file() and not force else ((), Counter())
    count = 0

    def checked() -> Iterator[Row]:
        nonlocal count
        for row in rows:
            count += 1
            if old_rows:
                old_rows[_identity(row, old_columns)] -= 1
            yield row
        # The file may hold the only copy of picks from another database, or no picks at all.
        if +old_rows:
            raise _would_lose(file)

    if suffix == ".xlsx":
        _write_workbook(file, columns, checked())
    else:
        with replacing(file) as text:
            delimiter = "\t" if suffix == ".tsv" else ","
            write_rows(text, columns, checked(), is_json_lines(file), delimiter)
    return count


@lru_cache(maxsize=16)
def iso_time(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _rows(db: str | None) -> Iterator[Row]:
    from matchme.tables.storage.picks import read_picks

    for pick in read_picks(db):
        # The clue of the Players card is somebody's name.
        if pick.special != "player" and (word := _readable(pick.word)):
            yield {
                "deck": pick.deck,
                "word": word,
                "pick": pick.pick,
                "hand": HAND_SEPARATOR.join(pick.hand),
                "player": pick.player,
                "game": pick.game,
                "turn": pick.turn,
                "topic": pick.topic and _readable(pick.topic),
                "level": pick.level,
                "language": pick.language,
                "time": iso_time(pick.saved_at),
                "origin": pick.origin,
                "keyed": pick.keyed,
            }


@lru_cache(maxsize=4096)
def _readable(text: str) -> str | None:
    """An earlier server stored texts that are too long or blank by today's rules."""
    try:
        return clean_text(text[:MAX_WORD_LENGTH])
    except InvalidText:
        return None


def _contents(file: Path) -> tuple[Sequence[str], Counter[tuple[str, ...]]]:
    """The rows of an earlier export, and the columns by which they are known again."""
    try:
        rows = _old_rows(file)
        found: Counter[tuple[str, ...]] = Counter()
        if (first := next(rows, None)) is None:
            return (), found
        columns = [name for name in first if name not in _CHANGED_BY_FORGETTING]
        for row in chain([first], rows):
            if row.keys() != first.keys() or "pick" not in row:
                raise _would_lose(file)
            if word := _readable(cell_text(row["word"])):
                found[_identity({**row, "word": word}, columns)] += 1
    except (Refusal, ValueError, LookupError, TypeError, AttributeError):
        raise _would_lose(file) from None
    return columns, found


def _old_rows(file: Path) -> Iterator[Row]:
    from matchme.sheets import read_sheet

    if is_json_lines(file):
        yield from (json.loads(line) for line in file.read_bytes().splitlines() if line.strip())
    elif file.stat().st_size:
        sheet = read_sheet(file)
        lines = (cells for _, cells in sheet.rows())
        header = next(lines, [])
        if "pick" not in header or len(sheet.names) > 1:
            raise _would_lose(file)
        as_written = unguard_cell if sheet.delimiter else str
        yield from (dict(zip(header, map(as_written, cells), strict=True)) for cells in lines)


def _identity(row: Row, columns: Sequence[str]) -> tuple[str, ...]:
    return tuple([cell_text(row.get(name)) for name in columns])


def _write_workbook(file: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    from xlsxwriter import Workbook

    with replacing_path(file) as draft, Workbook(draft, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("picks")
        sheet.write_row(0, 0, columns)
        for line, row in enumerate(rows, 1):
            if line > _MOST_WORKBOOK_ROWS:
                raise CannotExport(f"A workbook holds {_MOST_WORKBOOK_ROWS:,} picks. Use .csv.")
            for place, name in enumerate(columns):
                if type(value := row.get(name)) in (int, float):
                    sheet.write_number(line, place, value)
                elif value is not None:
                    sheet.write_string(line, place, cell_text(value))


def _would_lose(file: Path) -> WouldLoseData:
    return WouldLoseData(
        f"{file} holds lines that this export would not. "
        "Choose another name, or add --force to replace it."
    )
