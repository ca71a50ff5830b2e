"""Finding a word's entry however it was typed, without turning one real word into another."""

import re
import unicodedata
from collections.abc import Container, Iterator
from string import ascii_lowercase

_ARTICLE = re.compile(r"^(?:the|an?)\s+(?=\w)")
# A sign between digits stays: "1/2" is not 12.
_IGNORED = re.compile(r"(?!(?<=\d)[-+*/.:]\d)[\W_]")
_SYMBOLS = re.compile(r"[+#]|^[<:;]")
_PLURAL_ENDINGS = (("s", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"))
_TAKES_ES = ("ses", "xes", "zes", "ches", "shes", "oes")
_IRREGULAR = {
    "mice": "mouse",
    "geese": "goose",
    "teeth": "tooth",
    "feet": "foot",
    "children": "child",
    "cacti": "cactus",
    "fungi": "fungus",
    "oxen": "ox",
    "lice": "louse",
}
_SHORTEST_CORRECTED = 5
_NEIGHBOURING_LANGUAGES = ("es", "fr", "de", "it", "pt")
# Zipf frequencies: 3 is once in a million words, and each step is a factor of ten.
_REAL_WORD_ZIPF = 2.5
_TYPO_IS_RARER_BY = 1.7


def plain(text: str) -> str:
    """Lower case, without accents, odd widths or invisible characters."""
    if text.isascii():
        return text.lower().strip()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).strip()


def key_of(text: str) -> str:
    """Equal for "The Lion King", "lion-king" and "Lión King!". A bare symbol is its own key."""
    words = _ARTICLE.sub("", plain(text)).replace("&", "and") if text.strip() != "&" else ""
    letters = _IGNORED.sub("", words)
    if not letters:
        return "".join(text.split()).replace("\ufe0f", "")
    # "C++" is not the letter C, nor "<3" a three.
    return letters + "".join(_SYMBOLS.findall(words)) if len(letters) == 1 else letters


def singulars(key: str) -> Iterator[str]:
    if key in _IRREGULAR:
        yield _IRREGULAR[key]
    if len(key) < 4 or key.endswith("ss"):
        return
    for plural, singular in _PLURAL_ENDINGS:
        if key.endswith(plural):
            yield key.removesuffix(plural) + singular
    if key.endswith(_TAKES_ES):
        yield key[:-2]


def plurals(key: str) -> Iterator[str]:
    if len(key) >= 4 and not key.endswith("s"):
        yield key[:-1] + "ies" if re.search("[^aeiou]y$", key) else key + "s"


def forms(key: str) -> Iterator[str]:
    """The key and its singulars and plurals, in the order in which to look them up."""
    yield key
    yield from singulars(key)
    yield from plurals(key)


def variants(text: str) -> set[str]:
    """The keys of the word's own forms."""
    return set(forms(key_of(text)))


def phrases_in(text: str) -> list[str]:
    """Each run of up to three of the text's words."""
    words = text.split()
    return [" ".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words) - n + 1)]


def one_slip_away(key: str, known: Container[str]) -> set[str]:
    """Known keys that differ by one letter missed, added, mistyped, or swapped with the next."""
    if len(key) < _SHORTEST_CORRECTED or not key.isalpha():
        return set()
    # People rarely get the first letter wrong, and many real words differ only in it.
    splits = [(key[:at], key[at:]) for at in range(1, len(key) + 1)]
    slips = [head + tail[1:] for head, tail in splits]
    slips += [head + tail[1::-1] + tail[2:] for head, tail in splits]
    for letter in ascii_lowercase:
        slips += [head + letter + tail[skip:] for head, tail in splits for skip in (0, 1)]
    return {slip for slip in slips if slip in known}


def is_typo_of(typed: str, entry: str) -> bool:
    """Whether the words that differ from the entry's are too rare, in any language, to be meant."""
    from wordfreq import zipf_frequency

    entry_words = re.findall(r"\w+", plain(entry))
    meant = zipf_frequency(" ".join(entry_words), "en")
    for word in re.findall(r"\w+", typed.lower()):
        if plain(word) in entry_words:
            continue
        usage = zipf_frequency(word, "en")
        if usage >= _REAL_WORD_ZIPF or (usage and meant - usage < _TYPO_IS_RARER_BY):
            return False
        if any(zipf_frequency(word, language, "small") for language in _NEIGHBOURING_LANGUAGES):
            return False
    return True


def spelled_out(text: str) -> str:
    """The text with each emoji or pictograph as its name."""
    if text.isascii():
        return text
    named = (f" {unicodedata.name(c, '')} " if unicodedata.category(c) == "So" else c for c in text)
    return " ".join("".join(named).replace("\ufe0f", "").split())


def is_readable(text: str) -> bool:
    """The encoder learned from English text. It gives vectors for other scripts, but no sense."""
    letters = [c for c in plain(text) if c.isalnum()]
    return 2 * sum(c.isascii() for c in letters) > len(letters)
