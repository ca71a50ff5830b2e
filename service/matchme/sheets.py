"""A CSV file or a workbook's sheet as rows of text, however it was saved."""

import csv
import hashlib
import io
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

from matchme.game.errors import Invalid

HEADER_WITHIN = 50
"""Rows of title may stand above a header."""
_DELIMITERS = ",;\t"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

NumberedRow = tuple[int, list[str]]


class BadSheet(Invalid):
    code = "bad_sheet"


class Sheet(ABC):
    """The file is read once, so a pipe will do, and the hash is of what was read."""

    delimiter = ""
    """Empty for a workbook."""
    name = ""
    names: tuple[str, ...] = ()
    """Of all the workbook's sheets that hold anything."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @abstractmethod
    def rows(self) -> Iterator[NumberedRow]:
        """Each row that holds anything, with its line number. Raises `BadSheet`."""


def read_sheet(path: Path, sheet: str | None = None, header: Collection[str] = ()) -> Sheet:
    """`header` names columns that the table should have, which settles the delimiter or sheet."""
    return parse_sheet(path, read_file(path), sheet, header)


def parse_sheet(
    path: Path, data: bytes, sheet: str | None = None, header: Collection[str] = ()
) -> Sheet:
    if data.startswith(_WORKBOOK_STARTS):
        return _Worksheet(path, data, sheet, header)
    return _Delimited(path, data, header)


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadSheet(f"Cannot read {path}: {error.strerror}.") from None


def text_lines(path: Path, data: bytes) -> Iterator[str]:
    try:
        yield from io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline="")
    except UnicodeDecodeError:
        raise BadSheet(
            f"{path} is not UTF-8 text. In a spreadsheet, save it as CSV UTF-8 or as xlsx."
        ) from None


@lru_cache(maxsize=256)
def column_name(cell: str) -> str:
    return cell.strip(' \t\r\n"\ufeff\xa0').lower()


def cell_text(value: object) -> str:
    """Workbooks and data frames keep whole numbers as 3.0, and a gap as NaN."""
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    # A cell's error, such as #DIV/0!, reads as it would in a CSV file.
    return "" if value is None else str(getattr(value, "value", value))


def _holds(cells: Iterable[str], header: Collection[str]) -> bool:
    return bool(header) and {*map(column_name, cells)}.issuperset(header)


class _Delimited(Sheet):
    def __init__(self, path: Path, data: bytes, header: Collection[str]) -> None:
        super().__init__(path, data)
        lines = list(islice(text_lines(path, data), HEADER_WITHIN))
        headers = (
            (above, delimiter)
            for above, line in enumerate(lines)
            for delimiter in _DELIMITERS
            if _holds(line.split(delimiter), header)
        )
        self._titles, self.delimiter = next(headers, None) or (0, _likeliest_delimiter(lines))
        if lines and column_name(lines[0]) in ("sep=,", "sep=;", "sep="):
            self._titles = self._titles or 1

    def rows(self) -> Iterator[NumberedRow]:
        # A title is not CSV, and may hold a stray quotation mark.
        lines = islice(text_lines(self.path, self.data), self._titles, None)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = first_line = self._titles + 1
        try:
            for cells in reader:
                if cells and (cells[0].strip() or "".join(cells).strip()):
                    yield line, cells
                line = first_line + reader.line_num
        except csv.Error as error:
            raise BadSheet(
                f"{self.path}:{line}: A quotation mark is out of place or never closed ({error})."
            ) from None


def _likeliest_delimiter(lines: list[str]) -> str:
    """The one that gives most rows of one width, and then most columns."""

    def regularity(delimiter: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(len(cells) for cells in csv.reader(lines, delimiter=delimiter))
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))

    return max(_DELIMITERS, key=regularity)


class _Worksheet(Sheet):
    def __init__(self, path: Path, data: bytes, name: str | None, header: Collection[str]) -> None:
        super().__init__(path, data)
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            found = {
                title: book.get_sheet_by_name(title, load_merged_cells=False)
                for title in book.sheet_names
            }
        except CalamineError as error:
            raise BadSheet(f"{path} is not a workbook that can be read ({error}).") from None
        self._sheets = {title: sheet for title, sheet in found.items() if sheet.start}
        self.names = tuple(self._sheets)
        if not self.names:
            raise BadSheet(f"{path} is empty.")
        self.name = self._named(name) if name else self._with_header(header)

    def rows(self) -> Iterator[NumberedRow]:
        return self._rows_of(self.name)

    def _rows_of(self, name: str) -> Iterator[NumberedRow]:
        rows: Iterator[Iterable[object]] = self._sheets[name].iter_rows(preserve_errors=True)
        for line, values in enumerate(rows, 1):
            cells = [value if type(value) is str else cell_text(value) for value in values]
            if cells[0].strip() or "".join(cells).strip():
                yield line, cells

    def _named(self, name: str) -> str:
        for title in self.names:
            if column_name(title) == column_name(name):
                return title
        raise BadSheet(f"{self.path} has no sheet {name!r}. It has {', '.join(self.names)}.")

    def _with_header(self, header: Collection[str]) -> str:
        fitting = [
            title
            for title in self.names
            if any(_holds(row, header) for _, row in islice(self._rows_of(title), HEADER_WITHIN))
        ]
        if len(fitting) > 1:
            raise BadSheet(
                f"{self.path} has such a table on several sheets: {', '.join(fitting)}. "
                "Join them on one sheet, or save each in a file of its own."
            )
        return (fitting or self.names)[0]
