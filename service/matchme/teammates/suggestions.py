"""A teammate's picks for words outside any game."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from matchme.game.cards import Deck
from matchme.game.errors import InvalidOptions
from matchme.game.text import clean_text
from matchme.teammates.interface import Cue, Teammate


@dataclass(frozen=True, slots=True)
class Suggestion:
    word: str
    pick: str
    probabilities: dict[str, float]
    """Over the hand, likeliest first."""
    source: str
    leaned_on: tuple[str, ...]
    reason: str | None
    fallback: str | None


async def suggest(
    teammate: Teammate,
    deck: Deck,
    words: Sequence[str],
    hand: Sequence[str] | None = None,
    topic: str | None = None,
) -> list[Suggestion]:
    """Takes everything as typed, and raises a `Refusal` for what is wrong with it."""
    cards = deck.card_ids if hand is None else deck.hand(hand)
    if not cards:
        raise InvalidOptions("A hand needs at least one card.")
    topic = clean_text(topic, "topic") if topic else None
    guesses = await teammate.guess(deck, [Cue(clean_text(word), topic, cards) for word in words])
    rng = Random()
    return [
        Suggestion(
            word, g.pick(cards, rng), g.within(cards), g.source, g.leaned_on, g.reason, g.fallback
        )
        for word, g in zip(words, guesses, strict=True)
    ]
