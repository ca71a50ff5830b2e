"""A saved run: a row for each pick and teammate, for analysis elsewhere or for `compare`."""

import csv
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import NonNegativeFloat, TypeAdapter

from matchme.game.cards import Deck
from matchme.tables.picklog import HAND_SEPARATOR, is_json_lines, replacing, unguard_cell
from matchme_eval.errors import BadLog
from matchme_eval.logs.cells import CellParser
from matchme_eval.logs.fingerprints import fingerprints, found_in
from matchme_eval.logs.picks import Column, Ints, Log, Picks, group_by, sum_by
from matchme_eval.logs.reading import check_columns, read_sources
from matchme_eval.logs.sources import file_source
from matchme_eval.metrics.answers import Answer, Answers
from matchme_eval.metrics.marks import choices, within_hands
from matchme_eval.metrics.scoring import MarkedLog, Performance
from matchme_eval.report.formats import write_records

_COLUMNS = (
    *("log", "line", "deck", "word", "topic", "pick", "hand", "weight", "player"),
    *("teammate", "teammate_pick", "agreement", "probability", "source"),
    *("language", "question", "probabilities", "reply", "fallback", "tokens", "seconds"),
)
_OF_THE_ANSWER = ("source", "question", "probabilities", "reply", "fallback", "tokens", "seconds")
_REQUIRED = ("deck", "word", "pick", "teammate", "probabilities")
_LONGEST_REPLY = 1 << 30
_Encode = Callable[[dict[str, float]], object]
_Probabilities = TypeAdapter(dict[str, NonNegativeFloat])


@dataclass(frozen=True)
class SavedRuns:
    logs: list[Log]
    answers: list[dict[str, Answers]]
    """For each log, by teammate."""
    warnings: list[str]
    sha256: dict[str, str]


def write_pick_rows(path: Path, marked: Sequence[MarkedLog]) -> None:
    with replacing(path) as file:
        as_json = is_json_lines(path)
        write_records(file, pick_rows(marked, dict if as_json else json.dumps), as_json)


def pick_rows(marked: Sequence[MarkedLog], encode: _Encode = dict) -> Iterator[dict[str, Any]]:
    """A question's tokens and seconds stand in its first row alone, so that they can be summed."""
    for each in marked:
        for label, own in each.teammates.items():
            yield from _rows(each.log, label, own, encode)


def _rows(log: Log, label: str, own: Performance, encode: _Encode) -> Iterator[dict[str, Any]]:
    picks, answers, seen = log.picks, own.answers, set()
    others = {name: column for name, column in picks.columns.items() if name not in _COLUMNS}
    hands, names = (
        picks.hand.map(lambda hand: HAND_SEPARATOR.join(hand.cards)),
        [*_COLUMNS, *others],
    )

    @lru_cache(maxsize=1 << 16)
    def by_card(question: int, deck: Deck) -> object:
        row = answers.probabilities[question].tolist()
        return None if math.isnan(row[0]) else encode(dict(zip(deck.card_ids, row, strict=False)))

    for rows, probabilities in within_hands(picks, answers.scores):
        arrays = (picks.line, picks.card, picks.weight, answers.question)
        columns: list[Column[Any]] = [picks.prompt, hands, picks.player, *others.values()]
        marks = (own.marks.agreement[rows].round(6), own.marks.probability[rows].round(6))
        for line, card, weight, question, got, given, played, prompt, hand, player, *rest in zip(
            *(array[rows].tolist() for array in arrays),
            *(np.where(np.isnan(mark), np.array(None), mark).tolist() for mark in marks),
            (choices(probabilities) > 0).tolist(),
            *(column[rows].to_list() for column in columns),
            strict=True,
        ):
            deck, answer = prompt.deck, answers.details[question]
            cost = (0, 0.0) if question in seen else (answer.tokens, round(answer.seconds, 9))
            seen.add(question)
            values = (
                *(log.name, line, deck.id, prompt.text, prompt.topic, deck.card_ids[card]),
                *(hand, weight, player, label),
                *(HAND_SEPARATOR.join(compress(deck.card_ids, played)), got, given, answer.source),
                *(deck.language.id, question, by_card(question, deck)),
                *(answer.reply, answer.fallback, *cost, *rest),
            )
            yield dict(zip(names, values, strict=True))


