"""Leaning towards what the people at this table played before.

One odd pick may be a whim. So each kind of quirk is a hypothesis that starts out doubtful and gains
or loses belief with every revealed pick, and a person who has none is soon left alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from matchme.game.cards import Deck
from matchme.teammates.interface import Guess
from matchme_embeddings.lexicon import shipped_lexicon
from matchme_embeddings.spelling import variants

Floats = NDArray[np.float64]

_RECENT = 300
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
    """A person's own pick from a finished game with the same deck."""

    word: str
    card: str
    hand: tuple[str, ...]


Memory = Sequence[PastPick]
"""One person's picks, oldest first. Empty for a stranger."""


def lean(deck: Deck, guess: Guess, word: str, memories: Sequence[Memory]) -> Guess:
    """The guess for a table with one memory for each person. The same object if none applies."""
    if not any(memories):
        return guess
    spread = np.array([guess.probabilities[card] for card in deck.card_ids])
    key, _ = _looked_up(deck, word)
    people = [_Person(deck, memory[-_RECENT:], key) for memory in memories]
    leaning = np.mean([person.spread(spread) for person in people], 0)
    is_repeat = any(person.same_word for person in people)
    if not is_repeat and np.abs(leaning - spread).sum() / 2 < _WORTH_MENTIONING:
        return guess
    return replace(guess, probabilities=dict(zip(deck.card_ids, leaning.tolist(), strict=True)))


class _Person:
    """What one person's past says about their card for one word."""

    def __init__(self, deck: Deck, memory: Memory, word_key: str) -> None:
        size, looked_up = len(deck.cards), [_looked_up(deck, past.word) for past in memory]
        self._cards = np.array([deck.card_ids.index(past.card) for past in memory], int)
        self._held = np.array([_holding(deck, past.hand) for past in memory]).reshape(-1, size)
        self._usual = np.array([spread for _, spread in looked_up]).reshape(-1, size)
        picks_for: dict[str, list[int]] = defaultdict(list)
        other_words, repeats = [], []
        for now, (key, _) in enumerate(looked_up):
            if earlier := picks_for[key]:
                repeats.append((earlier[-_RECENT_FOR_A_WORD:], now))
            elif key != word_key:
                other_words.append(now)
            earlier.append(now)
        self.same_word = picks_for[word_key][-_RECENT_FOR_A_WORD:]
        self._swaps = self._likely_swaps(other_words)
        self._loyalty = self._likely_loyalty(repeats[-_RECENT_REPEATS:]) if self.same_word else 0

    def spread(self, usual: Floats) -> Floats:
        theirs = usual @ self._swaps
        loyal = self._standing_by(self.same_word, theirs)
        return np.asarray(self._loyalty * loyal + (1 - self._loyalty) * theirs)

    def _standing_by(self, picks: list[int], spread: Floats) -> Floats:
        """Each card beat the others in its hand, and says nothing of those that were not there."""
        for past in picks:
            beaten = spread * self._held[past]
            spread = spread - beaten
            spread[self._cards[past]] = beaten.sum()
        return spread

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


def root_of(word: str) -> str:
    """A key that a word's singular and plural share."""
    return min(sorted(variants(word)), key=len)


@lru_cache(maxsize=4096)
def _looked_up(deck: Deck, word: str) -> tuple[str, Floats]:
    """The word's root, and how most people split. Never waits for the encoder."""
    lexicon = shipped_lexicon(deck.id)
    row = lexicon.find(word)
    spread = (lexicon.unsure if row is None else lexicon.spreads[row]).astype(np.float64)
    doubted = (1 - _LEXICON_DOUBT) * spread / spread.sum() + _LEXICON_DOUBT / len(spread)
    return root_of(word if row is None else lexicon.words[row]), doubted
