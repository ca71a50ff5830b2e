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
