"""Which card an answer means."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

from matchme.decks import Catalog
from matchme.game.cards import Deck
from matchme.languages import DEFAULT_LANGUAGE, shipped_languages
from matchme.tables.picklog import unguard_cell
from matchme_eval.importing.colors import Palette, css_color, parse_color
from matchme_eval.importing.vocabulary import CARD_BY_NAME, PALE, SHADES, is_no_answer, plain
from matchme_eval.studies.xkcd import xkcd_colors

SKIP = "skip"
_SEVERAL = re.compile(r"[,;|/、\n]")
_DECORATION = re.compile(r"^\w{1,2}[.):] +|[(（].*[)）]$|\.(png|jpe?g|svg)$", re.I)
_LONGEST_NAME = 200

How = Literal[
    "name", "other name", "colour", "colour name", "several", "your mapping", "no answer", "unknown"
]


class Meaning(NamedTuple):
    cards: tuple[str, ...]
    """Empty for no answer. Several share the answer's weight."""
    how: How
    language: str | None = None
    """That of the card's name, if the answer is one."""

    @property
    def is_plainly_a_card(self) -> bool:
        """Words such as "banana" and "sky" are the names of colours too."""
        return bool(self.cards) and self.how != "colour name"


class CardFinder:
    def __init__(
        self, catalog: Catalog, deck_id: str, mapping: Mapping[str, str], hand: Sequence[str] = ()
    ) -> None:
        """With a `hand`, a colour or a loose name goes to the nearest card in it."""
        self.deck = catalog.deck(deck_id)
        self._decks = [catalog.deck(deck_id, language) for language in shipped_languages()]
        self._mapping = {plain(answer): card for answer, card in mapping.items()}
        self._hand = hand or self.deck.card_ids
        self.meaning = cache(self._meaning)
        """None for an answer that is not understood."""

    def _meaning(self, answer: str) -> Meaning | None:
        answer = unguard_cell(answer.strip())
        if len(answer) > _LONGEST_NAME:
            return None
        if (chosen := self._mapping.get(plain(answer))) is not None:
            if plain(chosen) in (SKIP, ""):
                return Meaning((), "your mapping")
            found = self.card_for(chosen)
            return found and Meaning(found.cards, "your mapping")
        if is_no_answer(answer):
            return self._named(answer) or Meaning((), "no answer")
        if len(parts := _SEVERAL.split(answer)) == 1:
            return self.card_for(answer) or self.card_for(_DECORATION.sub("", answer))
        return self._named(answer) or self._several(parts) or self._by_color(answer)

    def card_for(self, text: str) -> Meaning | None:
        """One card, leaving the user's mapping aside."""
        if text.startswith("#"):
            return self._by_other_name(text) or self._by_color(text)
        return self._by_name(text) or self._by_color(text)

    def _several(self, parts: Sequence[str]) -> Meaning | None:
        meanings = [self.meaning(part) for part in parts]
        if None in meanings:
            return None
        cards = {card: None for meaning in meanings if meaning for card in meaning.cards}
        return Meaning(tuple(cards), "several" if cards else "no answer")

    def _by_name(self, text: str) -> Meaning | None:
        if found := self._named(text) or self._by_other_name(text):
            return found
        words = re.findall(r"[^\W_]+", text)
        unshaded = " ".join(word for word in words if plain(word) not in SHADES)
        found = self._named(unshaded) or self._by_other_name(unshaded)
        return found and found._replace(how="other name")

    def _named(self, text: str) -> Meaning | None:
        for deck in self._decks:
            cards = map(deck.find_card, (text, *_singulars(text, deck)))
            if text and (card := next(filter(None, cards), None)):
                # Every language takes the English names too.
                return Meaning((card.id,), "name", deck.language.id)
        drawn = [card.id for card in self.deck.cards if text and card.glyph == text]
        return Meaning((drawn[0],), "name") if len(drawn) == 1 else None

    def _by_other_name(self, text: str) -> Meaning | None:
        card = CARD_BY_NAME.get(plain(text))
        return Meaning((card,), "other name") if card and card in self._hand else None

    def _by_color(self, text: str) -> Meaning | None:
        if not self._inks:
            return None
        if rgb := parse_color(text):
            return Meaning((self._palette.card_for(rgb),), "colour")
        if rgb := parse_color(_survey_colors().get(plain(text), "")) or css_color(plain(text)):
            card = self._called(text) or self._palette.card_for(rgb)
            return Meaning((card,), "colour name")
        return None

    def _called(self, name: str) -> str | None:
        """The card in a colour's name: "forest green" is green."""
        *shades, noun = name.lower().split()
        found = self._by_other_name(name) or self._named(name)
        if not found and PALE.intersection(shades):
            found = self._by_other_name(f"light {noun}")
        found = found or self._by_name(noun)
        return found.cards[0] if found and found.cards[0] in self._hand else None

    @cached_property
    def _inks(self) -> dict[str, str]:
        """Empty unless the cards are colours."""
        cards = self.deck.cards
        inks = {card.id: card.ink for card in cards if not card.glyph}
        is_palette = 2 * len(inks) > len(cards)
        return {card: ink for card, ink in inks.items() if is_palette and card in self._hand}

    @cached_property
    def _palette(self) -> Palette:
        called = {code: self._called(name) for name, code in xkcd_colors().items()}
        return Palette(self._inks, {code: card for code, card in called.items() if card})


def _singulars(text: str, deck: Deck) -> list[str]:
    endings = deck.language.plural_endings if deck.language.id == DEFAULT_LANGUAGE else ()
    return [text[: -len(ending)] for ending in endings if text.lower().endswith(ending)]


@cache
def _survey_colors() -> dict[str, str]:
    spellings = ((name, name.replace("grey", "gray"), code) for name, code in xkcd_colors().items())
    return {plain(name): code for *names, code in spellings for name in names if name not in SHADES}
