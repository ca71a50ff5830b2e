"""How a teammate goes wrong: its calibration, the cards it confuses, and its worst words."""

import numpy as np

from matchme_eval.logs.picks import Floats, Picks, sum_by
from matchme_eval.metrics.marks import Marks
from matchme_eval.metrics.results import Bin, Miss
from matchme_eval.metrics.words import Distributions, likeliest

_BINS = 10
_MISSES = 12


def calibration(picks: Picks, marks: Marks) -> list[Bin]:
    """Agreement against the teammate's confidence in its own card, in tenths."""
    answered = ~np.isnan(marks.confidence)
    confidence, weight = marks.confidence[answered], picks.where(answered).share_of_word
    bins = np.minimum(confidence * _BINS + 1e-9, _BINS - 1).astype(int)
    totals = sum_by(bins, weight)
    said, got = sum_by(bins, weight * confidence), sum_by(bins, weight * marks.agreement[answered])
    return [
        Bin(said[at] / totals[at], got[at] / totals[at], totals[at] / totals.sum())
        for at in np.flatnonzero(totals)
    ]


def calibration_error(bins: list[Bin]) -> float | None:
    gaps = [tenth.share_of_picks * abs(tenth.confidence - tenth.agreement) for tenth in bins]
    return sum(gaps) if gaps else None


def confusion(picks: Picks, by_word: Distributions) -> dict[str, dict[str, dict[str, float]]]:
    return {
        deck: _by_name(picks.decks[deck].card_ids, matrix)
        for deck, matrix in zip(picks.deck.values, by_word.confusion, strict=True)
        if deck in picks.deck.present()
    }


def _by_name(cards: tuple[str, ...], matrix: Floats) -> dict[str, dict[str, float]]:
    return {
        card: {cards[at]: float(row[at]) for at in np.flatnonzero(row)}
        for card, row in zip(cards, matrix, strict=False)
        if row.any()
    }


def worst_misses(
    picks: Picks, by_word: Distributions, agreement: Floats, ceiling: Floats
) -> list[Miss]:
    """The words that fall furthest below their ceiling. Both figures are by word."""
    lost = np.nan_to_num(ceiling - agreement)
    misses = []
    for word in np.lexsort((-picks.word_weight, -lost.round(9)))[:_MISSES]:
        if lost[word] > 1e-9:
            deck, text, _ = picks.prompt.at(int(np.argmax(picks.word.codes == word)))
            played = likeliest(by_word.played[word], deck.card_ids)
            mine = played[0] if len(played) == 1 else None
            theirs = likeliest(by_word.people[word], deck.card_ids)[0]
            misses.append(Miss(deck.id, text, mine, theirs, agreement[word], ceiling[word]))
    return misses
