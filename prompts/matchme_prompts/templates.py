"""The prompt files: ours, or the operator's own in their place."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import NamedTuple

from matchme_prompts.errors import Misconfigured

SHIPPED = Path(__file__).with_name("templates")

_EVERYWHERE = {"noun", "cards"}
_PICK = {"word", "topic", "hand", "examples"}
_MAY_USE = {
    "card": set(),
    "spread": set(),
    "lead": set(),
    "word": _PICK,
    "choose": {"options", "hand"},
    "clue": {"topic", "hand", "said"},
}
_MUST_USE = {"word": "word", "choose": "options", "clue": "topic"}
# Servers read <|im_end|> or [INST] in a message as the end of that message.
_CHAT_MARKUP = re.compile(r"<(?=[^\s\"])|\[(?=[^\s\"])")


class Practice(NamedTuple):
    """A worked turn, shown to the model before the real one."""

    word: str
    hand: list[str]
    percents: dict[str, int]
    reason: str
    examples: list[tuple[str, str]]


def quoted(text: str) -> str:
    """A player's text as one JSON string, which it cannot break out of."""
    string = json.dumps(text, ensure_ascii=False)
    return _CHAT_MARKUP.sub(lambda match: f"\\u{ord(match[0]):04x}", string)


class Templates:
    def __init__(self, own: Path | None = None) -> None:
        """A file in the folder `own` replaces ours of the same name."""
        self._templates: dict[str, Template] = {}
        self._practice: dict[str, list[Practice]] = {}
        own_files = sorted(own.glob("*.txt")) if own else []
        if own and not own_files:
            raise Misconfigured(f"{own} holds no .txt file. Start from a copy of {SHIPPED}.")
        for path in [*SHIPPED.glob("*.txt"), *own_files]:
            try:
                self._load(path.stem, path.read_text("utf-8-sig"))
            except UnicodeError:
                raise Misconfigured(f"{path}: save it as UTF-8.") from None
            except (OSError, ValueError) as error:
                raise Misconfigured(f"{path}: {error}.") from None

    def fill(self, name: str, deck: str, values: Mapping[str, str]) -> str:
        """A line is left out when one of its values is empty."""
        template = self._templates.get(f"{deck}-{name}") or self._templates[name]
        lines = map(Template, template.template.splitlines())
        return "\n".join(
            line.substitute(values)
            for line in lines
            if all(map(values.get, line.get_identifiers()))
        ).strip()

    def practice(self, deck: str) -> list[Practice]:
        return self._practice.get(f"{deck}-practice", [])

    def _load(self, stem: str, text: str) -> None:
        if "\0" in text:
            raise UnicodeError
        name = stem.rpartition("-")[2]
        if name == "practice":
            self._practice[stem] = _practice_turns(text)
        elif name in _MAY_USE:
            self._templates[stem] = _checked(name, Template(text))
        else:
            raise ValueError(
                f"no prompt has this name. They are {', '.join(_MAY_USE)} and practice"
            )


def _checked(name: str, template: Template) -> Template:
    if not template.template.strip():
        raise ValueError("it is empty")
    if not template.is_valid():
        raise ValueError("write a dollar sign as $$")
    used, allowed = set(template.get_identifiers()), _MAY_USE[name] | _EVERYWHERE
    if unknown := used - allowed:
        raise ValueError(f"${min(unknown)} is unknown here. Use ${', $'.join(sorted(allowed))}")
    if needed := _MUST_USE.get(name):
        optional = {"topic", "examples", "said"} - {needed}
        lines = (set(Template(line).get_identifiers()) for line in template.template.splitlines())
        if not any(needed in line and not line & optional for line in lines):
            raise ValueError(f"it must use ${needed}, on a line with no value that can be empty")
    return template


def _practice_turns(text: str) -> list[Practice]:
    turns = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                turns.append(_practice_turn(line))
            except ValueError:
                raise ValueError(
                    f"line {number} should read: word | card, card | card 80, card 20 | reason | "
                    "word card, word card"
                ) from None
    return turns


def _practice_turn(line: str) -> Practice:
    word, hand, percents, reason, examples = (part.strip() for part in line.split("|"))
    if not (split := {card: int(percent) for card, percent in _pairs(percents)}):
        raise ValueError
    return Practice(word, hand.replace(",", " ").split(), split, reason, _pairs(examples))


def _pairs(text: str) -> list[tuple[str, str]]:
    pairs = (item.strip().rsplit(maxsplit=1) for item in text.split(",") if item.strip())
    return [(first, second) for first, second in pairs]
