"""Tables as Markdown, LaTeX and CSV. Whatever a cell holds stays text in each."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, TextIO

from matchme.tables.picklog import TYPED_BY_PEOPLE, guard_cell, write_rows

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|~&$#]")
_LATEX_SPECIALS = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_ROWS_ON_A_PAGE = 40


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many columns, from the left, hold names and not figures."""


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", printable(text))

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join([*map(escaped, cells[: table.labels]), *cells[table.labels :]])} |"

    rule = "|" + "---|" * table.labels + "---:|" * (len(table.header) - table.labels)
    lines = [f"### {escaped(table.title)}", "", line(table.header), rule, *map(line, table.rows)]
    return "\n".join(lines) + "\n"


def latex(table: Table) -> str:
    """It needs the package booktabs, and longtable if it is longer than a page."""

    def escaped(text: str) -> str:
        return printable(text).translate(_LATEX_SPECIALS)

    def line(cells: Sequence[str]) -> str:
        figures = [re.sub(r"[-+](?=\d)", r"$\g<0>$", cell) for cell in cells[table.labels :]]
        return " & ".join([*map(escaped, cells[: table.labels]), *figures]) + r" \\"

    columns = "l" * table.labels + "r" * (len(table.header) - table.labels)
    caption = rf"\caption{{{escaped(table.title)}}}"
    head = [r"\toprule", line(table.header), r"\midrule"]
    body = [*map(line, table.rows), r"\bottomrule"]
    if len(table.rows) > _ROWS_ON_A_PAGE:
        start = [rf"\begin{{longtable}}{{{columns}}}", caption + r" \\"]
        lines = [*start, *head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}"]
    else:
        start = [r"\begin{table}", r"\centering\footnotesize", caption]
        grid = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}"]
        lines = [*start, *grid, r"\end{table}"]
    return "\n".join(lines) + "\n"


def write_records(file: TextIO, records: Iterable[Mapping[str, Any]], as_json: bool) -> None:
    """As JSON Lines or CSV, whose header is the first record's. No record gives no text."""
    rows = iter(records)
    if (first := next(rows, None)) is not None:
        rows = chain([first], rows)
        write_rows(file, first, rows if as_json else map(_as_cells, rows), as_json)


def _as_cells(record: Mapping[str, Any]) -> dict[str, Any]:
    """No cell runs as a formula. An id that is a plain number is left as it is, to join on."""
    return {
        name: _inert(value) if type(value) is str and name not in TYPED_BY_PEOPLE else value
        for name, value in record.items()
    }


@lru_cache(maxsize=1 << 16)
def _inert(text: str) -> str:
    return text if text[:1].isalnum() and ";" not in text and "\t" not in text else guard_cell(text)
