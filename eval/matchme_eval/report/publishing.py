"""A run's tables by name, in any format."""

import io
from collections.abc import Callable, Iterable

from matchme_eval.benchmark.running import Results
from matchme_eval.errors import BadSettings
from matchme_eval.report import formats, records, tables, terminal
from matchme_eval.report.choices import Format, TableName
from matchme_eval.report.formats import Table

_TABLES: dict[
    TableName, tuple[Callable[[Results], list[Table]], Callable[[Results], list[records.Record]]]
] = {
    "scores": (tables.score_tables, records.scores),
    "summary": (tables.summary_tables, records.summary),
    "differences": (tables.difference_tables, records.differences),
    "slices": (tables.slice_tables, records.slices),
    "cost": (tables.cost_tables, records.cost),
    "words": (tables.word_tables, records.words),
}
_SUFFIXES: dict[Format, str] = {"markdown": "md", "latex": "tex", "csv": "csv"}

TABLE_FILES = [f"{name}.{suffix}" for name in _TABLES for suffix in _SUFFIXES.values()]


def table_text(run: Results, name: TableName, format: Format) -> str:
    """Empty if the run has no such table, as one teammate has no differences."""
    if name not in _TABLES:
        raise BadSettings(f"There is no table {name!r}. Choose from {', '.join(_TABLES)}.")
    as_tables, as_records = _TABLES[name]
    if format != "csv":
        return formatted(as_tables(run), format)
    text = io.StringIO()
    formats.write_records(text, map(_rounded, as_records(run)), as_json=False)
    return text.getvalue()


def formatted(found: Iterable[Table], format: Format) -> str:
    if format not in ("text", "markdown", "latex"):
        raise BadSettings(f"There is no format {format!r}. Choose text, markdown, latex or csv.")
    if format == "text":
        return terminal.as_text(found)
    return "\n".join(map(formats.markdown if format == "markdown" else formats.latex, found))


def table_files(run: Results) -> dict[str, bytes]:
    texts = {
        f"{name}.{suffix}": table_text(run, name, format)
        for name in _TABLES
        for format, suffix in _SUFFIXES.items()
    }
    return {name: text.encode(errors="replace") for name, text in texts.items() if text}


def _rounded(record: records.Record) -> records.Record:
    return {name: round(v, 6) if isinstance(v, float) else v for name, v in record.items()}
