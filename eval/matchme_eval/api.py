"""The benchmark from Python. `matchme-eval run` and `compare` call these two functions."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from matchme.blocking import wait_for
from matchme.languages import DEFAULT_LANGUAGE
from matchme.sheets import column_name
from matchme_eval.benchmark.lineup import Entrant, Entrants, named_entrants
from matchme_eval.benchmark.running import Results, benchmark, rescore
from matchme_eval.benchmark.saved import read_saved_runs
from matchme_eval.errors import BadSettings, EvaluationWarning
from matchme_eval.logs.cells import CellParser
from matchme_eval.logs.picks import Log
from matchme_eval.logs.reading import named_paths, read_logs
from matchme_eval.logs.sources import Records, Source
from matchme_eval.metrics.slices import named_cuts
from matchme_eval.report.terminal import progress_bars
from matchme_eval.run import Run
from matchme_eval.studies.fetch import fetched_logs


@runtime_checkable
class DataFrame(Protocol):
    @property
    def columns(self) -> Iterable[Any]: ...

    def __getitem__(self, column: Any, /) -> Any: ...


FilePath = str | os.PathLike[str]
OneLog = FilePath | Iterable[Mapping[str, object]] | DataFrame
Logs = OneLog | Iterable[FilePath] | Mapping[str, OneLog]
Decks = FilePath | Iterable[FilePath] | None
Names = str | Iterable[str] | None


def evaluate(
    logs: Logs | None = None,
    teammates: Entrant | Entrants = "default",
    *,
    deck: Decks = None,
    language: str = DEFAULT_LANGUAGE,
    hand: Names = None,
    by: Names = None,
    concurrency: int = 1,
    progress: bool = False,
) -> Run:
    """Scores every teammate on every log. Bad input raises a `Refusal`, with a sentence.

    Args:
        logs: A path, records or a data frame; several paths; or a dict of logs by name.
            None is the public studies from `matchme-eval fetch`.
        teammates: A spec, a function or a `Teammate`; several; or a dict of them by name.
        deck: Folders of your own decks. If one deck is given, rows need not name it.
        language: For rows that give none.
        hand: For rows that give none.
        by: Columns to slice by.
        concurrency: Questions put to an LLM or a function at once.
        progress: Show progress bars in a terminal.
    """
    if concurrency < 1:
        raise BadSettings("The concurrency is 1 or more.")
    entrants, columns = named_entrants(teammates), _columns(by)
    cards = _cards(hand)
    read = load_logs(logs, cell_parser(deck, language, cards), columns)
    for log in read:
        named_cuts(log.picks, columns)
    settings = {"language": language, "hand": cards or None}
    with progress_bars(progress) as track:
        return _finished(wait_for(benchmark(read, entrants, columns, track, concurrency, settings)))


def compare(
    runs: FilePath | Iterable[FilePath] | Mapping[str, FilePath],
    *,
    deck: Decks = None,
    by: Names = None,
) -> Run:
    """Scores runs from `Run.save_rows` side by side, on the picks they share. Nobody is asked."""
    given = _several(runs.values() if isinstance(runs, Mapping) else runs)
    files = [_path(run, "A saved run is the file that Run.save_rows wrote") for run in given]
    paths = dict(zip(runs, files, strict=True)) if isinstance(runs, Mapping) else named_paths(files)
    columns = _columns(by)
    return _finished(wait_for(rescore(read_saved_runs(paths, cell_parser(deck), columns), columns)))


def cell_parser(deck: Decks, language: str = DEFAULT_LANGUAGE, hand: Names = None) -> CellParser:
    expected = "A deck is given by its name or its folder"
    # A str may be a shipped deck's name, while a Path is always a folder.
    decks = [name if isinstance(name, str) else _path(name, expected) for name in _several(deck)]
    return CellParser(decks, language, _cards(hand))


def load_logs(logs: Logs | None, parser: CellParser, by: Sequence[str] = ()) -> list[Log]:
    logs, absent = fetched_logs() if logs is None else (logs, [])
    if not (sources := _sources(logs)):
        raise BadSettings("There are no logs and no picks to score.")
    read = read_logs(sources, parser, by)
    read[0].warnings.extend(absent)
    return read


def _sources(logs: Any) -> Mapping[str, Path | Source]:
    if isinstance(logs, Mapping):
        if {"word", "pick"} <= {column_name(str(name)) for name in logs}:
            raise BadSettings("A dict names logs. Give picks as a list of dicts, one for each.")
        return {str(name): _source(str(name), log) for name, log in logs.items()}
    if isinstance(logs, DataFrame) or not isinstance(logs, Iterable | os.PathLike):
        return {"picks": _source("picks", logs)}
    items: list[Any] = _several(logs)
    if all(isinstance(item, str | os.PathLike) for item in items):
        return named_paths([Path(item).expanduser() for item in items])
    if isinstance(items[0], Mapping):
        return {"picks": Records("picks", items)}
    return {f"picks {n}": _source(f"picks {n}", log) for n, log in enumerate(items, 1)}


def _source(name: str, log: OneLog) -> Path | Source:
    if isinstance(log, str | os.PathLike):
        return Path(log).expanduser()
    if isinstance(log, DataFrame):
        names = list(log.columns)
        if twice := [column for column in names if names.count(column) > 1]:
            raise BadSettings(f"{name}: Two columns are named {twice[0]}.")
        rows = zip(*(log[column].to_list() for column in names), strict=True)
        return Records(name, (dict(zip(names, row, strict=True)) for row in rows))
    if not isinstance(log, Iterable):
        raise BadSettings(f"A log is a path, a list of dicts or a data frame, not {log!r:.40}.")
    return Records(name, log)


def _several(given: object) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


def _path(path: object, expected: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise BadSettings(f"{expected}, not a {type(path).__name__}.")
    return Path(path).expanduser()


def _cards(hand: Names) -> list[str]:
    cards = hand.replace("|", ",").split(",") if isinstance(hand, str) else _several(hand)
    return [*filter(str.strip, map(str, cards))]


def _columns(by: Names) -> list[str]:
    return [*dict.fromkeys(column_name(str(name)) for name in _several(by))]


def _finished(results: Results) -> Run:
    for warning in results.warnings:
        warnings.warn(warning, EvaluationWarning, stacklevel=3)
    return Run(**vars(results))
