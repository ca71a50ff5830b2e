"""A language as a value: how its words are spelled and inflected."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from matchme.game.text import fold, skeleton

# A sign between digits stays: "1/2" is not 12.
_PUNCTUATION = re.compile(r"(?!(?<=\d)[-+*/.:]\d)[ -/:-@\[-`{-~¡¿«»‐-‧、。「-』・]")
_SKIN_TONES = re.compile("[\U0001f3fb-\U0001f3ff]")
_SIGNS = re.compile(r"[-+#%$°<>:;=−]")
_SHORTEST_STEM = 3


@dataclass(frozen=True, eq=False)
class Language:
    """With only an id, it is a language of which nothing is known."""

    id: str
    name: str = ""
    """As its speakers write it."""
    english_name: str = ""
    spaced: bool = True
    """Whether spaces stand between its words."""
    articles: tuple[str, ...] = ()
    fillers: tuple[str, ...] = ()
    """Words that say nothing about a phrase."""
    same_letters: tuple[str, str] = ("", "")
    """Each letter of the first string spells the same word as its partner in the second."""
    inflections: tuple[tuple[str, str], ...] = ()
    """Patterns with their replacements, each from one form of a word to another."""
    plural_endings: tuple[str, ...] = ()
    irregular: Mapping[str, str] = field(default_factory=dict)
    own_genre: str = "Our own"
    """The genre printed on subject cards that a table brings."""
    card_noun: str = "card"
    """For a deck that does not say what its cards show."""
    you: tuple[str, ...] = ()
    """What a page calls its own player, first the usual word. A friend may not be named so."""

    def key(self, text: str) -> str:
        """For looking a word up: equal for "The Lion King" and "lion-king!". Accents stay."""
        words = fold(text).translate(self._same_letters)
        if not words.isascii():
            words = _SKIN_TONES.sub("", words) or words
        first, _, rest = words.partition(" ")
        if first in self.articles and rest[:1].isalnum():
            words = rest
        letters = _PUNCTUATION.sub("", words)
        # "C++" is not the letter C, "-1" is not 1, and a bare symbol is its own key.
        if not letters or ((len(letters) == 1 or letters.isdigit()) and _SIGNS.search(words)):
            return words.replace(" ", "")
        return _PUNCTUATION.sub("", words.replace("&", "and")) if "&" in words else letters

    def forms(self, text: str) -> Iterator[str]:
        """The word's key, and then those of what may be its other forms, likeliest first."""
        key = self.key(text)
        yield key
        if key in self.irregular:
            yield self.irregular[key]
        for pattern, replacement in self._inflections:
            form, changed = pattern.subn(replacement, key, 1)
            if changed and len(form) >= _SHORTEST_STEM:
                yield form

    def same_word(self, one: str, other: str) -> bool:
        """Whether one is a form of the other, as "Cherries" is of "a cherry"."""
        return self.key(one) in self.forms(other) or self.key(other) in self.forms(one)

    def words(self, text: str) -> list[str]:
        """The text's runs of letters and of digits, as a listener would hear them."""
        return re.findall(r"[^\W\d_]+|\d+", skeleton(text).translate(self._same_letters))

    @cached_property
    def _same_letters(self) -> dict[int, int]:
        return str.maketrans(*self.same_letters)

    @cached_property
    def _inflections(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(pattern), replacement) for pattern, replacement in self.inflections]
