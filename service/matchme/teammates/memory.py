"""Leaning towards what the people at this table played before.

One odd pick may be a whim. So each kind of quirk is a hypothesis that starts out doubtful and gains
or loses belief with every revealed pick, and a person who has none is soon left alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from matchme.game.actions import Action
from matchme.game.cards import Deck
from matchme.game.text import fold
from matchme.game.view import SeatView
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import CHANCE, Cue, Guess, Teammate

Floats = NDArray[np.float64]

PICKS_REMEMBERED = 300
"""For each person, deck and language."""

_RECENT_FOR_A_WORD = 5
_RECENT_REPEATS = 40
_LOYALTIES = np.array([0.0, 0.5, 0.95])
"""Kinds of people, by how often they stand by their last card for a word."""
_LOYALTY_PRIOR = np.array([0.58, 0.1, 0.32])
_SWAP_ODDS = 0.002
"""That a person plays one given card where most would play another: Gold for anything Yellow."""
_SWAP_STRENGTH = 0.85
_LEXICON_DOUBT = 0.05
_WORTH_MENTIONING = 0.05


@dataclass(frozen=True, slots=True)
class PastPick:
    """A person's own pick from a finished game with the same deck and language."""

    word: str
    card: str
    hand: tuple[str, ...]


Memory = Sequence[PastPick]
"""One person's picks, oldest first. Empty for a stranger."""


class RememberingTeammate(Teammate):
    """Another teammate, at a table that has one memory for each person."""

    def __init__(
        self, teammate: Teammate, default: DefaultTeammate, memories: Sequence[Memory]
    ) -> None:
        self._teammate, self._default, self._memories = teammate, default, memories
        self.reads_hand, self.helped_by = teammate.reads_hand, (*teammate.helped_by, "memory")

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        guesses = await self._teammate.guess(deck, cues)
        return [
            self._leaning(deck, guess, cue.word) for guess, cue in zip(guesses, cues, strict=True)
        ]

    async def lead(self, view: SeatView, rng: Random) -> Action | None:
        return await self._teammate.lead(view, rng)

    def _leaning(self, deck: Deck, guess: Guess, word: str) -> Guess:
        if guess.source == CHANCE or not any(self._memories):
            return guess
        usual = np.array([guess.probabilities[card] for card in deck.card_ids])
        people = [_Person(self._default, deck, memory, word) for memory in self._memories]
        leaning = np.mean([person.probabilities(usual) for person in people], 0)
        is_repeat = any(person.same_word for person in people)
        if not is_repeat and np.abs(leaning - usual).sum() / 2 < _WORTH_MENTIONING:
            return guess
        probabilities = dict(zip(deck.card_ids, leaning.tolist(), strict=True))
        return replace(guess, probabilities=probabilities, remembered=True)


class _Person:
    """What one person's past says about their card for one word."""

    def __init__(self, default: DefaultTeammate, deck: Deck, memory: Memory, word: str) -> None:
        # An own deck may have lost a card since.
        memory = [past for past in memory[-PICKS_REMEMBERED:] if past.card in deck.card_ids]
        size, word_key = len(deck.cards), fold(word)
        self._cards = np.array([deck.card_ids.index(past.card) for past in memory], int)
        self._held = np.array([_holding(deck, past.hand) for past in memory]).reshape(-1, size)
        usual = [_usual_probabilities(default, deck, past.word) for past in memory]
        self._usual = np.array(usual).reshape(-1, size)
        picks_for: dict[str, list[int]] = defaultdict(list)
        other_words, repeats = [], []
        for now, key in enumerate(fold(past.word) for past in memory):
            if earlier := picks_for[key]:
                repeats.append((earlier[-_RECENT_FOR_A_WORD:], now))
            elif key != word_key:
                other_words.append(now)
            earlier.append(now)
        self.same_word = picks_for[word_key][-_RECENT_FOR_A_WORD:]
        self._swaps = self._likely_swaps(other_words)
        self._loyalty = self._likely_loyalty(repeats[-_RECENT_REPEATS:]) if self.same_word else 0

    def probabilities(self, usual: Floats) -> Floats:
        theirs = usual @ self._swaps
        loyal = self._standing_by(self.same_word, theirs)
        return np.asarray(self._loyalty * loyal + (1 - self._loyalty) * theirs)

    def _standing_by(self, picks: list[int], probabilities: Floats) -> Floats:
        """Each card beat the others in its hand, and says nothing of those that were not there."""
        for past in picks:
            beaten = probabilities * self._held[past]
            probabilities = probabilities - beaten
            probabilities[self._cards[past]] = beaten.sum()
        return probabilities

    def _likely_loyalty(self, repeats: list[tuple[list[int], int]]) -> float:
        belief = np.log(_LOYALTY_PRIOR)
        for earlier, now in repeats:
            fresh = self._usual[now] @ self._swaps
            # Anyone repeats the obvious card, so that earns no trust.
            if (self._cards[[*earlier, now]] == (fresh * self._held[now]).argmax()).all():
                continue
            both = np.array([self._standing_by(earlier, fresh), fresh]) * self._held[now]
            # With their cards gone from the hand, a loyal person chooses afresh like anyone else.
            if self._held[now, self._cards[earlier]].any() and both[0].any():
                loyal, anew = both[:, self._cards[now]] / both.sum(1)
                belief += np.log(_LOYALTIES * loyal + (1 - _LOYALTIES) * anew)
        return float(_normalised(belief) @ _LOYALTIES)

    def _likely_swaps(self, picks: list[int]) -> Floats:
        """A row for the card that most would play, with what this person plays in its place."""
        size = self._usual.shape[1]
        usual, held, played = (
            self._usual[picks],
            self._held[picks],
            np.eye(size)[self._cards[picks]],
        )

        def change_if_swapped(cards: Floats) -> Floats:
            """By pick, card given up and card taken: the log change in these cards' share."""
            moved = _SWAP_STRENGTH * usual[:, :, None] * (cards[:, None, :] - cards[:, :, None])
            return np.asarray(np.log1p(moved / (usual * cards).sum(1)[:, None, None]))

        belief = (change_if_swapped(played) - change_if_swapped(held)).sum(0) + np.log(_SWAP_ODDS)
        np.fill_diagonal(belief, 0)
        return np.asarray(
            _SWAP_STRENGTH * _normalised(belief) + (1 - _SWAP_STRENGTH) * np.eye(size)
        )


def _normalised(log_belief: Floats) -> Floats:
    belief = np.exp(log_belief - log_belief.max(-1, keepdims=True))
    return np.asarray(belief / belief.sum(-1, keepdims=True))


def _holding(deck: Deck, hand: Sequence[str]) -> list[float]:
    return [float(card in hand) for card in deck.card_ids]


@lru_cache(maxsize=4096)
def _usual_probabilities(default: DefaultTeammate, deck: Deck, word: str) -> Floats:
    """What most people pick, as far as the lexicon knows. Never waits for the encoder."""
    known = default.known(deck, word)
    usual = np.array([known.probabilities[card] if known else 1.0 for card in deck.card_ids])
    return np.asarray((1 - _LEXICON_DOUBT) * usual / usual.sum() + _LEXICON_DOUBT / len(usual))
