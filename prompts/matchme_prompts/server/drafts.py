"""Telling a model's final answer from its drafts. In doubt there is no answer."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from pydantic_core import from_json

from matchme_prompts.questions import Json

_THINKING = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad|draft)"
_THOUGHT_BEGINS = re.compile(
    rf"[<\[◁]\|?{_THINKING}[ |]?[>\]▷]|<\|channel\|?>{_THINKING}|<\|(?:begin_of|start)_th\w+\|>",
    re.I,
)
_THOUGHT_ENDS = re.compile(
    rf"[<\[◁]\|?/{_THINKING}[ |]?[>\]▷]|<\|channel\|>final(?:.{{0,40}}?<\|message\|>)?"
    r"|assistantfinal|<channel\|>|<\|end(?:_of)?_th\w+\|>",
    re.I,
)
_BRACE_OR_STRING = re.compile(r'[{}]|"(?:\\.|[^"\\])*+"?', re.DOTALL)
_WRAPPING = re.compile(r"```(?:json)?|</?\w+>|<\|\w+\|>|\s")
_SECOND_THOUGHTS = re.compile(
    r"\b(wait|actually|instead|wrong|correction|hmm+|scratch that|on second thought|let me"
    r"|on reflection|no(?=[,.!])|espera|mejor|en realidad)\b|いや|待って|やっぱり|やはり|訂正|^\?",
    re.I,
)
_SETTLES = re.compile(r"\b(final\w*|answer|so|therefore|but|better|respuesta)\b|最終|答え", re.I)
_TENTATIVE = re.compile(
    rf"\b(draft|maybe|perhaps|alternative\w*|reject\w*|example|borrador|quizás?)\b|```{_THINKING}",
    re.I,
)
_CLAUSE_ENDS = re.compile(r"[.!?,;。\n]")


class Answer(NamedTuple):
    fields: Json
    afterword: str = ""
    """Whatever the model wrote after it."""

    def is_taken_back(self, choices: Mapping[str, str]) -> bool:
        """Whether the afterword hesitates, or names a choice that the answer does not.

        `choices` has the id of each, by its names in lower case.
        """
        if not self.afterword:
            return False
        given = _named(json.dumps(self.fields, ensure_ascii=False), choices)
        return bool(
            _SECOND_THOUGHTS.search(self.afterword) or _named(self.afterword, choices) - given
        )


def is_one_object(text: str) -> bool:
    return _parsed(text.strip()) is not None


def final_answer(text: str, is_cut_off: bool) -> Answer | None:
    """The last JSON object after the model's thoughts."""
    # A reason may quote a tag, so a reply that is all one object is taken as it stands.
    if (whole := _parsed(text.strip())) is not None:
        return Answer(whole)
    text = _THOUGHT_ENDS.split(text)[-1]
    spans = list(_objects(text))
    if not spans or _THOUGHT_BEGINS.search(text):
        return None
    start, end = spans[-1]
    fields, afterword = _parsed(text[start:end]), text[end:]
    if not is_cut_off:
        if fields is None or not _is_put_as_final(text, spans):
            return None
        return Answer(fields, afterword.strip())
    # A model that was cut off in mid-thought had not decided, whatever it wrote on the way.
    if _WRAPPING.sub("", text[:start] + afterword):
        return None
    fields = _before_the_reason(text[start:]) if fields is None else fields
    return None if fields is None else Answer(fields)


def _is_put_as_final(text: str, spans: list[tuple[int, int]]) -> bool:
    """The last object may be a runner-up, or the answer to a question that the model made up."""
    (start, end), (earlier_start, earlier_end) = spans[-1], [(0, 0), *spans][-2]
    lead_in = text[earlier_end:start]
    last_clause = _CLAUSE_ENDS.split(lead_in.rstrip().removesuffix("```json").rstrip())[-1]
    if _TENTATIVE.search(last_clause):
        return False
    earlier = _parsed(text[earlier_start:earlier_end])
    if earlier in (None, _parsed(text[start:end])) or not _WRAPPING.sub("", lead_in):
        return True
    return bool(_SETTLES.search(lead_in) or _SECOND_THOUGHTS.search(lead_in))


def _objects(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost pair of braces stands. An unclosed one runs to the end."""
    end = 0
    while (start := text.find("{", end)) >= 0:
        depth, end = 0, len(text)
        for token in _BRACE_OR_STRING.finditer(text, start):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if not depth:
                end = token.end()
                break
        yield start, end


def _parsed(text: str) -> Json | None:
    with suppress(ValueError, RecursionError):
        if text.startswith("{"):
            return dict(json.loads(text, strict=False))
    return None


def _before_the_reason(text: str) -> Json | None:
    """The reason comes last, so a model that rambles on in it has already named its card."""
    with suppress(ValueError):
        begun = from_json(text, allow_partial="trailing-strings")
        if list(begun)[-1:] == ["reason"] and not _SECOND_THOUGHTS.search(str(begun["reason"])):
            return dict(from_json(text, allow_partial=True))
    return None


def _named(text: str, choices: Mapping[str, str]) -> set[str]:
    # The longest first, since "blue" is part of "pale blue".
    names = "|".join(map(re.escape, sorted(choices, key=len, reverse=True))) or "(?!)"
    return {choices[name] for name in re.findall(rf"(?<![a-z])(?:{names})(?![a-z])", text.lower())}
