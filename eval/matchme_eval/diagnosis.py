"""How a teammate goes wrong: its calibration, the cards it confuses, and its worst words."""

import numpy as np

from matchme.decks import load_deck
from matchme_eval.estimates import word_means
from matchme_eval.marks import Marks, Spreads, choices, splits
from matchme_eval.picks import WIDTH, Floats, Picks, sum_by
from matchme_eval.results import Bin, Miss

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


def mistakes(
    picks: Picks, spreads: Spreads, agreement: Floats, ceiling: Floats
) -> tuple[dict[str, dict[str, dict[str, float]]], list[Miss]]:
    """The confusion matrix of each deck, and the words that fall furthest below their ceiling."""
    by_card = np.zeros((len(picks.deck.values), WIDTH, WIDTH))
    by_word = np.zeros_like(picks.votes)
    for rows, split in splits(picks, spreads):
        played = np.nan_to_num(choices(split)) * picks.share_of_word[rows, None]
        row, card = np.nonzero(played)
        np.add.at(
            by_card, (picks.deck.codes[rows][row], picks.card[rows][row], card), played[row, card]
        )
        np.add.at(by_word, (picks.word.codes[rows][row], card), played[row, card])
    confusion = {
        deck: _by_name(load_deck(deck).card_ids, matrix)
        for deck, matrix in zip(picks.deck.values, by_card, strict=True)
    }
    return confusion, _worst(picks, by_word, agreement, ceiling)


def _by_name(cards: tuple[str, ...], matrix: Floats) -> dict[str, dict[str, float]]:
    return {
        card: {cards[at]: float(row[at]) for at in np.flatnonzero(row)}
        for card, row in zip(cards, matrix, strict=False)
        if row.any()
    }


def _worst(picks: Picks, played: Floats, agreement: Floats, ceiling: Floats) -> list[Miss]:
    got, possible = word_means(picks, agreement), word_means(picks, ceiling)
    lost = np.nan_to_num(possible - got)
    misses = []
    for word in np.lexsort((-picks.word_weight, -lost.round(9)))[:_MISSES]:
        if lost[word] > 1e-9:
            clue = picks.clue.at(int(np.argmax(picks.word.codes == word)))
            cards = load_deck(clue.deck).card_ids
            tied = np.isclose(played[word], played[word].max()).sum() > 1
            mine = None if tied else cards[played[word].argmax()]
            theirs = cards[picks.votes[word].argmax()]
            misses.append(Miss(clue.deck, clue.text, mine, theirs, got[word], possible[word]))
    return misses