def read_saved_runs(paths: Mapping[str, Path], parser: CellParser, by: Sequence[str]) -> SavedRuns:
    """Logs are matched by name, or regardless of it if each run has only one."""
    if not paths:
        raise BadLog("Name a saved run. Save one with: matchme-eval run --rows FILE")
    csv.field_size_limit(_LONGEST_REPLY)
    runs, hashes, columns = {}, {}, set()
    for run, path in paths.items():
        source = file_source(path)
        picks, _ = read_sources(
            [source], parser, ["log", "line", "teammate", *_OF_THE_ANSWER, *by], _REQUIRED
        )
        runs[run], hashes[str(path)] = _by_log_and_teammate(picks), source.sha256
        columns |= source.columns
    check_columns(by, columns)
    labels = {run: {name for log in logs.values() for name in log} for run, logs in runs.items()}
    only_log = next(iter(next(iter(runs.values()))))
    one_log_each = all(len(logs) == 1 for logs in runs.values())
    by_log: dict[str, dict[str, tuple[Path, Picks]]] = defaultdict(dict)
    for run, logs in runs.items():
        for log, teammates in logs.items():
            for label, picks in teammates.items():
                clash = sum(label in names for names in labels.values()) > 1
                name = f"{run}: {label}" if clash else label
                by_log[only_log if one_log_each else log][name] = paths[run], picks

    saved, everyone = SavedRuns([], [], [], hashes), sum(map(len, labels.values()))
    for log, entries in by_log.items():
        shared = _shared_rows([picks for _, picks in entries.values()])
        if len(entries) < everyone or not len(shared[0]):
            saved.warnings.append(f"{log} is left out, since the runs share none of its picks.")
            continue
        if dropped := max(len(picks) for _, picks in entries.values()) - len(shared[0]):
            saved.warnings.append(f"{log}: {dropped:,} picks are left out, as some run lacks them.")
        _add_log(saved, log, entries, shared, by)
    if not saved.logs:
        raise BadLog("These runs share no picks. Make them on the same logs, under the same names.")
    return saved


def _by_log_and_teammate(picks: Picks) -> dict[str, dict[str, Picks]]:
    logs, teammates = (picks.columns[name].map(unguard_cell) for name in ("log", "teammate"))
    first_rows, part = group_by(logs.codes, teammates.codes)
    found: dict[str, dict[str, Picks]] = defaultdict(dict)
    for number, row in enumerate(first_rows):
        found[logs.at(row)][teammates.at(row)] = picks.where(part == number)
    return found


def _shared_rows(runs: Sequence[Picks]) -> list[Ints]:
    """For each run, its rows that all the runs have, in the first run's order."""
    prints = [
        fingerprints(
            picks,
            picks.prompt.map(lambda prompt: prompt.topic or ""),
            picks.hand.map(lambda hand: HAND_SEPARATOR.join(hand.cards)),
            picks.player.map(unguard_cell),
            picks.weight_text,
        )
        for picks in runs
    ]
    common = prints[0]
    for other in prints[1:]:
        common = common[found_in(common, other)]
    rank = np.argsort(np.argsort(common, kind="stable"))
    kept = [np.flatnonzero(found_in(own, common)) for own in prints]
    return [
        rows[np.argsort(own[rows], kind="stable")][rank]
        for own, rows in zip(prints, kept, strict=True)
    ]


def _add_log(
    saved: SavedRuns,
    name: str,
    entries: Mapping[str, tuple[Path, Picks]],
    shared: Sequence[Ints],
    by: Sequence[str],
) -> None:
    path, picks = next(iter(entries.values()))
    picks, answers = picks.where(shared[0]), {}
    try:
        line = np.array([int(cell or 0) for cell in picks.columns["line"].values])
        for (label, (path, own)), rows in zip(entries.items(), shared, strict=True):  # noqa: B007
            answers[label] = _answers(own.where(rows), picks.width)
    except ValueError:
        raise BadLog(
            f"{path} has a line, cost or probability that is not as it was saved."
        ) from None
    kept = {name: picks.columns[name].map(unguard_cell) for name in ("level", "game", *by)}
    picks = replace(
        picks,
        line=line[picks.columns["line"].codes],
        player=picks.player.map(unguard_cell),
        columns=kept,
    )
    saved.logs.append(Log(name, path, picks, [], saved.sha256[str(path)]))
    saved.answers.append(answers)


def _answers(picks: Picks, width: int) -> Answers:
    cells = picks.columns
    first_rows, question = group_by(cells["question"].codes, cells["probabilities"].codes)
    tokens, seconds = (sum_by(question, _numbers(cells[name])) for name in ("tokens", "seconds"))
    details, probabilities = [], np.full((len(first_rows), width), np.nan)
    for at, row in enumerate(first_rows.tolist()):
        fallback, reply = (unguard_cell(cells[name].at(row)) for name in ("fallback", "reply"))
        source = cells["source"].at(row)
        details.append(
            Answer(source, fallback or None, reply or None, int(tokens[at]), seconds[at])
        )
        if text := cells["probabilities"].at(row):
            given, deck = _Probabilities.validate_json(text), picks.prompt.at(row).deck
            probabilities[at] = 0
            probabilities[at, [*map(deck.card_ids.index, given)]] = list(given.values())
    return Answers(question, details, probabilities)


def _numbers(column: Column[str]) -> np.ndarray:
    return np.asarray(np.array([float(cell or 0) for cell in column.values])[column.codes])
