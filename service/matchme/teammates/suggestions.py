"""Picks and clues outside any game. Input comes as typed, and a `Refusal` says what is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from matchme.game.cards import Deck
from matchme.game.errors import InvalidOptions
from matchme.game.text import clean_text
from matchme.teammates.bot.leading import Leader
from matchme.teammates.interface import Clue, Cue, Teammate

MAX_CLUES = 50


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

    @property
    def card(self) -> str:
        """The id of the card that was picked."""
        return self.pick


async def suggest(
    teammate: Teammate,
    deck: Deck,
    words: Sequence[str],
    hand: Sequence[str] | None = None,
    topic: str | None = None,
) -> list[Suggestion]:
    cards = _cards(deck, hand)
    topic = clean_text(topic, "topic") if topic else None
    guesses = await teammate.guess(deck, [Cue(clean_text(word), topic, cards) for word in words])
    rng = Random()
    return [
        Suggestion(
            word, g.pick(cards, rng), g.within(cards), g.source, g.leaned_on, g.reason, g.fallback
        )
        for word, g in zip(words, guesses, strict=True)
    ]


async def suggest_clues(
    teammate: Teammate,
    leader: Leader,
    deck: Deck,
    topic: str,
    hand: Sequence[str] | None,
    count: int,
) -> list[Clue]:
    """Legal examples of the topic, best first. Empty if none is known."""
    cards, topic = _cards(deck, hand), clean_text(topic, "topic")
    if not 1 <= count <= MAX_CLUES:
        raise InvalidOptions(f"Ask for 1 to {MAX_CLUES} clues.", reason="count", most=MAX_CLUES)
    own = await teammate.clues(deck, topic, cards, count)
    return await leader.clues(deck, topic, cards, count) if own is None else own


def _cards(deck: Deck, hand: Sequence[str] | None) -> tuple[str, ...]:
    cards = deck.card_ids if hand is None else deck.hand(hand)
    if not cards:
        raise InvalidOptions("A hand needs at least one card.", reason="empty_hand")
    return cards
