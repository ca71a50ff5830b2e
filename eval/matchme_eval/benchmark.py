"""One run of the benchmark: every teammate on every log."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from statistics import fmean

import numpy as np

from matchme.decks import load_deck
from matchme.teammates.community import CommunityTeammate
from matchme.teammates.roster import Roster, started_roster
from matchme_eval.asking import Answers, Tracker, ask
from matchme_eval.estimates import word_means
from matchme_eval.marks import ceiling, mark
from matchme_eval.picks import Clue, Log, Picks
from matchme_eval.record import run_record
from matchme_eval.results import LogResult, Run
from matchme_eval.scoring import means, score_log
from matchme_eval.slices import ENOUGH_PEOPLE
from matchme_eval.studies.fetch import credits_for

_ENOUGH_WORDS = 20
_BUILT_ON_DEFAULT = ("default", "fitted", "llm")


def encoder_warnings(roster: Roster, specs: Sequence[str], clues: Iterable[Clue]) -> list[str]:
    """Says so if the encoder was needed and could not be had. Ask before the roster closes."""
    if (
        roster.encoder.problem
        and any(spec.partition(":")[0] in _BUILT_ON_DEFAULT for spec in specs)
        and not all(roster.default.knows(load_deck(clue.deck), clue.text) for clue in clues)
    ):
        return [f"These figures were made without the encoder. {roster.encoder.problem}"]
    return []


async def benchmark(
    logs: Sequence[Log], specs: Sequence[str], track: Tracker, concurrency: int
) -> tuple[Run, list[dict[str, Answers]]]:
    """The figures, and for each log each teammate's answers."""
    async with started_roster(specs) as roster:
        answers = [
            {
                spec: await ask(
                    roster.teammate(spec), log.picks, f"{spec} on {log.name}", track, concurrency
                )
                for spec in specs
            }
            for log in logs
        ]
        clues = (clue for log in logs for clue in log.picks.clue.values)
        warnings = [*encoder_warnings(roster, specs, clues), *_seen_before(roster, specs, logs)]
        record = run_record(logs, specs, roster.encoder.state, {"concurrency": concurrency})

    known = cache(lambda deck, text: roster.default.knows(load_deck(deck), text))
    results = [
        score_log(log, given, lambda clue: known(clue.deck, clue.text))
        for log, given in zip(logs, answers, strict=True)
    ]
    for log, result in zip(logs, results, strict=True):
        warnings += [*log.warnings, *(f"{log.name}: {warning}" for warning in _warnings(result))]
    return Run(
        warnings, means(results), results, credits_for(log.path for log in logs), record
    ), answers


def _seen_before(roster: Roster, specs: Sequence[str], logs: Sequence[Log]) -> Iterator[str]:
    for spec, log in product(specs, logs):
        teammate = roster.teammate(spec)
        if isinstance(teammate, CommunityTeammate) and log.sha256 in teammate.community.fitted_on:
            yield f"{log.name}: {spec} was fitted on this very log, so its figures flatter it."


def _warnings(result: LogResult) -> Iterator[str]:
    if not result.ceiling_reliable:
        yield (
            f"too few picks per word. At least half the words have under {ENOUGH_PEOPLE} people, "
            "so the ceiling is far too high and its share means little. Go by agreement."
        )
    if result.words < _ENOUGH_WORDS:
        yield f"under {_ENOUGH_WORDS} words, so the intervals are rough."
    for score in result.teammates:
        if (cost := score.cost).free:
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


def below(
    logs: Sequence[Log], answers: Sequence[dict[str, Answers]], least_share: float
) -> Iterator[tuple[str, float]]:
    """Teammates whose mean share of ceiling is too low. Here a fallback counts as a miss."""
    ceilings = [word_means(log.picks, ceiling(log.picks)).mean() for log in logs]
    for spec in answers[0]:
        share = fmean(
            _agreement_with_misses(log.picks, given[spec]) / best
            for log, given, best in zip(logs, answers, ceilings, strict=True)
        )
        if share < least_share - 1e-9:
            yield spec, share


def _agreement_with_misses(picks: Picks, answers: Answers) -> float:
    return float(word_means(picks, np.nan_to_num(mark(picks, answers.spreads).agreement)).mean())
