"""The form of request that one server takes, learned from what it refuses."""

import re
from typing import Any

from matchme_prompts.questions import Json, Question
from matchme_prompts.settings import Settings

_BOUNDS = {"minimum", "maximum", "minItems", "maxItems"}
_ABOUT_THE_SCHEMA = re.compile(r"schema|response_format|structured output|m(in|ax)_?items", re.I)
_ABOUT_THE_SYSTEM_ROLE = re.compile(
    r"system (role|message|prompt)|developer instruction|support 'system'|must alternate", re.I
)


class Dialect:
    def __init__(self, model: str, settings: Settings) -> None:
        self._model, self._settings = model, settings
        # Reasoning models reject max_tokens, while Ollama ignores the newer name.
        self._cap_name = "max_completion_tokens" if settings.is_openai else "max_tokens"
        self._left_out: set[str] = set()
        self._takes_bounds: bool | None = None
        self._takes_system_role = True
        self.thinks = False
        """Whether the cap leaves room for thinking."""

    def cap(self, question: Question[Any]) -> int:
        settings = self._settings
        return (
            settings.answer_tokens + question.extra_tokens + self.thinks * settings.thinking_tokens
        )

    def request(self, question: Question[Any]) -> Json:
        schema = _unbounded(question.schema) if self._takes_bounds is False else question.schema
        messages = question.messages
        optional = {
            "temperature": 0,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
            "reasoning_effort": self._settings.reasoning_effort,
        }
        return {
            "model": self._model,
            "messages": messages if self._takes_system_role else _without_system_role(messages),
            self._cap_name: self.cap(question),
            **{k: v for k, v in optional.items() if v is not None and k not in self._left_out},
        }

    def accepted(self, request: Json) -> None:
        if self._takes_bounds is None and _has_bounds(request):
            self._takes_bounds = True

    def refused(self, request: Json, complaint: str) -> None:
        """Goes by the request as it was sent, since several may be refused side by side."""
        if "max_completion_tokens" in complaint and "max_tokens" in complaint:
            self._cap_name = "max_completion_tokens"
        elif "output limit was reached" in complaint:
            # OpenAI's words when a model has spent its whole cap on thinking.
            self.thinks = True
        elif "temperature" in complaint and "temperature" in request:
            self._left_out.add("temperature")
        elif _ABOUT_THE_SYSTEM_ROLE.search(complaint):
            self._takes_system_role = False
        elif _has_bounds(request):
            # A gateway may not pass on why its provider refused, and bounds are the usual cause.
            if self._takes_bounds is None or _ABOUT_THE_SCHEMA.search(complaint):
                self._takes_bounds = False
        elif _ABOUT_THE_SCHEMA.search(complaint):
            self._left_out.add("response_format")


def _without_system_role(messages: list[dict[str, str]]) -> list[dict[str, str]]:
    """Gemma's chat template has none, so the instructions open the first question."""
    if messages[0]["role"] != "system":
        return messages
    system, first, *rest = messages
    return [first | {"content": f"{system['content']}\n\n{first['content']}"}, *rest]


def _has_bounds(request: Json) -> bool:
    schema = request.get("response_format", {})
    return bool(schema != _unbounded(schema))


def _unbounded(schema: Json) -> Json:
    return {
        key: _unbounded(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if key not in _BOUNDS
    }
