"""Leaning towards what the people at this table played before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from matchme.game.text import fold
from matchme.teammates.interface import Guess

_PRIOR_STRENGTH = 1.0


@dataclass(frozen=True, slots=True)
class PastPick:
    """A person's own pick from a finished game with the same deck."""

    word: str
    card: str
    hand: tuple[str, ...]


Memory = Sequence[PastPick]
"""One person's picks, oldest first. Empty for a stranger."""


def lean(guess: Guess, word: str, memories: Sequence[Memory]) -> Guess:
    """The guess for a table with one memory for each person. The same object if none applies."""
    key = fold(word)
    repeats = [[past for past in memory if fold(past.word) == key] for memory in memories]
    if not any(repeats):
        return guess
    leaning = {
        card: sum(
            (_PRIOR_STRENGTH * p + sum(past.card == card for past in picks))
            / (_PRIOR_STRENGTH + len(picks))
            for picks in repeats
        )
        / len(repeats)
        for card, p in guess.probabilities.items()
    }
    return replace(guess, probabilities=leaning)
