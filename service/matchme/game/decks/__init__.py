"""The editions. A new one is a file here and an entry in `DECKS`."""

from matchme.game.cards import Deck
from matchme.game.decks.color import COLOR
from matchme.game.decks.shape import SHAPE
from matchme.game.errors import UnknownDeck

__all__ = ["COLOR", "DECKS", "SHAPE", "deck_named"]

DECKS = {deck.id: deck for deck in (COLOR, SHAPE)}


def deck_named(name: str) -> Deck:
    """The deck with this id, or this name as people type it: "Colour", "shapes"."""
    typed = name.strip().lower().removesuffix("s")
    for deck in DECKS.values():
        if typed in (deck.id, deck.noun):
            return deck
    raise UnknownDeck(f"There is no deck {name[:40]!r}. Choose {' or '.join(DECKS)}.")
