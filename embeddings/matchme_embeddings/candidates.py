"""Words that a bot could say."""

from collections.abc import Sequence
from dataclasses import dataclass

from matchme_embeddings.arrays import Floats


@dataclass(frozen=True)
class Candidates:
    words: Sequence[str]
    probabilities: Floats
    """A row for each word, in the order of the deck's cards."""
    familiarity: Floats | float
    """Up to 1, for a word that everybody knows."""
