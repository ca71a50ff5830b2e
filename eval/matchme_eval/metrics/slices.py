"""The ways a log is cut, to show where a teammate is strong and where it is weak."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from matchme_eval.errors import BadSettings
from matchme_eval.logs.picks import Column, Mask, Picks, Prompt
from matchme_eval.metrics.baselines import ENOUGH_PEOPLE, Ceiling, people_per_word
from matchme_eval.metrics.estimates import word_means

CLEAR = 2 / 3
MOST_NAMED_VALUES = 1000
_MOST_VALUES = 20


def slices(
    ceiling: Ceiling, known: Callable[[Prompt], bool], by: Sequence[str]
) -> Iterator[tuple[str, str, Mask]]:
    """Each slice's kind, name and picks: by the columns named, and then by the usual cuts."""
    picks = ceiling.picks
    usual: dict[str, Column[str]] = {
        "deck": picks.deck,
        "level": picks.columns["level"],
        "language": picks.language,
        "consensus": _consensus(ceiling),
        "lexicon": picks.prompt.map(lambda prompt: "in" if known(prompt) else "out"),
    }
    for kind, column in (named_cuts(picks, by) | usual).items():
        names = sorted(column.present(), key=_natural_order)
        if (kind in by and any(names)) or 1 < len(names) <= _MOST_VALUES:
            for name in names:
                yield kind, name or "not given", column.codes == column.values.index(name)


def named_cuts(picks: Picks, by: Sequence[str]) -> dict[str, Column[str]]:
    """Raises `BadSettings` for a column with too many values."""
    columns = {**picks.columns, "deck": picks.deck, "language": picks.language}
    for name in by:
        if (values := len(columns[name].present())) > MOST_NAMED_VALUES:
            raise BadSettings(
                f"The column {name} has {values:,} values, and slices take {MOST_NAMED_VALUES:,} "
                "at most. Use --by-word for words, or --rows for your own analysis."
            )
    return {name: columns[name] for name in by}


def _natural_order(name: str) -> list[str]:
    return [part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _consensus(ceiling: Ceiling) -> Column[str]:
    picks = ceiling.picks
    divided = word_means(picks, ceiling.agreement) < CLEAR - 1e-9
    kinds = np.where(people_per_word(picks) < ENOUGH_PEOPLE, 2, divided)
    return Column(["clear", "divided", "too few people"], kinds[picks.word.codes])
