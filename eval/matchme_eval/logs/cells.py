"""What the cells of a pick log mean. Each function raises `Invalid` for text that it cannot use."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from matchme.decks import Catalog
from matchme.game.cards import Deck
from matchme.game.errors import InvalidText, UnknownDeck, UnknownLanguage
from matchme.game.language import Language
from matchme.game.text import MAX_WORD_LENGTH, clean_text, fold
from matchme.languages import DEFAULT_LANGUAGE, language_named
from matchme.tables.picklog import HAND_SEPARATOR
from matchme_eval.errors import BadLog
from matchme_eval.logs.picks import Hand, Prompt

_MAX_WEIGHT = 1e9
_MOST_DECOMPOSED = 3
"""Normalising turns one character into at most this many."""
_KEYED = {"": True, "true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class CellParser:
    """Holds the decks that logs may name, and what stands in for an empty cell."""

    def __init__(
        self,
        decks: Sequence[str | Path] = (),
        language: str = DEFAULT_LANGUAGE,
        hand: Sequence[str] = (),
    ) -> None:
        self.catalog = Catalog()
        named = {self.catalog.add(deck) for deck in decks}
        self.only_deck = named.pop() if len(named) == 1 else ""
        self._language, self._hand = language, hand
        self._decks: dict[tuple[str, str], Deck] = {}
        self._other_languages: dict[tuple[str, str], Deck] = {}

    def deck(self, name: str, language: str) -> Deck:
        if (name, language) not in self._decks:
            self._decks[name, language] = self._load(
                name.strip() or self.only_deck, language.strip() or self._language
            )
        return self._decks[name, language]

    def prompt(self, deck: str, language: str, word: str, topic: str) -> Prompt:
        """Its text is empty for a word of invisible characters, which early servers took."""
        text = _typed_text(word, "word") if word.strip() else clean_text(word)
        return Prompt(self.deck(deck, language), text, _typed_text(topic, "topic") or None)

    def card(self, deck: str, language: str, name: str) -> int:
        if not name.strip():
            raise BadLog("The pick is empty.")
        return self.deck(deck, language).card_ids.index(self._card_id(deck, language, name))

    def hand(self, deck: str, language: str, cards: str) -> Hand:
        found = self.deck(deck, language)
        names = [*filter(str.strip, cards.split(HAND_SEPARATOR))] or self._hand
        held = set(names)
        if not held.issubset(found.card_ids):
            if len(names) == 1 and re.search("[,;]", cards) and not found.find_card(cards):
                raise BadLog(f"Join the cards of a hand with {HAND_SEPARATOR}, as in red|blue.")
            held = {self._card_id(deck, language, name) for name in names}
        in_order = tuple(filter(held.__contains__, found.card_ids))
        return Hand(found.id, in_order or found.card_ids, bool(names))

    def _card_id(self, deck: str, language: str, name: str) -> str:
        card = self.deck(deck, language).find_card(name)
        return (card or self.deck(deck, DEFAULT_LANGUAGE).card(name)).id

    def _load(self, name: str, language: str) -> Deck:
        if not name:
            raise BadLog("The deck is empty.")
        try:
            return self.catalog.deck(name, language_named(language).id)
        except UnknownDeck as problem:
            raise BadLog(f"{problem} For your own, give its folder with --deck.") from None
        except UnknownLanguage:
            deck, tag = self.catalog.deck(name), fold(clean_text(language, "language"))
            unknown = replace(deck, language=Language(tag))
            return self._other_languages.setdefault((deck.id, tag), unknown)


def _typed_text(cell: str, what: str) -> str:
    """Early servers applied the length limit before normalising, which can add marks."""
    if len(cell) > MAX_WORD_LENGTH:
        letters = (c for c in cell if not unicodedata.category(c).startswith("M"))
        clean_text("".join(letters).strip() or "x", what)
    try:
        return clean_text(cell, what, _MOST_DECOMPOSED * MAX_WORD_LENGTH)
    except InvalidText as error:
        if error.params["reason"] == "empty":
            return ""
        raise


def parse_level(cell: str) -> str:
    # A data frame with a gap in a column of whole numbers writes them as 2.0.
    return clean_text(cell, "level").lower().removesuffix(".0") if cell.strip() else ""


def parse_keyed(cell: str) -> bool:
    if (keyed := _KEYED.get(cell.strip().lower())) is None:
        raise BadLog(f"keyed is true or false, not {cell[:20]!r}.")
    return keyed


def parse_weight(cell: str, delimiter: str) -> float:
    weight = parse_number(cell.strip() or "1", delimiter, "weight")
    if not 0 < weight <= _MAX_WEIGHT:
        raise BadLog(f"The weight {cell[:20]!r} is not a number above 0 and up to a billion.")
    return weight


def parse_number(text: str, delimiter: str, what: str = "number") -> float:
    """With a decimal point or comma. NaN if it is no number."""
    text = fold(text)
    # Where spreadsheets use semicolons, a point can group thousands.
    marks = ",." if delimiter == ";" else ","
    if parts := re.fullmatch(rf"([1-9]\d{{0,2}})[{marks}](\d{{3}})", text):
        raise BadLog(
            f"The {what} {parts[0]} could be whole or a fraction. "
            f"Write {parts[1]}{parts[2]} or {parts[1]}.{parts[2]}0."
        )
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
