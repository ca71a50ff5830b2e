"""Emoji as words."""

import unicodedata


def spelled_out(text: str) -> str:
    """The text with each emoji or pictograph as its English name."""
    if text.isascii():
        return text
    named = (f" {unicodedata.name(c, '')} " if unicodedata.category(c) == "So" else c for c in text)
    return " ".join("".join(named).replace("\ufe0f", "").split())
