"""Finding a word's entry however it was typed, without turning one real word into another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from string import ascii_lowercase

from matchme.game.language import Language
from matchme.game.text import fold, unaccented
from matchme.languages import shipped_languages
from matchme_embeddings.arrays import Floats
from matchme_embeddings.emoji import spelled_out

SHORTEST_CORRECTED = 5
_MOST_WORDS_IN_A_PART = 3
_MOST_LETTERS_IN_A_PART = 8


@cache
def language_of(language_id: str) -> Language:
    """Labels may be in a language that no table plays in, for guests who speak it."""
    return shipped_languages().get(language_id) or Language(language_id)


@dataclass(frozen=True, eq=False)
class WordIndex:
    rows: dict[str, dict[str, int]]
    """By language, the row of each spelling's key."""
    spans: dict[str, list[int]]
    """By language, its first row and the one after its last."""
    false_friends: dict[str, list[str]]
    """By language, the keys of other languages' entries that are its own words too."""
    real_words: list[str]
    """Words that look like a typo of an entry, and are none."""
    frequency: Floats
    """Each row's Zipf frequency: 3 is once in a million words, and each step a factor of ten."""

    def rows_in(self, language: Language) -> slice:
        """The language's rows. For one that has none, those of the first."""
        return slice(*self.spans.get(language.id) or next(iter(self.spans.values())))

    def find(self, text: str, language: Language) -> int | None:
        """The word's row, whatever its case, article or inflection, and past a typo."""
        row = self.find_spelled(text, language)
        if row is None and (named := spelled_out(text)) != text:
            row = self.find_spelled(named, language)
        return self._corrected(text, language) if row is None else row

    def find_spelled(self, text: str, language: Language) -> int | None:
        """Like `find`, but without the search for typos."""
        return next((row for row in self._lookups(text, language) if row is not None), None)

    def rows_of_forms(self, text: str, language: Language) -> set[int]:
        """The rows of every form of the word, and of the entry that it finds."""
        rows = {*self._lookups(text, language), self.find(text, language)}
        return {row for row in rows if row is not None}

    def parts(self, text: str, language: Language, without: int | None = None) -> list[int]:
        """The rows of a phrase's known words, from left to right, the longest that fit."""
        text = fold(spelled_out(text))
        if language.spaced:
            tokens, joint, most = re.findall(r"\w\w+", text), " ", _MOST_WORDS_IN_A_PART
        else:
            tokens, joint, most = list(text), "", _MOST_LETTERS_IN_A_PART
        rows, start = [], 0
        while start < len(tokens):
            for end in range(min(start + most, len(tokens)), start, -1):
                part = joint.join(tokens[start:end])
                row = None if part in language.fillers else self.find_spelled(part, language)
                if row is not None and row != without:
                    rows.append(row)
                    break
            start = end
        return list(dict.fromkeys(rows))

    def _lookups(self, text: str, language: Language) -> Iterator[int | None]:
        """The table's language comes first, and accents are dropped last."""
        own = self.rows.get(language.id, {})
        yield from map(own.get, language.forms(text))
        # "Papá" is Spanish at any table, but a plain "cafe" is the table's own word.
        if not text.isascii():
            yield from self._borrowed(text, language, self.rows)
        plain = self._unaccented_rows
        yield from map(plain.get(language.id, {}).get, map(unaccented, language.forms(text)))
        yield from self._borrowed(
            unaccented(fold(text)) if language.spaced else text, language, plain
        )

    def _borrowed(
        self, text: str, language: Language, rows: dict[str, dict[str, int]]
    ) -> Iterator[int | None]:
        if language.key(text) not in self._false_friends.get(language.id, ()):
            for other, keys in rows.items():
                if other != language.id:
                    yield from map(keys.get, language_of(other).forms(text))

    def _corrected(self, text: str, language: Language) -> int | None:
        rows = self._unaccented_rows.get(language.id, {})
        words = re.findall(r"\w+", unaccented(fold(text)))
        if not words or not words[-1].isascii() or self._real_words.issuperset(words):
            return None
        found: set[int] = set()
        for at, word in enumerate(words):
            if word not in self._real_words and len("".join(words)) >= SHORTEST_CORRECTED:
                before = language.key(" ".join([*words[:at], word])).removesuffix(word)
                after = "".join(words[at + 1 :])
                keys = (before + slip + after for slip in _slips(word))
                found.update(rows[key] for key in keys if key in rows)
        return max(sorted(found), key=lambda row: self.frequency[row], default=None)

    @cached_property
    def _unaccented_rows(self) -> dict[str, dict[str, int]]:
        return {
            language: {unaccented(key): row for key, row in rows.items() if not key.isascii()}
            | rows
            for language, rows in self.rows.items()
        }

    @cached_property
    def _false_friends(self) -> dict[str, set[str]]:
        return {language: set(keys) for language, keys in self.false_friends.items()}

    @cached_property
    def _real_words(self) -> set[str]:
        return set(self.real_words)


def _slips(word: str) -> Iterator[str]:
    """The word with one letter missed, added, mistyped, or swapped with the next."""
    if not word.isalpha() or len(word) < SHORTEST_CORRECTED - 1:
        return
    # People rarely get the first letter wrong, and many real words differ only in it.
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1::-1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
