"""What the model is asked, the schema that its answer must fit, and how that answer is read."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from matchme_prompts.errors import NoAnswer
from matchme_prompts.settings import Method
from matchme_prompts.templates import Templates, WorkedPick, quoted

T = TypeVar("T")
Json = dict[str, Any]

_CARDS_IN_A_SPREAD = 3
_CLUES_OFFERED = 3
_LONGEST_REASON = 140
_SURENESS = 0.65
"""About how often people agree with a model's one card."""
_LEFT_OUT_OF_A_SPREAD = 0.1


class Cards(NamedTuple):
    """A deck, as the model is told of it."""

    deck: str
    noun: str
    looks: Mapping[str, str]
    """Each card's picture in words, by id."""


class Opinion(NamedTuple):
    shares: dict[str, float]
    """Over the hand. Sums to 1."""
    reason: str | None


@dataclass(frozen=True)
class Question(Generic[T]):
    messages: list[dict[str, str]]
    schema: Json
    read: Callable[[Json], T]
    """Raises `NoAnswer` for an answer that cannot be played, whatever the server enforced."""


@dataclass(frozen=True)
class Questions:
    """The questions about one deck. What never changes comes first, for servers to cache."""

    templates: Templates
    cards: Cards

    def pick(
        self,
        method: Method,
        word: str,
        topic: str | None,
        hand: Sequence[str],
        examples: Sequence[tuple[str, str]] | None,
    ) -> Question[Opinion]:
        """`examples` are words like this one, each with its card. None is to ask without any."""
        messages = [self._message("system", method)]
        for turn in self.templates.practice(self.cards.deck).picks:
            shown = () if examples is None else turn.examples
            messages.append(self._word(turn.word, None, turn.hand, shown))
            messages.append(_worked_answer(method, turn))
        messages.append(self._word(word, topic, hand, examples or ()))
        card, reason = _one_of(hand), {"type": "string"}
        if method == "card":
            schema, read = _object(card=card, reason=reason), _read_card
        else:
            share = _object(card=card, percent={"type": "integer", "minimum": 1, "maximum": 100})
            schema = _object(spread=_list(share, _CARDS_IN_A_SPREAD), reason=reason)
            read = _read_spread
        return Question(messages, schema, lambda answer: read(answer, hand))

    def choice(self, options: Sequence[str], hand: Sequence[str]) -> Question[int]:
        """Which of these words to put to the table. The answer is an index."""
        numbers = [str(number) for number in range(1, len(options) + 1)]
        listed = "\n".join(f"{n}. {quoted(text)}" for n, text in zip(numbers, options, strict=True))

        def read(answer: Json) -> int:
            if (choice := str(answer.get("choice"))) not in numbers:
                raise NoAnswer("The model chose something that was not on offer.")
            return numbers.index(choice)

        ask = self._message("user", "options", options=listed, hand=", ".join(hand))
        return Question(
            [self._message("system", "choose"), ask], _object(choice=_one_of(numbers)), read
        )

    def clue(
        self,
        topic: str,
        hand: Sequence[str],
        said: Sequence[str],
        legal: Callable[[str], str | None],
    ) -> Question[str]:
        """The model offers a few clues. The answer is the first that `legal` gives back."""

        def read(answer: Json) -> str:
            offered = answer.get("clues")
            for clue in offered[:_CLUES_OFFERED] if isinstance(offered, list) else ():
                if isinstance(clue, str) and (word := legal(clue)):
                    return word
            raise NoAnswer("The model gave no legal clue.")

        messages = [self._message("system", "clue")]
        for turn in self.templates.practice(self.cards.deck).clues:
            messages.append(self._topic(turn.topic, turn.hand, ()))
            messages.append(_answered(clues=turn.clues))
        messages.append(self._topic(topic, hand, said))
        return Question(messages, _object(clues=_list({"type": "string"}, _CLUES_OFFERED)), read)

    def _topic(self, topic: str, hand: Sequence[str], said: Sequence[str]) -> dict[str, str]:
        earlier = ", ".join(map(quoted, said))
        return self._message(
            "user", "topic", topic=quoted(topic), hand=", ".join(hand), said=earlier
        )

    def _word(
        self, word: str, topic: str | None, hand: Sequence[str], examples: Sequence[tuple[str, str]]
    ) -> dict[str, str]:
        return self._message(
            "user",
            "word",
            word=quoted(word),
            topic=quoted(topic) if topic and topic != word else "",
            hand=", ".join(hand),
            examples=_by_card(examples),
        )

    def _message(self, role: str, template: str, **values: str) -> dict[str, str]:
        deck, noun, looks = self.cards
        cards = ", ".join(
            card if picture.removeprefix("a ") == card else f"{card} ({picture})"
            for card, picture in looks.items()
        )
        content = self.templates.fill(template, deck, {"noun": noun, "cards": cards, **values})
        return {"role": role, "content": content}


