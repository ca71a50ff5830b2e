"""The rows of a pick log as text, however the file was saved."""

import csv
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import TextIO

from pydantic_core import from_json

from matchme.tables.picklog import (
    COLUMNS,
    HAND_SEPARATOR,
    REQUIRED_COLUMNS,
    is_json_lines,
    unguard_cell,
)
from matchme_eval.errors import BadLog

_HEADER_WITHIN = 50
_FAULTS_SHOWN = 10
_AS_TEXT: dict[type, Callable[[object], str]] = {int: str, float: str, type(None): lambda _: ""}

NumberedRow = tuple[int, tuple[str, ...]]
"""A line number, and a cell for each of `COLUMNS`."""


class LogFile:
    """Iterate over it once. Faults are gathered, so that one run names several bad rows."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.ignored_columns: set[str] = set()
        self.delimiter = ","
        self._faults: list[str] = []

    def fault(self, line: int, problem: object) -> None:
        if len(self._faults) == _FAULTS_SHOWN:
            raise BadLog("\n".join([*self._faults, f"{self.path}: and more, from line {line} on."]))
        self._faults.append(f"{self.path}:{line}: {problem}")

    def __iter__(self) -> Iterator[NumberedRow]:
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                yield from self._json_rows(file) if is_json_lines(self.path) else self._rows(file)
        except UnicodeDecodeError:
            raise BadLog(
                f"{self.path} is not UTF-8 text. In a spreadsheet, save it as CSV UTF-8."
            ) from None
        except OSError as error:
            raise BadLog(f"Cannot read {self.path}: {error.strerror}.") from None
        if self._faults:
            raise BadLog("\n".join(self._faults))

    def _rows(self, file: TextIO) -> Iterator[NumberedRow]:
        header_line, delimiter, names = self._header(file)
        self.delimiter, width = delimiter, len(names)
        in_order = itemgetter(*(names.index(name) if name in names else -1 for name in COLUMNS))
        typed = [names.index(name) for name in ("word", "topic") if name in names]
        deck_at, padding = names.index("deck"), [""] * width
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        next_line = header_line + 1
        try:
            for cells in reader:
                line, next_line = next_line, header_line + reader.line_num + 1
                if len(cells) > width and "".join(cells[width:]).strip():
                    self.fault(
                        line, f"More cells than columns. Quote text with {delimiter!r} in it."
                    )
                    continue
                # Cells cut from the end of a row are empty, as is the last, for absent columns.
                cells += padding
                deck = _column_name(cells[deck_at])
                # Joined files repeat their header.
                if deck == "deck" or not (deck or "".join(cells).strip()):
                    if deck and [*map(_column_name, cells[:width])] != names:
                        self.fault(line, "A second header, with other columns than the first.")
                    continue
                for at in typed:
                    if "'" in cells[at]:
                        cells[at] = unguard_cell(cells[at])
                yield line, in_order(cells)
        except csv.Error as error:
            self.fault(next_line, f"A quotation mark is out of place or never closed ({error}).")

    def _header(self, file: TextIO) -> tuple[int, str, list[str]]:
        """The first line that names the required columns settles the delimiter too."""
        missing = list(REQUIRED_COLUMNS)
        for line, text in enumerate(islice(file, _HEADER_WITHIN), 1):
            for delimiter in ",;\t":
                names = [_column_name(cell) for cell in text.split(delimiter)]
                absent = [name for name in REQUIRED_COLUMNS if name not in names]
                missing = min(missing, absent, key=len)
                if absent:
                    continue
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise BadLog(f"{self.path}:{line}: Two columns are named {twice[0]}.")
                self.ignored_columns = set(names) - {*COLUMNS, ""}
                return line, delimiter, names
        raise BadLog(
            f"{self.path} has no column named {' or '.join(missing)}. A pick log is CSV whose "
            "header names deck, word and pick, with commas, semicolons or tabs between them, "
            "or JSON Lines in a file that ends in .jsonl."
        )

    def _json_rows(self, file: TextIO) -> Iterator[NumberedRow]:
        known = set(COLUMNS)
        for line, text in enumerate(file, 1):
            if text.isspace():
                continue
            try:
                fields = from_json(text)
                names = fields.keys()
            except (ValueError, AttributeError):
                self.fault(line, "Expected one whole JSON object on each line.")
                continue
            if not names <= known:
                fields = {_column_name(name): value for name, value in fields.items()}
                self.ignored_columns |= fields.keys() - known
            if isinstance(fields.get("hand"), list):
                fields["hand"] = HAND_SEPARATOR.join(map(str, fields["hand"]))
            try:
                cells = [
                    value if type(value) is str else _AS_TEXT[type(value)](value)
                    for value in map(fields.get, COLUMNS)
                ]
            except KeyError:
                self.fault(line, "Every field but hand must be text or a number.")
                continue
            yield line, tuple(cells)


@lru_cache(maxsize=256)
def _column_name(cell: str) -> str:
    return cell.strip(' \t\r\n"\ufeff\xa0').lower()
