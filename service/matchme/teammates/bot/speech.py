"""How bots word a clue, and what they take one to mean. The words are in `bots.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from matchme.game.cards import Deck, Special
from matchme.game.clues import card_named_in
from matchme.languages import language_file
from matchme.teammates.bot.characters import character_named


@dataclass(frozen=True, slots=True)
class Phrasebook:
    topic_itself: str
    """Said in place of a topic that names a card."""
    open_topics: list[str]
    """Topics of which any word is an example."""
    symbols: Mapping[str, str]
    """Each with its name."""


@cache
def phrasebook(language: str) -> Phrasebook:
    written = tomllib.loads(language_file(language, "bots.toml").read_text("utf-8"))
    return Phrasebook(written["topic_itself"], written["open_topics"], written["symbols"])


def spoken(word: str, deck: Deck) -> str:
    """A symbol comes with its name, since a lone dot is easily missed."""
    name = phrasebook(deck.language.id).symbols.get(word)
    return f"{word} ({name})" if name and not card_named_in(name, deck) else word


def capitalized(word: str) -> str:
    """Labels come in mixed case. "iPhone" stays as it is."""
    return word.capitalize() if word.islower() else word


def topic_as_clue(topic: str, deck: Deck) -> str:
    """The topic, or a legal way to point at it where it lies face up."""
    ways = (topic, phrasebook(deck.language.id).topic_itself)
    return next((way for way in ways if not card_named_in(way, deck)), "…")


def face_color_named(word: str, special: Special | None, deck: Deck) -> str | None:
    """Under the Players card, a bot's name stands for the colour of its face."""
    character = character_named(word) if special == "player" else None
    if character is None or card_named_in(word, deck):
        return None
    card = deck.find_card(character.color)
    return card.name if card else character.color


def meaning_of(
    word: str, topic: str | None, special: Special | None, deck: Deck
) -> tuple[str, str | None]:
    """The word and the topic to ask a teammate about."""
    if color := face_color_named(word, special, deck):
        return color, None
    book = phrasebook(deck.language.id)
    if topic and word in (book.topic_itself, "…") and word == topic_as_clue(topic, deck):
        return topic, None
    symbol = word.partition(" ")[0]
    return (symbol if word == f"{symbol} ({book.symbols.get(symbol)})" else word), topic
