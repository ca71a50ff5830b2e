"""The prompt files: ours, or the operator's own in their place."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from string import Template
from typing import NamedTuple

from matchme_prompts.errors import Misconfigured

SHIPPED = Path(__file__).with_name("templates")

_EVERYWHERE = {"noun", "cards"}
_MAY_USE = {
    "card": set(),
    "spread": set(),
    "word": {"word", "topic", "hand", "examples"},
    "choose": set(),
    "options": {"options", "hand"},
    "clue": set(),
    "topic": {"topic", "hand", "said"},
}
# Servers read <|im_end|> or [INST] in a message as the end of that message.
_CHAT_MARKUP = re.compile(r"<(?=[^\s\"])|\[(?=[^\s\"])")


class WorkedPick(NamedTuple):
    word: str
    hand: list[str]
    percents: dict[str, int]
    reason: str
    examples: list[tuple[str, str]]


class WorkedClue(NamedTuple):
    topic: str
    hand: list[str]
    clues: list[str]


class Practice(NamedTuple):
    """Turns shown to the model before the real one. Small models learn the form from them."""

    picks: list[WorkedPick]
    clues: list[WorkedClue]


def quoted(text: str) -> str:
    """A player's text as one JSON string, which it cannot break out of."""
    string = json.dumps(text, ensure_ascii=False)
    return _CHAT_MARKUP.sub(lambda match: f"\\u{ord(match[0]):04x}", string)


class Templates:
    def __init__(self, decks: Mapping[str, Collection[str]], own: Path | None = None) -> None:
        """`decks` has each deck's card ids. A file in `own` replaces ours of the same name."""
        self._decks = decks
        self._templates: dict[str, Template] = {}
        self._practice: dict[str, Practice] = {}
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

    def practice(self, deck: str) -> Practice:
        return self._practice.get(f"{deck}-practice", Practice([], []))

    def _load(self, stem: str, text: str) -> None:
        if "\0" in text:
            raise UnicodeError
        deck, dash, name = stem.rpartition("-")
        if (dash or name == "practice") and deck not in self._decks:
            names = " or ".join(f"{known}-{name}.txt" for known in self._decks)
            raise ValueError(f"no deck would use it. Name it {names}")
        if name == "practice":
            self._practice[stem] = _practice(text, self._decks[deck])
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
    if name in allowed:
        optional = {"topic", "examples", "said"} - {name}
        lines = (set(Template(line).get_identifiers()) for line in template.template.splitlines())
        if not any(name in line and not line & optional for line in lines):
            raise ValueError(f"it must use ${name}, on a line with no value that can be empty")
    return template


def _practice(text: str, cards: Collection[str]) -> Practice:
    practice = Practice([], [])
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                named = _add_turn(practice, [part.strip() for part in line.split("|")])
            except ValueError:
                raise ValueError(
                    f"line {number} should read 'word | card, card | card 80, card 20 | reason | "
                    "word card, word card' or 'topic | card, card | clue, clue'"
                ) from None
            # The model would learn to name a card that it cannot play.
            if unknown := [card for card in named if card not in cards]:
                raise ValueError(
                    f"line {number} has {unknown[0]!r} for a card. Use {', '.join(cards)}"
                )
    return practice


def _add_turn(practice: Practice, parts: list[str]) -> list[str]:
    """Gives the cards that the turn names."""
    match parts:
        case [topic, hand, clues] if clues:
            practice.clues.append(WorkedClue(topic, _items(hand), _items(clues)))
            return _items(hand)
        case [word, hand, percents, reason, examples] if _items(percents):
            split = {card: int(percent) for card, percent in _pairs(percents)}
            practice.picks.append(WorkedPick(word, _items(hand), split, reason, _pairs(examples)))
            return [*_items(hand), *split, *(card for _, card in _pairs(examples))]
        case _:
            raise ValueError


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(first, last) for first, last in (item.rsplit(maxsplit=1) for item in _items(text))]
