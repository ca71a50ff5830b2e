"""One run of the benchmark: every teammate on every log."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from matchme.game.cards import Deck
from matchme_eval.benchmark.asking import FailureWatch, Tracker, ask
from matchme_eval.benchmark.lineup import Entrant, Lineup, started_lineup
from matchme_eval.benchmark.record import basic_record, run_record
from matchme_eval.benchmark.saved import SavedRuns
from matchme_eval.community.fitted_picks import fitted_picks
from matchme_eval.logs.picks import Log
from matchme_eval.metrics.answers import Answers
from matchme_eval.metrics.baselines import ENOUGH_PEOPLE
from matchme_eval.metrics.best_order import ALWAYS_EXACT
from matchme_eval.metrics.results import LogResult, Mean
from matchme_eval.metrics.scoring import MarkedLog, mark_log, means, score_log, standing
from matchme_eval.studies.fetch import credits_for

_ENOUGH_WORDS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    warnings: list[str]
    means: list[Mean]
    """The first is over all the logs."""
    logs: list[LogResult]
    credits: list[str]
    record: dict[str, Any]
    marked: Sequence[MarkedLog] = field(repr=False)
    """Every pick and answer behind the figures."""

    @property
    def decks(self) -> dict[str, Deck]:
        return _decks([marked.log for marked in self.marked])


async def benchmark(
    logs: Sequence[Log],
    entrants: Mapping[str, Entrant],
    by: Sequence[str],
    track: Tracker,
    concurrency: int,
    settings: Mapping[str, object],
) -> Results:
    answers: list[dict[str, Answers]] = [{} for _ in logs]
    async with started_lineup(entrants) as lineup:
        warnings = []
        for label, teammate in lineup.teammates.items():
            watch = FailureWatch(label)
            for log, given in zip(logs, answers, strict=True):
                fitted_on, doubt = fitted_picks(teammate, log)
                progress = partial(track, f"{label} on {log.name}")
                given[label] = await ask(
                    teammate, log.picks, watch, progress, concurrency, fitted_on
                )
                warnings += [f"{log.name}: {label} {doubt}"] if doubt else []
            watch.finish()
        prompts = (prompt for log in logs for prompt in log.picks.prompt.present())
        warnings = lineup.encoder_warnings(prompts) + warnings
        record = run_record(logs, lineup, {"concurrency": concurrency, **settings})
        return _results(logs, answers, lineup, by, warnings, record)


async def rescore(saved: SavedRuns, by: Sequence[str]) -> Results:
    record = basic_record({"teammates": list(saved.answers[0])}, saved.sha256)
    async with started_lineup({}) as lineup:
        return _results(saved.logs, saved.answers, lineup, by, saved.warnings, record)


def _results(
    logs: Sequence[Log],
    answers: Sequence[Mapping[str, Answers]],
    lineup: Lineup,
    by: Sequence[str],
    warnings: list[str],
    record: dict[str, Any],
) -> Results:
    marked = [mark_log(log, given) for log, given in zip(logs, answers, strict=True)]
    results = [score_log(each, lineup.knows, by) for each in marked]
    for each, result in zip(marked, results, strict=True):
        warnings += each.log.warnings
        warnings += [f"{result.log}: {warning}" for warning in _warnings(each, result)]
    return Results(
        warnings, means(results, _decks(logs)), results, credits_for(logs), record, marked
    )


def _decks(logs: Sequence[Log]) -> dict[str, Deck]:
    return {name: deck for log in logs for name, deck in log.picks.decks.items()}


def _warnings(marked: MarkedLog, result: LogResult) -> Iterator[str]:
    if not result.ceiling_reliable:
        yield (
            f"too few picks per word. At least half the words have under {ENOUGH_PEOPLE} people, "
            "so the ceiling is far too high and its share means little. Go by agreement."
        )
    if words := marked.ceiling.inexact_words:
        yield (
            f"{words:,} words have over {ALWAYS_EXACT} different cards picked from varying hands. "
            "Their ceiling is that of the best order found, and may be a little low."
        )
    if result.words < _ENOUGH_WORDS:
        yield f"under {_ENOUGH_WORDS} words, so the intervals are rough."
    for score in result.teammates:
        if (cost := score.cost).fitted_picks:
            yield (
                f"{score.teammate} was fitted on {cost.fitted_picks:,} of these {result.picks:,} "
                "picks, so they are left out of its figures."
            )
        if cost.free:
            yield (
                f"{cost.free} of {score.teammate}'s {cost.asked} answers cost no tokens, as cached "
                "ones do. A fresh run may cost more per pick than this one."
            )
        if cost.fallbacks:
            yield (
                f"{score.teammate} fell back on {cost.fallbacks} of {cost.asked} questions, so "
                f"{cost.unscored_picks} picks are left out of its figures. "
                f"The commonest cause: {next(iter(cost.fallback_reasons))}"
            )


def below(results: Results, least_share: float) -> Iterator[tuple[str, float]]:
    """Teammates whose mean share of ceiling is too low. Here a fallback counts as a miss."""
    for label in results.marked[0].teammates:
        shares = []
        for marked in results.marked:
            own = marked.teammates[label]
            marks = np.where(own.answers.fitted_on, np.nan, np.nan_to_num(own.marks.agreement))
            if share := standing(label, marks, marked.ceiling).share_of_ceiling:
                shares.append(share.value)
        if (mean := fmean(shares or [0])) < least_share - 1e-9:
            yield label, mean
