"""Asking a teammate for picks and clues."""

from collections.abc import Iterable
from pathlib import Path

from matchme.blocking import wait_for
from matchme.decks import load_deck
from matchme.game.cards import Deck
from matchme.game.errors import InvalidOptions
from matchme.languages import DEFAULT_LANGUAGE, language_named
from matchme.library.teammates import TeammateLike, session
from matchme.teammates.interface import Clue
from matchme.teammates.suggestions import Suggestion, suggest, suggest_clues

DeckLike = str | Path | Deck
"""A shipped deck's name, a deck's folder, or what `load_deck` made of one."""


def pick(
    word: str,
    deck: DeckLike = "color",
    *,
    hand: Iterable[str] | None = None,
    topic: str | None = None,
    language: str | None = None,
    teammate: TeammateLike = "default",
) -> Suggestion:
    """The `card` that the teammate would play for the word, and its `probabilities`.

    `hand` limits the choice, and `topic` settles a word with two senses. Raises a `Refusal`.
    """
    return pick_all([word], deck, hand=hand, topic=topic, language=language, teammate=teammate)[0]


def pick_all(
    words: Iterable[str],
    deck: DeckLike = "color",
    *,
    hand: Iterable[str] | None = None,
    topic: str | None = None,
    language: str | None = None,
    teammate: TeammateLike = "default",
) -> list[Suggestion]:
    """Like `pick` for each word, in order, and quicker than a loop."""
    listed = [words] if isinstance(words, str) else list(words)
    for word in listed:
        if not isinstance(word, str):
            raise TypeError(f"A word must be a str, not {word!r:.60}.")
    edition, cards = deck_of(deck, language), card_names(hand)

    async def ask() -> list[Suggestion]:
        return await suggest(await session().started(teammate), edition, listed, cards, topic)

    return wait_for(ask())


def clues(
    topic: str,
    deck: DeckLike = "color",
    *,
    hand: Iterable[str] | None = None,
    count: int = 5,
    language: str | None = None,
    teammate: TeammateLike = "default",
) -> list[Clue]:
    """Legal examples of the topic that point at a card, best first. Empty if none is known."""
    edition, cards = deck_of(deck, language), card_names(hand)

    async def ask() -> list[Clue]:
        started, leader = await session().started(teammate), session().roster.leader
        return await suggest_clues(started, leader, edition, topic, cards, count)

    return wait_for(ask())


def deck_of(deck: DeckLike, language: str | None) -> Deck:
    if not isinstance(deck, Deck):
        return load_deck(deck, language or DEFAULT_LANGUAGE)
    if language and language_named(language).id != deck.language.id:
        raise InvalidOptions(f"This deck was loaded in {deck.language.id}, not in {language}.")
    return deck


def card_names(cards: Iterable[str] | None) -> list[str] | None:
    """Takes a list of cards, or one text with commas between them."""
    if isinstance(cards, str):
        cards = cards.replace("、", ",").replace("，", ",").split(",")
    return None if cards is None else [name for name in cards if name.strip()]
