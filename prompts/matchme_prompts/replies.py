"""Finding the answer in whatever a server sent with status 200."""

import json
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from matchme_prompts.errors import NoAnswer
from matchme_prompts.questions import Json

_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_LONGEST_ANSWER = 4000

Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: Count | None = None


class _Usage(BaseModel):
    total_tokens: Count | None = None
    completion_tokens_details: _Details | None = None


class Reply(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None

    @property
    def tokens(self) -> int | None:
        return self.usage.total_tokens if self.usage else None

    @property
    def ran_out_thinking(self) -> bool:
        if not self.choices or self.choices[0].finish_reason != "length":
            return False
        message = self.choices[0].message
        details = self.usage and self.usage.completion_tokens_details
        return bool(
            (details and details.reasoning_tokens)
            or message.reasoning_content
            or message.reasoning
            or "<think>" in (message.content or "")
        )

    def answer(self) -> Json:
        if not self.choices:
            raise NoAnswer("The server's reply held no answer.")
        message, ending = self.choices[0].message, self.choices[0].finish_reason
        if message.refusal or ending == "content_filter":
            raise NoAnswer("The model refused to answer.")
        text = _THOUGHTS.sub("", message.content or "").strip()
        if not text and ending != "length":
            # LM Studio can file the JSON under reasoning.
            thoughts = (message.reasoning_content or message.reasoning or "").strip()
            text = thoughts if thoughts.startswith("{") else ""
        text = text[max(text.find("{"), 0) :][:_LONGEST_ANSWER]
        if text.startswith("{"):
            with suppress(ValueError, RecursionError):
                return dict(json.JSONDecoder(strict=False).raw_decode(text)[0])
            if ending == "length" and (finished := _before_the_reason(text)):
                return finished
        if ending == "length":
            raise NoAnswer(
                "The model ran out of tokens before it answered.",
                "See MATCHME_LLM_ANSWER_TOKENS and MATCHME_LLM_THINKING_TOKENS.",
            )
        raise NoAnswer("The model's answer was not the JSON asked for.")


def parse_reply(body: bytes) -> Reply | None:
    try:
        return Reply.model_validate_json(body)
    except ValidationError:
        return None


def _before_the_reason(text: str) -> Json | None:
    """The reason comes last, so a model that rambles on in it has already named its card."""
    with suppress(ValueError):
        if "reason" in from_json(text, allow_partial="trailing-strings"):
            return dict(from_json(text, allow_partial=True))
    return None
