"""The rows of a pick log as text, from a spreadsheet, JSON Lines or Python records."""

import hashlib
import json
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from matchme.sheets import (
    HEADER_WITHIN,
    BadSheet,
    NumberedRow,
    cell_text,
    column_name,
    parse_sheet,
    read_file,
    text_lines,
)
from matchme.tables.picklog import HAND_SEPARATOR, is_json_lines
from matchme_eval.errors import BadLog

FAULTS_SHOWN = 10
_ABSENT = ("<NA>", "NaT")
"""How a data frame's gaps read as text, besides None and NaN."""

Cells = tuple[int, Sequence[str]]
"""A line number, and a cell for each column that was asked for."""


class Source(ABC):
    """Read its rows once. Faults are gathered, so that one run names several bad rows."""

    delimiter = ""
    """Only delimited text has one."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.columns: set[str] = set()
        """Those that the log has. Like `sha256`, it is known once the rows are read."""
        self.sha256 = ""
        self.faults: list[tuple[int, str]] = []

    @abstractmethod
    def rows(self, columns: Sequence[str], required: Sequence[str]) -> Iterator[Cells]:
        """An absent column gives empty cells."""

    def raise_faults(self) -> None:
        faults = sorted(self.faults)
        lines = [f"{self.name}:{line}: {problem}" for line, problem in faults[:FAULTS_SHOWN]]
        if len(faults) > FAULTS_SHOWN:
            lines.append(f"{self.name}: and more, from line {faults[FAULTS_SHOWN][0]} on.")
        if lines:
            raise BadLog("\n".join(lines))

    def _lacking(self, missing: Sequence[str]) -> BadLog:
        if "probabilities" in missing:
            return BadLog(
                f"{self.name} is not a saved run. Save one with: matchme-eval run --rows FILE"
            )
        is_only_deck = list(missing) == ["deck"]
        advice = "Add one, or name the deck with --deck." if is_only_deck else self._advice()
        return BadLog(f"{self.name} has no column named {' or '.join(missing)}. {advice}")

    def _advice(self) -> str:
        return (
            "A pick log is CSV or xlsx whose header names deck, word and pick, or JSON Lines in a "
            "file that ends in .jsonl. For a study in another layout, use: matchme-eval import"
        )

    def _fault(self, line: int, problem: str) -> None:
        self.faults.append((line, problem))
        if len(self.faults) > 100 * FAULTS_SHOWN:
            self.raise_faults()


def file_source(path: Path) -> Source:
    return _JsonLines(path) if is_json_lines(path) else _Spreadsheet(path)


class _File(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._path = path

    def rows(self, columns: Sequence[str], required: Sequence[str]) -> Iterator[Cells]:
        try:
            data = read_file(self._path)
            self.sha256 = hashlib.sha256(data).hexdigest()
            yield from self._rows(data, columns, required)
        except BadSheet as error:
            raise BadLog(str(error)) from None

    @abstractmethod
    def _rows(
        self, data: bytes, columns: Sequence[str], required: Sequence[str]
    ) -> Iterator[Cells]: ...


class _Spreadsheet(_File):
    def _rows(
        self, data: bytes, columns: Sequence[str], required: Sequence[str]
    ) -> Iterator[Cells]:
        sheet = parse_sheet(self._path, data, header=required)
        self.delimiter, rows = sheet.delimiter, sheet.rows()
        names = self._header(rows, columns, required)
        self.columns, width = set(names) - {""}, len(names)
        in_order = itemgetter(*(names.index(name) if name in names else -1 for name in columns))
        pick_at, padding = names.index("pick"), [""] * width
        for line, cells in rows:
            if len(cells) > width and "".join(cells[width:]).strip():
                advice = f" Quote text with {self.delimiter!r} in it." if self.delimiter else ""
                self._fault(line, f"More cells than columns.{advice}")
                continue
            # Cells cut from the end of a row are empty, as is the last, for absent columns.
            cells += padding
            # Joined files repeat their header.
            if column_name(cells[pick_at]) not in required:
                yield line, in_order(cells)
            elif [*map(column_name, cells[:width])] != names:
                self._fault(line, "A second header, with other columns than the first.")

    def _header(
        self, rows: Iterator[NumberedRow], columns: Sequence[str], required: Sequence[str]
    ) -> list[str]:
        missing = list(required)
        for line, cells in islice(rows, HEADER_WITHIN):
            names = [*map(column_name, cells)]
            missing = min(missing, [name for name in required if name not in names], key=len)
            if not missing:
                if twice := [name for name in columns if names.count(name) > 1]:
                    raise BadLog(f"{self.name}:{line}: Two columns are named {twice[0]}.")
                return names
        raise self._lacking(missing)


class _Objects(Source):
    def _cells(
        self, objects: Iterable[tuple[int, Any]], columns: Sequence[str], required: Sequence[str]
    ) -> Iterator[Cells]:
        for line, fields in objects:
            if not isinstance(fields, Mapping):
                # What `run --json` printed is easily taken for a saved run.
                if line == 1 and "probabilities" in required:
                    break
                self._fault(line, "Expected one whole JSON object on each line, or a dict.")
                continue
            if not fields.keys() <= self.columns:
                fields = {column_name(str(name)): value for name, value in fields.items()}
                self.columns.update(fields)
            try:
                yield (
                    line,
                    [
                        value if type(value := fields.get(name, "")) is str else _text(name, value)
                        for name in columns
                    ],
                )
            except TypeError:
                self._fault(line, "Every field but hand must be text or a number.")
        missing = [name for name in required if name not in self.columns]
        if missing and (self.columns or "probabilities" in missing):
            raise self._lacking(missing)


class _JsonLines(_File, _Objects):
    def _rows(
        self, data: bytes, columns: Sequence[str], required: Sequence[str]
    ) -> Iterator[Cells]:
        if isinstance(array := _parsed(data.removeprefix(BOM_UTF8)), list):
            return self._cells(enumerate(array, 1), columns, required)
        lines = enumerate(text_lines(self._path, data), 1)
        objects = ((line, _parsed(text)) for line, text in lines if not text.isspace())
        return self._cells(objects, columns, required)


class Records(_Objects):
    """Its lines are the records' numbers, from 1."""

    def __init__(self, name: str, records: Iterable[Mapping[str, object]]) -> None:
        super().__init__(name)
        self._records = records

    def rows(self, columns: Sequence[str], required: Sequence[str]) -> Iterator[Cells]:
        digest = hashlib.sha256()
        for line, cells in self._cells(enumerate(self._records, 1), columns, required):
            digest.update("\t".join([*cells, "\n"]).encode(errors="replace"))
            yield line, cells
        self.sha256 = digest.hexdigest()

    def _advice(self) -> str:
        columns = ", ".join(sorted(self.columns))[:200]
        return f"Its columns are {columns}. A data frame's index is not read."


def _parsed(text: str | bytes) -> object:
    try:
        return from_json(text)
    except ValueError:
        return None


def _text(column: str, value: object) -> str:
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        return "" if (text := cell_text(value)) in _ABSENT else text
    if column == "hand":
        return HAND_SEPARATOR.join(map(str, value))
    if column == "probabilities":
        return json.dumps(value)
    raise TypeError
