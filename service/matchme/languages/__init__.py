"""The languages that a table can play in. Each is a folder here, with a `language.toml`."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from matchme.game.errors import UnknownLanguage
from matchme.game.language import Language
from matchme.game.text import fold

FOLDER = Path(__file__).parent
DEFAULT_LANGUAGE = "en"


@cache
def shipped_languages() -> dict[str, Language]:
    """By id, the default first."""
    files = sorted(
        FOLDER.glob("*/language.toml"), key=lambda f: (f.parent.name != DEFAULT_LANGUAGE, f)
    )
    read = TypeAdapter(Language).validate_python
    return {
        file.parent.name: read({"id": file.parent.name, **tomllib.loads(file.read_text("utf-8"))})
        for file in files
    }


def language_named(name: str) -> Language:
    """The language with this id, tag or name: "es", "es-MX", "Spanish", "日本語"."""
    typed, languages = fold(name).replace("_", "-").partition("-")[0], shipped_languages()
    for language in languages.values():
        if typed in (language.id, fold(language.name), fold(language.english_name)):
            return language
    raise UnknownLanguage(
        f"There is no language {name[:40]!r}. Choose from {', '.join(languages)}.",
        languages=list(languages),
    )


def language_file(language: str, name: str) -> Path:
    """One of a language's files, or the default language's if it has none."""
    own = FOLDER / language / name
    return own if own.exists() else FOLDER / DEFAULT_LANGUAGE / name
