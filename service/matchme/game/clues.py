"""Which clues may be said."""

import re
from collections.abc import Sequence
from functools import cache

from matchme.game.cards import Card, Deck, Topic
from matchme.game.errors import ClueNamesCard, ClueNotAPlayer
from matchme.game.text import clean_text, fold


@cache
def _card_names(deck: Deck) -> re.Pattern[str]:
    named = "|".join(f"(?P<{card.id}>{card.named_by})" for card in deck.cards if card.named_by)
    return re.compile(rf"\b(?:{named})\b")


def card_named_in(text: str, deck: Deck) -> Card | None:
    """The first card that the text names: outright, inflected, or as part of a compound."""
    words = " ".join(re.findall(r"[^\W\d_]+", fold(text)))
    match = _card_names(deck).search(words)
    return deck.card(match.lastgroup) if match and match.lastgroup else None


def legal_clue(word: str, deck: Deck, topic: Topic, names: Sequence[str]) -> str:
    """The clue as the table will see it. Whether it fits the topic is for the players to judge."""
    word = clean_text(word, "clue")
    if topic.special == "player":
        for name in sorted(names, key=lambda name: name != word):
            if fold(name) == fold(word):
                return name
        raise ClueNotAPlayer(f"Name one of the players: {', '.join(names)}.")
    if card := card_named_in(word, deck):
        raise ClueNamesCard(
            f"A clue may not name a {deck.noun}, and this one names {card.name}. Try another word."
        )
    return word
