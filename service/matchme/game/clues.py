"""Which clues may be said."""

import re
from collections.abc import Sequence
from functools import lru_cache

from matchme.game.cards import Card, Deck, Topic
from matchme.game.errors import ClueNamesCard, ClueNotAPlayer
from matchme.game.text import clean_text, fold


@lru_cache(maxsize=64)
def _ban(deck: Deck) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What is allowed, and what names a card, with a group for each card's position."""
    edge = r"\b" if deck.language.spaced else ""
    named = "|".join(f"(?P<card{n}>{card.named_by})" for n, card in enumerate(deck.cards))
    allowed = deck.allowed or "(?!)"
    return (
        re.compile(f"{edge}(?:{allowed}){edge}", re.IGNORECASE),
        re.compile(f"{edge}(?:{named}){edge}", re.IGNORECASE),
    )


def card_named_in(text: str, deck: Deck) -> Card | None:
    """The first card that the text names: outright, inflected, or as part of a compound."""
    allowed, named = _ban(deck)
    match = named.search(allowed.sub(" ", " ".join(deck.language.words(text))))
    if match is None or match.lastgroup is None:
        return None
    return deck.cards[int(match.lastgroup.removeprefix("card"))]


def legal_clue(word: str, deck: Deck, topic: Topic, names: Sequence[str]) -> str:
    """The clue as the table will see it. Whether it fits the topic is for the players to judge."""
    word = clean_text(word, "clue")
    if topic.special == "player":
        for name in sorted(names, key=lambda name: name != word):
            if fold(name) == fold(word):
                return name
        raise ClueNotAPlayer(f"Name one of the players: {', '.join(names)}.", names=list(names))
    if card := card_named_in(word, deck):
        raise ClueNamesCard(
            f"A clue may not name a {deck.noun}, and this one names {card.name}. Try another word.",
            card=card.name,
        )
    return word
