"""The one interface: given a deck and words, a probability for each card.

Games, suggestions, `matchme pick` and the benchmark all ask through it, so what is measured is
what plays.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from matchme.game.actions import Action
from matchme.game.cards import Deck
from matchme.game.view import SeatView

GAME_TIMEOUT = 10.0
"""How many seconds a game waits for the encoder."""
CHANCE = "chance"
"""The source of a guess that is meant to be random. Neither memory nor taste touches it."""


class Cue(NamedTuple):
    word: str
    topic: str | None = None
    """Settles a word with two senses."""
    hand: tuple[str, ...] | None = None
    """In the deck's order; None is the whole deck. Only a teammate that `reads_hand` looks."""
    timeout: float | None = None
    """Seconds to wait for the encoder, which may still be downloading."""
    in_game: bool = False
    """People are waiting for the answer, so it has a deadline and goes before batches."""


@dataclass(frozen=True, slots=True)
class Guess:
    probabilities: Mapping[str, float]
    """The share of people who would pick each card of the deck. Sums to 1."""
    source: str
    """`lexicon`, `encoder`, `parts` (a phrase's words), `unsure`, `similarity`, `llm`, ..."""
    leaned_on: tuple[str, ...] = ()
    """Known words behind the guess."""
    reason: str | None = None
    """One line in the teammate's own words."""
    fallback: str | None = None
    """Why the teammate could not answer, if `default` answered in its place."""
    tokens: int = 0
    reply: str | None = None
    """A model's answer as it came."""
    remembered: bool = False
    """Whether the earlier picks of the people at the table weighed in."""

    def within(self, hand: Sequence[str]) -> dict[str, float]:
        """The probabilities among these cards alone, likeliest first."""
        ranked = sorted(hand, key=self.probabilities.__getitem__, reverse=True)
        total = sum([self.probabilities[card] for card in ranked])
        if total <= 0:
            return dict.fromkeys(ranked, 1 / len(ranked))
        return {card: self.probabilities[card] / total for card in ranked}

    def pick(self, hand: Sequence[str], rng: Random) -> str:
        """The likeliest card in the hand; chance settles a tie."""
        best = max([self.probabilities[card] for card in hand])
        return rng.choice([card for card in hand if self.probabilities[card] == best])


@dataclass(frozen=True, slots=True)
class Clue:
    """An example of a topic, to lead a turn with."""

    word: str
    card: str
    """What the teammate would play for it."""
    confidence: float
    """The chance that another player plays that card too."""


class Teammate(ABC):
    reads_hand = False
    """Whether a guess depends on `Cue.hand`. If not, callers ask once for all hands."""
    helped_by: tuple[str, ...] = ()
    """What else shapes its answers, such as "lexicon". Results show it as part of its name."""

    @abstractmethod
    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        """One guess for each cue, in order. Never blocks the event loop for long."""

    async def lead(self, view: SeatView, rng: Random) -> Action | None:
        """A legal way to lead the turn, or None to lead from the lexicon.

        If it raises `TeammateUnavailable`, the lexicon leads and the table is told.
        """
        return None

    async def clues(
        self, deck: Deck, topic: str, hand: Sequence[str], count: int
    ) -> list[Clue] | None:
        """Up to `count` legal examples of the topic, best first, or None for the lexicon's."""
        return None

    def provenance(self) -> Mapping[str, object]:
        """What a benchmark must record to repeat its answers."""
        return {}

    async def start(self) -> None:  # noqa: B027
        """Check the settings before play. Raises `TeammateUnavailable`."""

    async def close(self) -> None:  # noqa: B027
        """Release connections and files."""
