"""The ways a log is cut, to show where a teammate is strong and where it is weak."""

from collections.abc import Callable, Iterator

import numpy as np

from matchme_eval.estimates import word_means
from matchme_eval.marks import people_per_word
from matchme_eval.picks import Clue, Column, Floats, Mask, Picks

ENOUGH_PEOPLE = 5
"""With fewer, a word's most popular card is mostly luck."""
CLEAR = 2 / 3
_MOST_VALUES = 20


def slices(
    picks: Picks, ceiling: Floats, known: Callable[[Clue], bool]
) -> Iterator[tuple[str, str, Mask]]:
    """Each slice's kind, name and picks. A cut that leaves the log whole is left out."""
    cuts: dict[str, Column[str]] = {
        "deck": picks.deck,
        "level": picks.level,
        "language": picks.language,
        "consensus": _consensus(picks, ceiling),
        "lexicon": picks.clue.map(lambda clue: "in" if known(clue) else "out"),
    }
    for kind, column in cuts.items():
        names = sorted(column.present())
        if 1 < len(names) <= _MOST_VALUES:
            for name in names:
                yield kind, name or "not given", column.codes == column.values.index(name)


def _consensus(picks: Picks, ceiling: Floats) -> Column[str]:
    divided = word_means(picks, ceiling) < CLEAR - 1e-9
    kinds = np.where(people_per_word(picks) < ENOUGH_PEOPLE, 2, divided)
    return Column(["clear", "divided", "too few people"], kinds[picks.word.codes])
