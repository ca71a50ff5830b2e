"""The pick log format: one row for each card that a person chose for a word."""

import csv
import json
import os
import re
import secrets
import shutil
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

_TYPED_BY_PEOPLE = ("word", "topic")
# A spreadsheet runs the first kind as a formula, and rewrites the second as a number or a date.
# Text that already begins with apostrophes gets one more, so that reading back is exact.
_NOT_KEPT_AS_TEXT = re.compile(r"'*(?:[=+\-@＝＋－＠].*|[$.(]?\d[\d.,/:%eE)+-]*)")


def is_json_lines(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json")


def guard_cell(text: str) -> str:
    """The text as a CSV cell that a spreadsheet leaves alone."""
    return f"'{text}" if _NOT_KEPT_AS_TEXT.fullmatch(text) else text


def unguard_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_KEPT_AS_TEXT.fullmatch(cell) else cell


def write_rows(file: TextIO, columns: Iterable[str], rows: Iterable[Row], as_json: bool) -> None:
    if as_json:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return
    writer = csv.DictWriter(file, list(columns), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        guarded = {name: guard_cell(str(row[name])) for name in _TYPED_BY_PEOPLE if row.get(name)}
        writer.writerow({**row, **guarded})


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        raise OSError(f"Cannot write {path}: it is not a regular file.")
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        file = draft.open("x", encoding="utf-8", newline="")
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
