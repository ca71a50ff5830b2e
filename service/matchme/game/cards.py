"""What a deck is made of. Every edition is data of these types."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from matchme.game.errors import UnknownCard
from matchme.game.language import Language
from matchme.game.text import fold, unaccented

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
    """The picture in a terminal; empty if the card is only a colour."""
    ink: str
    """The card's main colour, as #rrggbb."""
    picture: str
    """An SVG that stands alone and holds no script."""
    named_by: str
    """A pattern for the words that name this card; see `matchme.game.clues`."""
    aliases: tuple[str, ...] = ()
    """Other names under which people type it."""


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
    """An edition in one language. Card ids and their order are the same in every language."""

    id: str
    language: Language
    noun: str
    """What a card shows, for use in a sentence."""
    cards: tuple[Card, ...]
    levels: int
    clue_mode: ClueMode
    subjects: Mapping[Side, tuple[Subject, ...]]
    select_subjects: tuple[Subject, ...] = ()
    """Played in `select` mode in place of subject cards whose topics would be poor words."""
    allowed: str = ""
    """A pattern for words that only happen to hold a card's name."""
    plural: str = ""
    """Of `noun`."""

    @cached_property
    def card_ids(self) -> tuple[str, ...]:
        return tuple(card.id for card in self.cards)

    def subject_cards(self, clue_mode: ClueMode, side: Side) -> tuple[Subject, ...]:
        return (clue_mode == "select" and self.select_subjects) or self.subjects[side]

    def find_card(self, name: str) -> Card | None:
        """The card with this id, or this name as people type it: "Pale Blue", "grey"."""
        return self._cards_by_name.get(name) or self._cards_by_name.get(self._name_key(name))

    def card(self, name: str) -> Card:
        """Like `find_card`, but raises `UnknownCard`."""
        if card := self.find_card(name):
            return card
        raise UnknownCard(
            f"The {self.id} deck has no card {name[:40]!r}. "
            f"Its cards are {', '.join(self.card_ids)}.",
            card=name[:40],
        )

    def hand(self, names: Iterable[str]) -> tuple[str, ...]:
        """The ids of the named cards, each once, in the deck's order."""
        named = {self.card(name).id for name in names}
        return tuple(card for card in self.card_ids if card in named)

    @cached_property
    def _cards_by_name(self) -> dict[str, Card]:
        named = {
            self._name_key(name): card
            for card in self.cards
            for name in (*card.aliases, card.name, card.id)
        }
        return named | {card.id: card for card in self.cards}

    def _name_key(self, name: str) -> str:
        return "".join(self.language.words(name)) or fold(name)


def card_id_for(name: str) -> str:
    """A card's id is its name in lower snake case."""
    return re.sub(r"[\W_]+", "_", unaccented(fold(name).replace("'", ""))).strip("_")
