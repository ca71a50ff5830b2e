"""From teammates' answers to the figures for a log, and to means over logs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from matchme.game.cards import Deck
from matchme_eval.logs.picks import Floats, Log, Mask, Prompt
from matchme_eval.metrics import baselines, diagnosis
from matchme_eval.metrics.answers import Answers
from matchme_eval.metrics.baselines import Ceiling
from matchme_eval.metrics.estimates import (
    POSITIVE,
    UNBOUNDED,
    mean_of,
    mean_of_words,
    over_words,
    word_means,
)
from matchme_eval.metrics.marks import Marks, mark
from matchme_eval.metrics.results import Cost, Difference, LogResult, Mean, Score, Slice, Standing
from matchme_eval.metrics.slices import slices
from matchme_eval.metrics.words import Distributions, distributions


@dataclass(frozen=True)
class Performance:
    """One teammate on one log, before any average is taken."""

    answers: Answers
    marks: Marks
    answered: Mask
    ceiling: Ceiling
    """On the very picks that it answered."""
    by_word: Distributions


@dataclass(frozen=True)
class MarkedLog:
    log: Log
    ceiling: Ceiling
    teammates: Mapping[str, Performance]


def mark_log(log: Log, answers: Mapping[str, Answers]) -> MarkedLog:
    ceiling, teammates = Ceiling.of(log.picks), {}
    for name, given in answers.items():
        marks = mark(log.picks, given.scores)
        answered = ~np.isnan(marks.agreement)
        by_word = distributions(log.picks, given.scores, answered)
        teammates[name] = Performance(given, marks, answered, ceiling.where(answered), by_word)
    return MarkedLog(log, ceiling, teammates)


def score_log(marked: MarkedLog, known: Callable[[Prompt], bool], by: Sequence[str]) -> LogResult:
    picks = marked.log.picks
    held_out, two_people = baselines.other_people(picks)
    return LogResult(
        log=marked.log.name,
        decks=sorted(picks.deck.present()),
        languages=sorted(picks.language.present()),
        words=len(picks.word.present()),
        picks=len(picks),
        players=sum(map(bool, picks.player.present())),
        ceiling=over_words(picks, marked.ceiling.agreement),
        ceiling_reliable=baselines.ceiling_is_reliable(picks),
        held_out_ceiling=over_words(picks, held_out),
        two_people=over_words(picks, two_people),
        best_single_card=over_words(picks, baselines.best_single_card(picks)),
        chance=over_words(picks, baselines.chance(picks)),
        teammates=[_score(marked, name) for name in marked.teammates],
        differences=[_difference(marked, *pair) for pair in combinations(marked.teammates, 2)],
        slices=[_slice(marked, *cut) for cut in slices(marked.ceiling, known, by)],
    )


def standing(name: str, agreement: Floats, ceiling: Ceiling) -> Standing:
    """The share is of the ceiling on the very picks that the teammate answered."""
    answered = ~np.isnan(agreement)
    ceiling = ceiling.where(answered)
    got = over_words(ceiling.picks, agreement[answered])
    possible = over_words(ceiling.picks, ceiling.agreement)
    return Standing(name, got, got / possible if got and possible else None)


def _score(marked: MarkedLog, name: str) -> Score:
    picks, own = marked.log.picks, marked.teammates[name]
    overall = standing(name, own.marks.agreement[own.answered], own.ceiling)
    bins = diagnosis.calibration(picks, own.marks)
    got = word_means(picks, own.marks.agreement)
    possible = word_means(own.ceiling.picks, own.ceiling.agreement)
    return Score(
        teammate=name,
        agreement=overall.agreement,
        share_of_ceiling=overall.share_of_ceiling,
        top3=over_words(picks, own.marks.top3),
        log_loss=over_words(picks, own.marks.log_loss, POSITIVE),
        js_distance=mean_of_words(picks, own.by_word.js_distance),
        total_variation=mean_of_words(picks, own.by_word.total_variation),
        calibration_error=diagnosis.calibration_error(bins),
        calibration=bins,
        cost=_cost(own),
        worst_misses=diagnosis.worst_misses(picks, own.by_word, got, possible),
        confusion=diagnosis.confusion(picks, own.by_word),
    )


def _cost(own: Performance) -> Cost:
    asked, fitted_on = own.answers.asked, own.answers.fitted_on
    fallbacks = Counter(answer.fallback for answer in asked if answer.fallback is not None)
    tokens, seconds = sum(a.tokens for a in asked), sum(a.seconds for a in asked)
    return Cost(
        asked=len(asked),
        fallbacks=fallbacks.total(),
        fallback_reasons=dict(fallbacks.most_common()),
        unscored_picks=int((~own.answered & ~fitted_on).sum()),
        fitted_picks=int(fitted_on.sum()),
        sources=dict(Counter(answer.source for answer in asked).most_common()),
        free=sum(answer.source == "llm" and not answer.tokens for answer in asked),
        tokens=tokens,
        seconds=seconds,
        tokens_per_pick=tokens / max(len(asked), 1),
        seconds_per_pick=seconds / max(len(asked), 1),
    )


def _difference(marked: MarkedLog, name: str, versus: str) -> Difference:
    picks, one, other = marked.log.picks, marked.teammates[name], marked.teammates[versus]
    both = one.answered & other.answered
    first, second = (
        own.by_word
        if np.array_equal(own.answered, both)
        else distributions(picks, own.answers.scores, both)
        for own in (one, other)
    )
    return Difference(
        teammate=name,
        versus=versus,
        agreement=over_words(picks, one.marks.agreement - other.marks.agreement, UNBOUNDED),
        log_loss=over_words(picks, one.marks.log_loss - other.marks.log_loss, UNBOUNDED),
        js_distance=mean_of_words(picks, first.js_distance - second.js_distance, UNBOUNDED),
    )


def _slice(marked: MarkedLog, by: str, name: str, rows: Mask) -> Slice:
    ceiling = marked.ceiling.where(rows)
    standings = [
        standing(teammate, own.marks.agreement[rows], ceiling)
        for teammate, own in marked.teammates.items()
    ]
    picks = ceiling.picks
    words = len(picks.word.present())
    return Slice(by, name, words, len(picks), over_words(picks, ceiling.agreement), standings)


def means(results: Sequence[LogResult], decks: Mapping[str, Deck]) -> list[Mean]:
    """Over all logs, then over each smaller set of logs that share one deck and one language."""
    alike = defaultdict(list)
    for result in results:
        if len(result.decks) == len(result.languages) == 1:
            alike[f"{decks[result.decks[0]].noun} logs in {result.languages[0]}"].append(result)
    groups = {name: group for name, group in alike.items() if 1 < len(group) < len(results)}
    return [_mean(name, group) for name, group in {"logs": results, **groups}.items()]


def _mean(name: str, results: Sequence[LogResult]) -> Mean:
    return Mean(
        name=f"Mean of {len(results)} {name}" if len(results) > 1 else results[0].log,
        logs=[result.log for result in results],
        ceiling=mean_of([result.ceiling for result in results]),
        teammates=[
            Standing(
                scores[0].teammate,
                mean_of([score.agreement for score in scores]),
                mean_of([score.share_of_ceiling for score in scores]),
            )
            for scores in zip(*(result.teammates for result in results), strict=True)
        ],
        differences=[
            Difference(
                gaps[0].teammate,
                gaps[0].versus,
                mean_of([gap.agreement for gap in gaps]),
                mean_of([gap.log_loss for gap in gaps]),
                mean_of([gap.js_distance for gap in gaps]),
            )
            for gaps in zip(*(result.differences for result in results), strict=True)
        ],
    )