def _by_card(examples: Sequence[tuple[str, str]]) -> str:
    """Grouped: half the tokens of a line for each word."""
    words = defaultdict(list)
    for word, card in examples:
        words[card].append(word)
    return "; ".join(f"{card} for {', '.join(alike)}" for card, alike in words.items())


def _worked_answer(method: Method, turn: WorkedPick) -> dict[str, str]:
    if method == "card":
        card = max(turn.percents, key=turn.percents.__getitem__)
        return _answered(card=card, reason=turn.reason)
    spread = [{"card": card, "percent": percent} for card, percent in turn.percents.items()]
    return _answered(spread=spread, reason=turn.reason)


def _answered(**answer: object) -> dict[str, str]:
    return {"role": "assistant", "content": json.dumps(answer, ensure_ascii=False)}


def _object(**fields: Json) -> Json:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _list(item: Json, most: int) -> Json:
    return {"type": "array", "items": item, "minItems": 1, "maxItems": most}


def _one_of(choices: Sequence[str]) -> Json:
    return {"type": "string", "enum": list(choices)}


def _read_card(answer: Json, hand: Sequence[str]) -> Opinion:
    card = _held(answer.get("card"), hand)
    return Opinion(_softened({card: 1}, hand, 1 - _SURENESS), _one_line(answer.get("reason")))


def _read_spread(answer: Json, hand: Sequence[str]) -> Opinion:
    if "card" in answer and "spread" not in answer:
        # A server that ignores the schema lets the model name just one.
        return _read_card(answer, hand)
    stated: dict[str, float] = {}
    try:
        for share in answer["spread"]:
            # A small model may name a card twice; its first word stands.
            stated.setdefault(_held(share["card"], hand), float(share["percent"]))
        if min(stated.values()) < 0 or not 0 < sum(stated.values()) < math.inf:
            raise ValueError
    except (KeyError, TypeError, ValueError, OverflowError):
        raise NoAnswer("The model's answer was not a spread over the cards.") from None
    return Opinion(_softened(stated, hand, _LEFT_OUT_OF_A_SPREAD), _one_line(answer.get("reason")))


def _held(name: object, hand: Sequence[str]) -> str:
    """Whole names only, since "blue" is part of "pale blue"."""
    card = re.sub(r"[\s-]+", "_", name.strip().lower()) if isinstance(name, str) else ""
    if (card := card.replace("grey", "gray")) not in hand:
        raise NoAnswer("The model named no card in its hand.")
    return card


def _softened(stated: Mapping[str, float], hand: Sequence[str], doubt: float) -> dict[str, float]:
    """Some people play every card, so `doubt` is shared by the whole hand."""
    total = sum(stated.values())
    return {card: stated.get(card, 0) / total * (1 - doubt) + doubt / len(hand) for card in hand}


def _one_line(reason: object) -> str | None:
    if not isinstance(reason, str):
        return None
    line = "".join(filter(str.isprintable, " ".join(reason.split())))
    return line[: _LONGEST_REASON - 1] + "…" if len(line) > _LONGEST_REASON else line or None
