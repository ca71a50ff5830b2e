"""What a deck is made of. Colour and shape are both data of these types."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from matchme.game.errors import UnknownCard
from matchme.game.text import fold

ClueMode = Literal["think", "select"]
Side = Literal["regular", "hard"]
Special = Literal["humming", "symbol", "player"]


@dataclass(frozen=True, slots=True)
class Card:
    id: str
    name: str
    looks: str
    """The picture in words, for those who cannot see it."""
    glyph: str
    """The picture in a terminal; empty if the ink says it all."""
    ink: str
    """The card's main colour, as #rrggbb."""
    named_by: str = ""
    """A pattern for the whole words that name this card; see `matchme.game.clues`."""


@dataclass(frozen=True, slots=True)
class Topic:
    text: str
    special: Special | None = None


@dataclass(frozen=True, slots=True)
class Subject:
    """One side of a subject card, its topics from the easiest to the hardest."""

    number: int
    genre: str
    topics: tuple[Topic, ...]
    own: bool = False
    """Brought by the table."""

    def topic(self, level: int) -> Topic:
        """A card with fewer topics than levels stays on its last."""
        return self.topics[min(level, len(self.topics)) - 1]


@dataclass(frozen=True, eq=False)
class Deck:
    id: str
    noun: str
    """What a card shows, for use in a sentence."""
    cards: tuple[Card, ...]
    levels: int
    clue_mode: ClueMode
    subjects: Mapping[Side, tuple[Subject, ...]]

    @cached_property
    def card_ids(self) -> tuple[str, ...]:
        return tuple(card.id for card in self.cards)

    @cached_property
    def _cards_by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}

    def card(self, name: str) -> Card:
        """The card with this id, or this name as people type it: "Pale Blue", "grey"."""
        card = self._cards_by_id.get(name) or self._cards_by_id.get(
            re.sub(r"[\s_-]+", "_", fold(name).strip()).replace("grey", "gray")
        )
        if card is None:
            raise UnknownCard(
                f"The {self.noun} deck has no card {name[:40]!r}. "
                f"Its cards are {', '.join(self.card_ids)}."
            )
        return card

    def hand(self, names: Iterable[str]) -> tuple[str, ...]:
        """The ids of the named cards, each once, in the deck's order."""
        named = {self.card(name).id for name in names}
        return tuple(card for card in self.card_ids if card in named)
