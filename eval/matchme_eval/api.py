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


def evaluate(
    logs: Logs | None = None,
    teammates: Entrant | Entrants = "default",
    *,
    deck: FilePath | Sequence[FilePath] = (),
    language: str = DEFAULT_LANGUAGE,
    hand: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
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
    read = load_logs(logs, cell_parser(deck, language, hand), columns)
    for log in read:
        named_cuts(log.picks, columns)
    settings = {"language": language, "hand": hand or None}
    with progress_bars(progress) as track:
        return _finished(wait_for(benchmark(read, entrants, columns, track, concurrency, settings)))


def compare(
    runs: FilePath | Iterable[FilePath] | Mapping[str, FilePath],
    *,
    deck: FilePath | Sequence[FilePath] = (),
    by: str | Sequence[str] = (),
) -> Run:
    """Scores runs from `Run.save_rows` side by side, on the picks they share. Nobody is asked."""
    if isinstance(runs, Mapping):
        paths = {name: Path(path) for name, path in runs.items()}
    else:
        paths = named_paths(_paths(runs))
    columns = _columns(by)
    return _finished(wait_for(rescore(read_saved_runs(paths, cell_parser(deck), columns), columns)))


def cell_parser(
    deck: FilePath | Sequence[FilePath],
    language: str = DEFAULT_LANGUAGE,
    hand: str | Sequence[str] = (),
) -> CellParser:
    decks = [deck] if isinstance(deck, str | os.PathLike) else deck
    cards = hand.replace("|", ",").split(",") if isinstance(hand, str) else hand
    return CellParser(
        [name if isinstance(name, str) else Path(name) for name in decks],
        language,
        [*filter(str.strip, cards)],
    )


def load_logs(logs: Logs | None, parser: CellParser, by: Sequence[str] = ()) -> list[Log]:
    logs, absent = fetched_logs() if logs is None else (logs, [])
    if not (sources := _sources(logs)):
        raise BadSettings("There are no logs and no picks to score.")
    read = read_logs(sources, parser, by)
    read[0].warnings.extend(absent)
    return read


def _sources(logs: Any) -> Mapping[str, Path | Source]:
    if isinstance(logs, Mapping):
        if {"word", "pick"} <= logs.keys():
            raise BadSettings("A dict names logs. Give picks as a list of dicts, one for each.")
        return {str(name): _source(str(name), log) for name, log in logs.items()}
    if isinstance(logs, DataFrame) or not isinstance(logs, Iterable | os.PathLike):
        return {"picks": _source("picks", logs)}
    items: list[Any] = [logs] if isinstance(logs, str | os.PathLike) else list(logs)
    if all(isinstance(item, str | os.PathLike) for item in items):
        return named_paths(_paths(items))
    if isinstance(items[0], Mapping):
        return {"picks": Records("picks", items)}
    return {f"picks {n}": _source(f"picks {n}", log) for n, log in enumerate(items, 1)}


def _source(name: str, log: OneLog) -> Path | Source:
    if isinstance(log, str | os.PathLike):
        return Path(log).expanduser()
    if isinstance(log, DataFrame):
        names = list(log.columns)
        rows = zip(*(log[column].to_list() for column in names), strict=True)
        return Records(name, (dict(zip(names, row, strict=True)) for row in rows))
    if not isinstance(log, Iterable):
        raise BadSettings(f"A log is a path, a list of dicts or a data frame, not {log!r:.40}.")
    return Records(name, log)


def _paths(paths: FilePath | Iterable[FilePath]) -> list[Path]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [Path(path).expanduser() for path in several]


def _columns(by: str | Sequence[str]) -> list[str]:
    return [*dict.fromkeys(map(column_name, [by] if isinstance(by, str) else by))]


def _finished(results: Results) -> Run:
    for warning in results.warnings:
        warnings.warn(warning, EvaluationWarning, stacklevel=3)
    return Run(**vars(results))
