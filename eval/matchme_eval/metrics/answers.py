"""What one teammate answered for one log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from matchme_eval.logs.picks import Floats, Ints, Mask
from matchme_eval.metrics.marks import Scores, looked_up

FALLBACK = "fallback"
FITTED_ON = "fitted_on"
"""The source of a pick that is not asked about, because the teammate was fitted on it."""


class Answer(NamedTuple):
    source: str
    fallback: str | None = None
    reply: str | None = None
    tokens: int = 0
    seconds: float = 0


@dataclass(frozen=True)
class Answers:
    question: Ints
    """For each pick, its index in the two below."""
    details: Sequence[Answer]
    probabilities: Floats
    """NaN for a fallback or a pick that was fitted on, so that neither can ever be scored."""

    @property
    def scores(self) -> Scores:
        return looked_up(self.probabilities, self.question)

    @property
    def fitted_on(self) -> Mask:
        left_out: Mask = np.array([a.source == FITTED_ON for a in self.details])[self.question]
        return left_out

    @property
    def asked(self) -> list[Answer]:
        used = (self.details[at] for at in np.flatnonzero(np.bincount(self.question)).tolist())
        return [answer for answer in used if answer.source != FITTED_ON]
