"""What a server sends with status 200, and where the model's own text is in it."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from matchme_prompts.errors import NoAnswer
from matchme_prompts.server.drafts import Answer, final_answer, is_one_object


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""

    @property
    def thoughts(self) -> str:
        return self.reasoning_content or self.reasoning or ""


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: Annotated[int, Field(ge=0, lt=2**31)] | None = None


class Reply(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None

    @property
    def tokens(self) -> int | None:
        return self.usage.total_tokens if self.usage else None

    @property
    def is_cut_off(self) -> bool:
        return (self._choice.finish_reason or "").lower() in ("length", "max_tokens")

    @property
    def is_bare(self) -> bool:
        """Whether the model wrote one JSON object and nothing else, not even thoughts."""
        return is_one_object(self._choice.message.text) and not self._choice.message.thoughts

    @property
    def raw_text(self) -> str:
        """All that the model wrote. Thoughts that came in a field of their own go first."""
        message = self._choice.message
        thoughts = f"<think>{message.thoughts}</think>" if message.thoughts else ""
        return thoughts + (message.refusal or message.text)

    def answer(self) -> Answer:
        if not self.choices:
            raise NoAnswer("The server's reply held no answer.")
        message = self._choice.message
        if message.refusal or self._choice.finish_reason == "content_filter":
            raise NoAnswer("The model refused to answer.")
        text = message.text
        # LM Studio can file a whole answer as reasoning. Anything more than that is a draft.
        if not (text.strip() or self.is_cut_off) and is_one_object(message.reasoning_content or ""):
            text = message.thoughts
        if answer := final_answer(text, self.is_cut_off):
            return answer
        if self.is_cut_off:
            raise NoAnswer(
                "The model ran out of tokens before it answered.",
                "See MATCHME_LLM_ANSWER_TOKENS and MATCHME_LLM_THINKING_TOKENS.",
            )
        raise NoAnswer("The model's answer was not the JSON asked for.")

    @property
    def _choice(self) -> _Choice:
        return self.choices[0] if self.choices else _Choice()


def parse_reply(body: bytes) -> Reply | None:
    try:
        return Reply.model_validate_json(body)
    except ValidationError:
        return None
