"""A run's results as flat records with plain numbers, for data frames and CSV."""

import math
from typing import Any

from matchme.tables.picklog import HAND_SEPARATOR
from matchme_eval.benchmark.running import Results
from matchme_eval.metrics.baselines import people_per_word
from matchme_eval.metrics.estimates import Estimate, word_means
from matchme_eval.metrics.results import LogResult, Mean
from matchme_eval.metrics.scoring import MarkedLog
from matchme_eval.metrics.words import likeliest

Record = dict[str, Any]

_OF_A_TEAMMATE = ("agreement", "share_of_ceiling")
_DETAILS = ("top3", "log_loss", "js_distance", "total_variation")
_BASELINES = ("ceiling", "held_out_ceiling", "two_people", "best_single_card", "chance")


def logs_and_means(run: Results) -> list[tuple[str, LogResult | Mean]]:
    means = [(mean.name, mean) for mean in run.means if len(mean.logs) > 1]
    return [*((log.log, log) for log in run.logs), *means]


def scores(run: Results) -> list[Record]:
    return [
        {"log": log.log, "teammate": score.teammate, "words": log.words, "picks": log.picks}
        | _figures(score, *_OF_A_TEAMMATE, *_DETAILS)
        | {"calibration_error": score.calibration_error}
        | _figures(log, *_BASELINES)
        | {"unscored_picks": score.cost.unscored_picks, "fitted_picks": score.cost.fitted_picks}
        for log in run.logs
        for score in log.teammates
    ]


def summary(run: Results) -> list[Record]:
    return [
        {"log": name, "teammate": standing.teammate}
        | _figures(standing, *_OF_A_TEAMMATE)
        | _figures(result, "ceiling")
        for name, result in logs_and_means(run)
        for standing in result.teammates
    ]


def differences(run: Results) -> list[Record]:
    return [
        {"log": name, "teammate": gap.teammate, "versus": gap.versus}
        | _figures(gap, "agreement", "log_loss", "js_distance")
        for name, result in logs_and_means(run)
        for gap in result.differences
    ]


def slices(run: Results) -> list[Record]:
    return [
        {"log": log.log, "by": part.by, "name": part.name, "teammate": standing.teammate}
        | {"words": part.words, "picks": part.picks}
        | _figures(standing, *_OF_A_TEAMMATE)
        | _figures(part, "ceiling")
        for log in run.logs
        for part in log.slices
        for standing in part.teammates
    ]


def cost(run: Results) -> list[Record]:
    """Over all the logs."""
    return [
        {"teammate": scores[0].teammate}
        | {
            name: sum(getattr(score.cost, name) for score in scores)
            for name in ("asked", "fallbacks", "free", "tokens", "seconds")
        }
        for scores in zip(*(log.teammates for log in run.logs), strict=True)
    ]


def words(run: Results) -> list[Record]:
    return [record for marked in run.marked for record in _words(marked)]


def _words(marked: MarkedLog) -> list[Record]:
    picks, found = marked.log.picks, []
    ceiling, people = word_means(picks, marked.ceiling.agreement), people_per_word(picks)
    figures = {
        label: {
            "agreement": word_means(picks, own.marks.agreement),
            "log_loss": word_means(picks, own.marks.log_loss),
            "js_distance": own.by_word.js_distance,
            "total_variation": own.by_word.total_variation,
        }
        for label, own in marked.teammates.items()
    }
    for row in sorted(picks.word.first_rows(), key=picks.word.at):
        (deck, text, _), word = picks.prompt.at(row), picks.word.codes[row]
        theirs = likeliest(picks.votes[word] / picks.word_weight[word], deck.card_ids)
        alike = {
            **{"log": marked.log.name, "deck": deck.id, "language": deck.language.id},
            **{"word": text, "people": float(people[word])},
            **{"people_card": HAND_SEPARATOR.join(theirs), "ceiling": float(ceiling[word])},
        }
        for label, own in marked.teammates.items():
            played = HAND_SEPARATOR.join(likeliest(own.by_word.played[word], deck.card_ids))
            numbers = {name: _number(by_word[word]) for name, by_word in figures[label].items()}
            found.append(alike | {"teammate": label, "teammate_card": played or None} | numbers)
    return found


def _figures(result: object, *names: str) -> Record:
    flat: Record = {}
    for name in names:
        figure: Estimate | None = getattr(result, name)
        low, high = (figure and figure.interval) or (None, None)
        flat |= {name: figure and figure.value, f"{name}_low": low, f"{name}_high": high}
    return flat


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
