"""What people type: clues, names and topics."""

import re
import unicodedata

from matchme.game.errors import InvalidText

MAX_WORD_LENGTH = 100
MAX_NAME_LENGTH = 32

# Controls drive terminals, bidi overrides reorder the text around them, surrogates cannot be saved.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean_text(text: str, what: str = "word", limit: int = MAX_WORD_LENGTH) -> str:
    """One visible line of at most `limit` characters, with its spacing tidied."""
    text = " ".join(text.split())
    if len(text) > limit:
        raise InvalidText(f"The {what} is too long: keep it to {limit} characters.")
    if _UNSAFE.search(text):
        raise InvalidText(f"The {what} holds a control character. Please type it again.")
    if all(unicodedata.category(letter) in ("Cf", "Zs") for letter in text):
        raise InvalidText(f"The {what} is empty.")
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The text without case, width, accents or invisible characters, for comparing."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
