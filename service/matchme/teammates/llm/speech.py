"""What an LLM teammate says that the model did not write. The words are in `llm.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from matchme.languages import language_file


@dataclass(frozen=True, slots=True)
class Phrases:
    last_card: str
    outweighed: str
    tune: str
    """The topic that the model is given under the Humming card."""
    fallbacks: Mapping[str, str] = field(default_factory=dict)
    """By `NoAnswer.cause`. English needs none: each error has a sentence of its own."""


@cache
def phrases(language: str) -> Phrases:
    return Phrases(**tomllib.loads(language_file(language, "llm.toml").read_text("utf-8")))
