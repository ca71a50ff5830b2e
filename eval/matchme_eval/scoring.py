"""From teammates' answers to the figures for a log, and to means over logs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np

from matchme.decks import load_deck
from matchme_eval import diagnosis, marks
from matchme_eval.asking import Answers
from matchme_eval.estimates import POSITIVE, UNBOUNDED, mean_of, over_words
from matchme_eval.picks import Clue, Floats, Log, Mask, Picks
from matchme_eval.results import Cost, Difference, LogResult, Mean, Score, Slice, Standing
from matchme_eval.slices import ENOUGH_PEOPLE, slices


def score_log(log: Log, answers: Mapping[str, Answers], known: Callable[[Clue], bool]) -> LogResult:
    picks = log.picks
    ceiling, others = marks.ceiling(picks), marks.other_people(picks)
    scores, agreement = [], {}
    for spec, answered in answers.items():
        marked = marks.mark(picks, answered.spreads)
        agreement[spec] = marked.agreement.copy()
        scores.append(_score(spec, picks, answered, marked, ceiling))
    return LogResult(
        log=log.name,
        decks=sorted(picks.deck.present()),
        languages=sorted(filter(None, picks.language.present())),
        words=len(picks.word.present()),
        picks=len(picks),
        players=sum(map(bool, picks.player.present())),
        ceiling=over_words(picks, ceiling),
        ceiling_reliable=ceiling_is_reliable(picks),
        held_out_ceiling=over_words(picks, others.agreement),
        two_people=over_words(picks, others.probability),
        best_single_card=over_words(picks, marks.best_single_card(picks)),
        chance=over_words(picks, marks.chance(picks)),
        teammates=scores,
        differences=[
            Difference(one, other, over_words(picks, agreement[one] - agreement[other], UNBOUNDED))
            for one, other in combinations(answers, 2)
        ],
        slices=[_slice(*cut, picks, agreement) for cut in slices(picks, ceiling, known)],
    )


def ceiling_is_reliable(picks: Picks) -> bool:
    return bool(np.mean(marks.people_per_word(picks) >= ENOUGH_PEOPLE) > 0.5)


def standing(spec: str, picks: Picks, agreement: Floats, ceiling: Floats) -> Standing:
    """The share is of the ceiling on the very picks that the teammate answered."""
    got = over_words(picks, agreement)
    possible = over_words(picks, np.where(np.isnan(agreement), np.nan, ceiling))
    return Standing(spec, got, got / possible if got and possible and possible.value else None)


def _score(
    spec: str, picks: Picks, answers: Answers, marked: marks.Marks, ceiling: Floats
) -> Score:
    overall = standing(spec, picks, marked.agreement, ceiling)
    bins = diagnosis.calibration(picks, marked)
    confusion, misses = diagnosis.mistakes(picks, answers.spreads, marked.agreement, ceiling)
    asked = len(answers.sources)
    return Score(
        teammate=spec,
        agreement=overall.agreement,
        share_of_ceiling=overall.share_of_ceiling,
        top3=over_words(picks, marked.top3),
        log_loss=over_words(picks, marked.log_loss, POSITIVE),
        calibration_error=diagnosis.calibration_error(bins),
        calibration=bins,
        cost=Cost(
            asked=asked,
            fallbacks=answers.fallbacks.total(),
            fallback_reasons=dict(answers.fallbacks.most_common()),
            unscored_picks=int(np.isnan(marked.agreement).sum()),
            sources=dict(Counter(answers.sources).most_common()),
            free=answers.free,
            tokens=answers.tokens,
            seconds=answers.seconds,
            tokens_per_pick=answers.tokens / asked,
            seconds_per_pick=answers.seconds / asked,
        ),
        worst_misses=misses,
        confusion=confusion,
    )


def _slice(by: str, name: str, rows: Mask, whole: Picks, agreement: Mapping[str, Floats]) -> Slice:
    picks = whole.where(rows)
    ceiling = marks.ceiling(picks)
    standings = [standing(spec, picks, got[rows], ceiling) for spec, got in agreement.items()]
    words = len(picks.word.present())
    return Slice(by, name, words, len(picks), over_words(picks, ceiling), standings)


def means(results: Sequence[LogResult]) -> list[Mean]:
    """Over all logs, then over each smaller set of logs that share one deck and one language."""
    alike = defaultdict(list)
    for result in results:
        if len(result.decks) == len(result.languages) == 1:
            alike[f"{load_deck(result.decks[0]).noun} logs in {result.languages[0]}"].append(result)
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
            Difference(gaps[0].teammate, gaps[0].versus, mean_of([gap.agreement for gap in gaps]))
            for gaps in zip(*(result.differences for result in results), strict=True)
        ],
    )
