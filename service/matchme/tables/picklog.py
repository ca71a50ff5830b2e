"""The pick log format: one row for each card that a person chose for a word."""

import csv
import json
import os
import re
import secrets
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

REQUIRED_COLUMNS = ("deck", "word", "pick")
COLUMNS = (
    *REQUIRED_COLUMNS,
    "hand",
    "weight",
    "player",
    "language",
    "game",
    "turn",
    "topic",
    "level",
)
HAND_SEPARATOR = "|"

Row = Mapping[str, str | int | float | None]

TYPED_BY_PEOPLE = ("word", "topic", "participant")
_FORMULA_SIGN = "[=+\\-@＝＋－＠]"
# A spreadsheet runs the first kind as a formula, and rewrites the second as a number or a date.
# Text that already begins with apostrophes gets one more, so that reading back is exact.
_NOT_KEPT_AS_TEXT = re.compile(rf"""'*(?:[ "]*{_FORMULA_SIGN}.*|[$.(]?\d[\d.,/:%eE)+-]*)""")
# One that splits at semicolons or tabs begins a cell there, even inside our quotes.
_FORMULA_INSIDE = re.compile(rf"""(?<=[;\t])(?='*[ "]*{_FORMULA_SIGN})""")
_GUARD_INSIDE = re.compile(rf"""(?<=[;\t])'(?='*[ "]*{_FORMULA_SIGN})""")


def is_json_lines(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json")


def guard_cell(text: str) -> str:
    """The text as a CSV cell that a spreadsheet leaves alone."""
    text = _FORMULA_INSIDE.sub("'", text)
    return f"'{text}" if _NOT_KEPT_AS_TEXT.fullmatch(text) else text


def unguard_cell(cell: str) -> str:
    if "'" not in cell:
        return cell
    is_guarded = cell.startswith("'") and _NOT_KEPT_AS_TEXT.fullmatch(cell)
    return _GUARD_INSIDE.sub("", cell[1:] if is_guarded else cell)


def write_rows(
    file: TextIO, columns: Iterable[str], rows: Iterable[Row], as_json: bool, delimiter: str = ","
) -> None:
    if as_json:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return
    columns = list(columns)
    typed = [place for place, name in enumerate(columns) if name in TYPED_BY_PEOPLE]
    plain = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    quoting = csv.writer(file, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL)
    plain.writerow(columns)
    for row in rows:
        cells, writer = [cell_text(row.get(name)) for name in columns], plain
        for place in typed:
            cells[place] = guard_cell(cells[place])
            writer = quoting if ";" in cells[place] else writer
        writer.writerow(cells)


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


@contextmanager
def replacing_path(path: Path) -> Iterator[Path]:
    """A new, empty file that takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        raise OSError(f"Cannot write {path}: it is not a regular file.")
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        if target.exists():
            draft.chmod(target.stat().st_mode | stat.S_IWUSR)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """The same, open for text."""
    with replacing_path(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file
