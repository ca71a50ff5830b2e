"""What the model is asked, the schema that its answer must fit, and how that answer is read."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from matchme.game.cards import Card, Deck, card_id_for
from matchme.languages import DEFAULT_LANGUAGE
from matchme_prompts.errors import NoAnswer, NoLegalClue
from matchme_prompts.practice import WorkedPick
from matchme_prompts.settings import Method
from matchme_prompts.templates import Templates, quoted

T = TypeVar("T")
Json = dict[str, Any]

CLUES_FOR_A_TURN = 3
_TOKENS_FOR_A_CLUE = 12
_MOST_CARDS_STATED = 3
_LONGEST_REASON = 140
# Some people play every card, so the whole hand shares a part of the probability.
_SMOOTHING_OF_ONE_CARD = 0.35
_SMOOTHING_OF_PERCENTS = 0.1


class Opinion(NamedTuple):
    probabilities: dict[str, float]
    """Over the hand."""
    reason: str | None


@dataclass(frozen=True)
class Question(Generic[T]):
    messages: list[dict[str, str]]
    schema: Json
    read: Callable[[Json], T]
    """Raises `NoAnswer` for an answer that cannot be played, whatever the server enforced."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """The ids of what may be chosen, by their names in lower case."""
    extra_tokens: int = 0
    """Added to the cap, for an answer that is longer than usual."""


@dataclass(frozen=True)
class Questions:
    """The questions about one deck. What never changes comes first, for servers to cache."""

    templates: Templates
    deck: Deck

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
        for turn in self.templates.practice(self.deck).picks:
            shown = () if examples is None else turn.examples
            messages.append(self._word(turn.word, None, turn.hand, shown))
            messages.append(_worked_answer(method, turn))
        messages.append(self._word(word, topic, hand, examples or ()))
        card, reason = _one_of(hand), {"type": "string"}
        if method == "card":
            schema, read = _object(card=card, reason=reason), _read_card
        else:
            stated = _object(card=card, percent={"type": "integer", "minimum": 1, "maximum": 100})
            schema = _object(spread=_list(stated, _MOST_CARDS_STATED), reason=reason)
            read = _read_percents
        held = map(self.deck.card, hand)
        names = {name.lower(): c.id for c in held for name in (c.id, c.name, *c.aliases)}
        return Question(messages, schema, lambda answer: read(answer, self.deck, hand), names)

    def choice(self, options: Sequence[str], hand: Sequence[str]) -> Question[int]:
        """Which of these words to put to the table. The answer is an index."""
        numbers = [str(number) for number in range(1, len(options) + 1)]
        listed = "\n".join(f"{n}. {quoted(text)}" for n, text in zip(numbers, options, strict=True))

        def read(answer: Json) -> int:
            if (choice := str(answer.get("choice"))) not in numbers:
                raise NoAnswer("The model chose something that was not on offer.")
            return numbers.index(choice)

        ask = self._message("user", "options", options=listed, hand=", ".join(hand))
        messages = [self._message("system", "choose"), ask]
        return Question(messages, _object(choice=_one_of(numbers)), read, {n: n for n in numbers})

    def clues(
        self,
        topic: str,
        hand: Sequence[str],
        said: Sequence[str],
        legal: Callable[[list[str]], list[str]],
        count: int = CLUES_FOR_A_TURN,
    ) -> Question[list[str]]:
        """Examples of a topic. The answer is those that `legal` gives back, and never empty."""

        def read(answer: Json) -> list[str]:
            offered = answer.get("clues")
            if not isinstance(offered, list):
                raise NoAnswer("The model's answer was not a list of clues.")
            if clues := legal([clue for clue in offered[:count] if isinstance(clue, str)]):
                return clues
            raise NoLegalClue("The model gave no legal clue.")

        messages = [self._message("system", "clue")]
        for turn in self.templates.practice(self.deck).clues:
            messages.append(self._topic(turn.topic, turn.hand, (), CLUES_FOR_A_TURN))
            messages.append(_answered(clues=turn.clues))
        messages.append(self._topic(topic, hand, said, count))
        schema = _object(clues=_list({"type": "string"}, count))
        extra_tokens = _TOKENS_FOR_A_CLUE * max(count - CLUES_FOR_A_TURN, 0)
        return Question(messages, schema, read, extra_tokens=extra_tokens)

    def _topic(
        self, topic: str, hand: Sequence[str], said: Sequence[str], count: int
    ) -> dict[str, str]:
        return self._message(
            "user",
            "topic",
            topic=quoted(topic),
            hand=", ".join(hand),
            said=", ".join(map(quoted, said)),
            count="" if count == CLUES_FOR_A_TURN else str(count),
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
            examples=_by_card(examples, self.deck),
        )

    def _message(self, role: str, template: str, **values: str) -> dict[str, str]:
        deck, language = self.deck, self.deck.language
        everywhere = {
            "noun": deck.noun,
            "cards": ", ".join(map(_described, deck.cards)),
            "language": "" if language.id == DEFAULT_LANGUAGE else language.english_name,
        }
        return {"role": role, "content": self.templates.fill(template, deck, everywhere | values)}


def _described(card: Card) -> str:
    """The id, which answers use in every language, and whatever the name and picture add to it."""
    name = "" if card_id_for(card.name) == card.id else card.name
    looks = "" if card.looks.removeprefix("a ") in (card.id, name.lower()) else card.looks
    description = ": ".join(filter(None, (name, looks)))
    return f"{card.id} ({description})" if description else card.id


def _by_card(examples: Sequence[tuple[str, str]], deck: Deck) -> str:
    """Grouped by card, which takes half the tokens of a line for each word."""
    words = defaultdict(list)
    for word, card in examples:
        words[card].append(word)
    link = " for " if deck.language.id == DEFAULT_LANGUAGE else ": "
    return "; ".join(f"{card}{link}{', '.join(alike)}" for card, alike in words.items())


def _worked_answer(method: Method, turn: WorkedPick) -> dict[str, str]:
    if method == "card":
        card = max(turn.percents, key=turn.percents.__getitem__)
        return _answered(card=card, reason=turn.reason)
    stated = [{"card": card, "percent": percent} for card, percent in turn.percents.items()]
    return _answered(spread=stated, reason=turn.reason)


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


def _read_card(answer: Json, deck: Deck, hand: Sequence[str]) -> Opinion:
    stated = {_held(answer.get("card"), deck, hand): 1}
    return Opinion(_smoothed(stated, hand, _SMOOTHING_OF_ONE_CARD), _one_line(answer.get("reason")))


def _read_percents(answer: Json, deck: Deck, hand: Sequence[str]) -> Opinion:
    if "card" in answer and "spread" not in answer:
        # A server that ignores the schema lets the model name just one.
        return _read_card(answer, deck, hand)
    stated: dict[str, float] = {}
    try:
        for item in answer["spread"]:
            # A small model may name a card twice. The first figure counts.
            percent = float(str(item["percent"]).removesuffix("%"))
            stated.setdefault(_held(item["card"], deck, hand), percent)
        if min(stated.values()) < 0 or not 0 < sum(stated.values()) < math.inf:
            raise ValueError
    except (KeyError, TypeError, ValueError, OverflowError):
        raise NoAnswer("The model's answer was not a spread over the cards.") from None
    return Opinion(_smoothed(stated, hand, _SMOOTHING_OF_PERCENTS), _one_line(answer.get("reason")))


def _held(name: object, deck: Deck, hand: Sequence[str]) -> str:
    # An id that is all digits may come back as a number.
    card = deck.find_card(str(name)) if isinstance(name, str | int) else None
    if card is None or card.id not in hand:
        raise NoAnswer("The model named no card in its hand.")
    return card.id


def _smoothed(stated: Mapping[str, float], hand: Sequence[str], part: float) -> dict[str, float]:
    total = sum(stated.values())
    return {card: stated.get(card, 0) / total * (1 - part) + part / len(hand) for card in hand}


def _one_line(reason: object) -> str | None:
    if not isinstance(reason, str):
        return None
    line = "".join(filter(str.isprintable, " ".join(reason.split())))
    return line[: _LONGEST_REASON - 1] + "…" if len(line) > _LONGEST_REASON else line or None
