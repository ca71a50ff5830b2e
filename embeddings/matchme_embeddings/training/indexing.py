"""Which entries are one word, and the index that finds it. Word lists are needed only here."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import simplemma
from wordfreq import available_languages, get_frequency_dict

from matchme.game.language import Language
from matchme.game.text import fold, unaccented
from matchme.languages import shipped_languages
from matchme_embeddings.lexicon.index import SHORTEST_CORRECTED, WordIndex, language_of
from matchme_embeddings.training.labels import Entry

SAME_SENSE = 0.55
"""Two labels that overlap this much are taken as two opinions on one sense."""

_REAL_WORD_ZIPF = 2.0
_COMMON_ZIPF = 3.0
_LOAN_WORD_GAP = 0.7
"""A word that is this much rarer in one language than in another is borrowed from there."""
_NEIGHBOURING_LANGUAGES = ("es", "fr", "de", "it", "pt")

Word = list[Entry]
"""One word's entries, its general one first."""


def group_entries(entries: Sequence[Entry]) -> list[Word]:
    """Language by language. Spellings that share a reading are one word if their labels agree."""
    words: list[Word] = []
    for language in map(language_of, dict.fromkeys(entry.language for entry in entries)):
        by_key: dict[str, Word] = {}
        by_spelling: dict[str, list[Word]] = defaultdict(list)
        own = (entry for entry in entries if entry.language == language.id)
        for entry in sorted(own, key=lambda entry: bool(entry.topic)):
            keys = [language.key(spelling) for spelling in entry.spellings]
            alike = (word for key in keys for word in by_spelling[key] if _agree(word[0], entry))
            word = by_key.get(keys[0]) or next(alike, None)
            if word is None:
                words.append(word := [])
            word.append(entry)
            by_key[keys[0]] = word
            for key in keys:
                by_spelling[key].append(word)
    return words


def build_index(words: Sequence[Word]) -> WordIndex:
    rows: dict[str, dict[str, int]] = defaultdict(dict)
    spans: dict[str, list[int]] = {}
    # A word's usual spelling beats another word's reading.
    for spellings in (slice(0, 1), slice(1, None)):
        for row, word in enumerate(words):
            language = language_of(word[0].language)
            spans.setdefault(language.id, [row, row])[1] = row + 1
            for spelling in (s for entry in word for s in entry.spellings[spellings]):
                rows[language.id].setdefault(language.key(spelling), row)
    for language_id, keys in rows.items():
        keys.update(_irregular_forms(language_of(language_id), keys))
    frequency = [_zipf(word[0].word, word[0].language) for word in words]
    return WordIndex(
        rows=dict(rows),
        spans=spans,
        false_friends={name: _false_friends(name, rows) for name in shipped_languages()},
        real_words=_real_words(words),
        frequency=np.array(frequency, np.float32),
    )


def _agree(one: Entry, other: Entry) -> bool:
    shares = dict(one.shares)
    return sum(min(n, shares.get(card, 0)) for card, n in other.shares) >= 100 * SAME_SENSE


def _frequencies(language: str, size: str = "best") -> dict[str, float]:
    return get_frequency_dict(language, size) if language in available_languages(size) else {}


def _zipf(text: str, language: str) -> float:
    """That of the text's rarest word."""
    frequencies = _frequencies(language)
    return 9 + float(np.log10(min(frequencies.get(word, 1e-9) for word in fold(text).split())))


def _irregular_forms(language: Language, rows: dict[str, int]) -> dict[str, int]:
    """Common forms that the language's own rules do not lead back to an entry: "drew", "taller"."""
    if not (language.spaced and language.inflections):
        return {}
    forms = {}
    for word, frequency in _frequencies(language.id).items():
        if frequency < 10 ** (_COMMON_ZIPF - 9):
            break
        if word.isalpha() and not any(form in rows for form in language.forms(word)):
            lemma = language.key(simplemma.lemmatize(word, language.id))
            if lemma in rows and len(lemma) > 1:
                forms[language.key(word)] = rows[lemma]
    return forms


def _false_friends(language: str, rows: dict[str, dict[str, int]]) -> list[str]:
    return sorted(
        {
            key
            for other, keys in rows.items()
            if other != language
            for key in keys
            if _zipf(key, language) > max(_zipf(key, other) - _LOAN_WORD_GAP, _COMMON_ZIPF)
        }
    )


def _real_words(words: Sequence[Word]) -> list[str]:
    """Only those near a word of an entry matter: one letter less makes the two the same."""

    def shortened(word: str) -> set[str]:
        return {word[:at] + word[at + 1 :] for at in range(1, len(word) + 1)}

    texts = [unaccented(fold(word[0].word)) for word in words]
    near = {
        short
        for text in texts
        for word in (*text.replace("-", " ").split(), text.replace(" ", ""))
        for short in shortened(word)
    }
    real = {w for w, f in _frequencies("en").items() if f >= 10 ** (_REAL_WORD_ZIPF - 9)}
    real.update(unaccented(w) for n in _NEIGHBOURING_LANGUAGES for w in _frequencies(n, "small"))
    return sorted(
        word
        for word in real
        if len(word) >= SHORTEST_CORRECTED - 1 and not near.isdisjoint(shortened(word))
    )
