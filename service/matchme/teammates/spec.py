"""How a teammate is named: `[NAME=]KIND[:TARGET][?key=value&key=value]`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from matchme.game.text import clean_text
from matchme.teammates.errors import UnknownTeammate

_MAX_NAME_LENGTH = 60
_NAMED = re.compile(r"(?P<name>[^:?=]*)=(?P<text>.*)", re.DOTALL)
# An option called like a secret, a password in an address, or a key in OpenAI's style.
_SECRET = re.compile(
    r"[?&][\w-]*(?:key|token|secret|password|authorization)\s*=|://[^/?&]*@|\bsk-[\w-]{16}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Spec:
    name: str | None
    text: str
    """As it was written, without the name."""
    kind: str
    target: str
    """A model, a file or a function."""
    options: Mapping[str, str]

    @property
    def label(self) -> str:
        return self.name or self.text

    def only(self, *known: str) -> None:
        """Refuses any other option, since a misspelt one would quietly change a result."""
        if unknown := [key for key in self.options if key not in known]:
            offer = f"It takes {', '.join(known)}." if known else "It takes none."
            raise UnknownTeammate(f"{self.kind} has no option {unknown[0][:40]!r}. {offer}")


def parse_spec(entry: str) -> Spec:
    """Raises `UnknownTeammate`. In a value, `%26` stands for `&` and `%25` for `%`."""
    if _SECRET.search(unquote(entry)):
        raise UnknownTeammate(
            "A key or password may not stand in a teammate's spec, which is shown and saved. "
            "Put it in an environment variable, such as MATCHME_LLM_API_KEY."
        )
    named = _NAMED.fullmatch(entry)
    name = clean_text(named["name"], "name", _MAX_NAME_LENGTH) if named else None
    text = (named["text"] if named else entry).strip()
    head, _, query = text.partition("?")
    kind, _, target = head.partition(":")
    return Spec(name, text, kind, target, _options(query))


def named_specs(entries: Iterable[str]) -> dict[str, str]:
    """Each teammate's spec by its name. One that has no name goes by its spec."""
    named: dict[str, str] = {}
    for spec in map(parse_spec, entries):
        if named.setdefault(spec.label, spec.text) != spec.text:
            raise UnknownTeammate(f"Two teammates are named {spec.label!r}.")
    return named


def _options(query: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in filter(None, query.split("&")):
        key, has_value, value = pair.partition("=")
        if not has_value:
            raise UnknownTeammate(f"Write the option {key[:40]!r} as key=value.")
        if key.strip() in options:
            raise UnknownTeammate(f"The option {key[:40]!r} is given twice.")
        options[key.strip()] = unquote(value)
    return options
