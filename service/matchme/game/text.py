"""What people type: clues, names and topics, and when two of them are the same word."""

import re
import unicodedata

from matchme.game.errors import InvalidText

MAX_WORD_LENGTH = 100
MAX_NAME_LENGTH = 32

# Controls drive terminals, bidi overrides reorder the text around them, surrogates cannot be saved.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Unicode's default-ignorable code points, the blank Braille cell and music's null notehead.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3"
    "\U0001d159\U0001d173-\U0001d17a\U000e0000\U000e0001\U000e0080-\U000e0fff]"
)
_LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
# Cyrillic and Greek letters that cannot be told from Latin ones.
_LOOKALIKES = str.maketrans(
    "АВЕКМНОРСТУХЅІЈԌԜаеорсухѕіјԁһԛԝӏΑΒΕΖΗΙΚΜΝΟΡΤΥΧοιυνκρɡı",
    "ABEKMHOPCTYXSIJGWaeopcyxsijdhqwlABEZHIKMNOPTYXoiuvkpgi",
)
_MOST_COMPOSED = 4
"""Normalising joins at most this many code points into one."""


def clean_text(text: str, what: str = "word", limit: int = MAX_WORD_LENGTH) -> str:
    """One visible line of at most `limit` characters. Cleaning it again changes nothing."""
    text = " ".join(text.split())
    if len(text) <= _MOST_COMPOSED * limit:
        text = unicodedata.normalize("NFC", text)
    if len(text) > limit:
        sentence = f"The {what} is too long: keep it to {limit} characters."
        raise InvalidText(sentence, reason="too_long", what=what, limit=limit)
    if _UNSAFE.search(text):
        sentence = f"The {what} holds a control character. Please type it again."
        raise InvalidText(sentence, reason="control_character", what=what)
    if all(unicodedata.category(c) in ("Cf", "Zs") for c in _INVISIBLE.sub("", text)):
        raise InvalidText(f"The {what} is empty.", reason="empty", what=what)
    return text


def fold(text: str) -> str:
    """A word's identity within one language. Only case, width and spacing are folded away.

    So papa is not papá, and ガラス is not カラス.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(text.casefold().split())


def unaccented(text: str) -> str:
    """Without accents on Latin letters. In other scripts a mark makes another letter."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def skeleton(text: str) -> str:
    """Equal for texts that a reader could take for each other, such as two players' names."""
    return fold(unaccented(unicodedata.normalize("NFKD", text).translate(_LOOKALIKES)))
