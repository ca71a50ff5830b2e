"""Tables and progress bars. Names come from users' files, so none is read as markup."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich import box, progress
from rich.console import Console
from rich.table import Table as RichTable

from matchme_eval.asking import Tracker
from matchme_eval.tables import Table

_ROOM_IN_A_PIPE = 240
_NARROWEST_NAME = 8
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def _console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def _printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def show(tables: Iterable[Table], notes: Iterable[str] = (), warnings: Iterable[str] = ()) -> None:
    console = _console()
    # Any narrower, and figures would be cut short.
    console.width = max(console.width, 80) if console.is_terminal else _ROOM_IN_A_PIPE
    for table in tables:
        console.print(_printable(table.title), style="bold")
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
            grid.add_row(*map(_printable, row))
        console.print(grid, crop=False)
        console.print()
    for note in notes:
        console.print(_printable(note), soft_wrap=True)
    _warn(console, warnings)


def _warn(console: Console, warnings: Iterable[str]) -> None:
    for warning in warnings:
        console.print(f"Warning: {_printable(warning)}", style="yellow", soft_wrap=True)


def show_json(text: str, warnings: Iterable[str]) -> None:
    """The warnings are in the JSON too, but whoever pipes it may never look."""
    print(text)
    _warn(_console(stderr=True), warnings)


@contextmanager
def progress_bars() -> Iterator[Tracker]:
    console = _console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bars:

        def track(label: str, total: int) -> Callable[[int], None]:
            task = bars.add_task(_printable(label), total=total)
            return lambda done: bars.advance(task, done)

        yield track
