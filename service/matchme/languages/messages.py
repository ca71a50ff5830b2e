"""Sentences from a language's message catalogues."""

import json
from contextlib import suppress
from functools import cache

from matchme.game.errors import Refusal
from matchme.languages import DEFAULT_LANGUAGE, language_file


class Messages:
    """A catalogue, called with a key and the parameters of its sentence."""

    def __init__(self, language: str, catalogue: str) -> None:
        self.language = language
        self._sentences = _read(DEFAULT_LANGUAGE, catalogue) | _read(language, catalogue)

    def __call__(self, key: str, /, **params: object) -> str:
        """Raises `KeyError`. A list is joined by the catalogue's `separator`."""
        separator = self._sentences.get("separator", ", ")
        return self._sentences[key].format_map(
            {
                name: separator.join(value) if isinstance(value, list | tuple) else value
                for name, value in params.items()
            }
        )

    def __contains__(self, key: str) -> bool:
        return key in self._sentences


def word_refusal(refusal: Refusal, language: str) -> str:
    """The refusal in that language, or its own English sentence if the catalogue lacks it."""
    if language != DEFAULT_LANGUAGE:
        messages, params = Messages(language, "refusals"), dict(refusal.params)
        key = f"{refusal.code}.{params.get('reason')}"
        with suppress(KeyError):
            if "what" in params:
                params["what"] = messages(f"what.{params['what']}")
            sentence = messages(key if key in messages else refusal.code, **params)
            if refusal.code == "invalid_text" and "line" in params:
                return messages("line", line=params["line"], sentence=sentence)
            return sentence
    return str(refusal)


@cache
def _read(language: str, catalogue: str) -> dict[str, str]:
    file = language_file(language, f"{catalogue}.json")
    return dict(json.loads(file.read_text("utf-8"))) if file.exists() else {}
