"""The named bots. Each language names and describes them in its `bots.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

from matchme.game.cards import Deck
from matchme.game.language import Language
from matchme.game.text import fold
from matchme.languages import language_file, shipped_languages

CLOSE_CALL = 2 / 3
"""Taste can tip a card that is at least this likely, relative to the likeliest."""

_LIKED_CARDS = 3


@dataclass(frozen=True, slots=True)
class Character:
    id: str
    color: str
    """The card that its face resembles."""
    face: str
    """That face's colour, as #rrggbb."""
    likes: tuple[str, ...]
    """Cards of the shipped decks."""
    interests: tuple[str, ...]
    """In English, which the encoder relates to clues in any language."""

    def liked_cards(self, deck: Deck) -> tuple[str, ...]:
        """The cards that win its close calls: the same in every game with this deck."""
        return _liked_cards(self, deck.id, deck.card_ids)

    def name(self, language: Language) -> str:
        return _wording(language.id)[self.id]["name"]

    def about(self, language: Language) -> str:
        return _wording(language.id)[self.id]["about"]


CHARACTERS = (
    Character(
        "ada",
        "yellow",
        "#ffd84d",
        ("yellow", "gold", "orange", "star", "triangle", "trapezoid"),
        ("science", "outer space", "machines"),
    ),
    Character(
        "bruno",
        "blue",
        "#5b93f5",
        ("blue", "pale_blue", "silver", "drop", "half_circle", "double_lines"),
        ("the sea", "sports", "travel"),
    ),
    Character(
        "chika",
        "purple",
        "#b48af2",
        ("purple", "black", "gray", "double_circle", "double_square", "circle_and_square"),
        ("cartoons", "video games", "magic"),
    ),
    Character(
        "dev",
        "green",
        "#52bd6b",
        ("green", "lime", "brown", "ellipse", "circle_and_line", "drop"),
        ("animals", "plants", "the outdoors"),
    ),
    Character(
        "elif",
        "pink",
        "#ffa3cf",
        ("pink", "white", "pale_blue", "heart", "circle", "connected_circle"),
        ("desserts", "cooking", "parties"),
    ),
    Character(
        "femi",
        "red",
        "#f4605c",
        ("red", "orange", "black", "square", "square_and_square", "triangle"),
        ("music", "movies", "history"),
    ),
)


def bot_names(language: Language) -> tuple[str, ...]:
    """In the order in which bots sit down."""
    return tuple(character.name(language) for character in CHARACTERS)


def character_named(name: str) -> Character | None:
    """The character that has this name in any language."""
    return _by_name().get(fold(name))


@cache
def _by_name() -> dict[str, Character]:
    return {
        fold(character.name(language)): character
        for language in shipped_languages().values()
        for character in CHARACTERS
    }


@cache
def _wording(language: str) -> dict[str, dict[str, str]]:
    written = tomllib.loads(language_file(language, "bots.toml").read_text("utf-8"))
    return dict(written["characters"])


@lru_cache(maxsize=256)
def _liked_cards(character: Character, deck: str, cards: tuple[str, ...]) -> tuple[str, ...]:
    liked = tuple(card for card in character.likes if card in cards)
    if len(liked) == _LIKED_CARDS:
        return liked
    # Another deck's cards are shared out among the characters.
    shuffled = Random(deck).sample(cards, len(cards))
    first = CHARACTERS.index(character) * len(cards) // len(CHARACTERS)
    return tuple((shuffled * 2)[first : first + _LIKED_CARDS])
