"""Tables and progress bars. Names come from users' files, so none is read as markup."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Table as RichTable

from matchme_eval.benchmark.asking import Tracker
from matchme_eval.report.formats import Table, printable

_ROOM_IN_A_PIPE = 240
_NARROWEST_NAME = 8


def _console(**options: Any) -> Console:
    return Console(markup=False, emoji=False, highlight=False, **options)


def show(tables: Iterable[Table], notes: Iterable[str] = (), warnings: Iterable[str] = ()) -> None:
    console = _console()
    # Any narrower, and figures would be cut short.
    console.width = max(console.width, 80) if console.is_terminal else _ROOM_IN_A_PIPE
    _print(console, tables, notes, warnings)


def as_text(
    tables: Iterable[Table], notes: Iterable[str] = (), warnings: Iterable[str] = ()
) -> str:
    console = _console(
        file=(text := io.StringIO()), width=_ROOM_IN_A_PIPE, force_jupyter=False, color_system=None
    )
    _print(console, tables, notes, warnings)
    return text.getvalue()


def _print(
    console: Console, tables: Iterable[Table], notes: Iterable[str], warnings: Iterable[str]
) -> None:
    for table in tables:
        console.print(printable(table.title), style="bold")
        grid = RichTable(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for at, name in enumerate(table.header):
            if at < table.labels:
                grid.add_column(name, overflow="fold", min_width=_NARROWEST_NAME)
            else:
                # Names and headings wrap in a narrow terminal; a figure never does.
                cells = [*name.split(), *(row[at] for row in table.rows)]
                grid.add_column(name, justify="right", width=max(map(len, cells)))
        for row in table.rows:
            grid.add_row(*map(printable, row))
        console.print(grid, crop=False)
        console.print()
    for note in notes:
        console.print(printable(note), soft_wrap=True)
    for warning in warnings:
        console.print(f"Warning: {printable(warning)}", style="yellow", soft_wrap=True)


def show_data(text: str, warnings: Iterable[str], notes: Iterable[str] = ()) -> None:
    """Notes and warnings go to standard error, where whoever pipes the text will see them."""
    print(text.rstrip("\n"))
    _print(_console(stderr=True), (), notes, warnings)


@contextmanager
def progress_bars(shown: bool = True) -> Iterator[Tracker]:
    console = _console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not (shown and console.is_terminal),
    ) as bars:

        def track(label: str, total: int) -> Callable[[int], None]:
            task = bars.add_task(printable(label), total=total)
            return lambda done: bars.advance(task, done)

        yield track
