"""One model on one server: the wire, its dialects, and the price of each call."""

import asyncio
import json
import logging
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import openai

from matchme_prompts.errors import NoAnswer, Rejected, TooSlow
from matchme_prompts.questions import Json, Question
from matchme_prompts.replies import Reply, parse_reply
from matchme_prompts.settings import Settings
from matchme_prompts.store import Store

_PAUSES = (0.25, 1.0)
"""Seconds before each retry."""
_REST_WITHOUT_CREDIT = 60.0
_NO_CREDIT = "The model's account is out of credit."
_PLAIN_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
    # The client reads this one back, to know what to return.
    "x-stainless-raw-response",
}
_MISSING_MODEL = re.compile(
    r"model_not_found|invalid model|not a valid model|model.{0,200}(not found|does not exist)", re.I
)

log = logging.getLogger(__name__)


@dataclass
class Meter:
    """Counts tokens even when the call ends in an error."""

    tokens: int = 0


class _Busy(NoAnswer):
    """May pass if tried again."""

    retry_after = 0.0


class _Unreachable(_Busy, Rejected):
    pass


class _BadRequest(NoAnswer):
    pass


class Endpoint:
    def __init__(self, model: str, settings: Settings, store: Store) -> None:
        self._model, self._settings, self._store = model, settings, store
        self._key = settings.key()
        hooks = {} if settings.is_openai else {"request": [self._send_only_our_key]}
        self.client = openai.AsyncOpenAI(
            base_url=settings.url,
            api_key=self._key or "unused",
            # Callers hold the deadline, and the client's retries would outlast it.
            timeout=None,
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, event_hooks=hooks),
        )
        # Reasoning models reject max_tokens, while Ollama ignores the newer name.
        self._cap_name = "max_completion_tokens" if settings.is_openai else "max_tokens"
        self._left_out: set[str] = set()
        self._thinks = False
        self._no_credit_until = 0.0

    async def answer(self, question: Question[Any], meter: Meter) -> Json:
        thought = self._thinks
        reply = await self.reply(question, meter)
        if reply.ran_out_thinking and not thought and self._settings.thinking_tokens:
            self._thinks = True
            reply = await self.reply(question, meter)
        return reply.answer()

    async def reply(self, question: Question[Any], meter: Meter) -> Reply:
        """Tries again after a passing fault, or without a field that the server rejects."""
        pauses = list(_PAUSES)
        while True:
            request = self._request(question)
            try:
                return await self._paid_call(request, meter)
            except _BadRequest as error:
                self._adapt(error.detail)
                if self._request(question) == request:
                    raise
            except _Busy as error:
                if not pauses or error.retry_after > self._settings.deadline / 2:
                    raise
                await asyncio.sleep(max(pauses.pop(0), error.retry_after))

    async def served_models(self) -> dict[str, Any]:
        """Each name with what the server tells of its weights. Empty if it keeps no list."""
        with suppress(openai.OpenAIError, ValueError, LookupError, TypeError):
            response = await self.client.models.with_raw_response.list()
            return {str(m["id"]): m.get("meta") for m in json.loads(response.content)["data"]}
        return {}

    def _request(self, question: Question[Any]) -> Json:
        settings = self._settings
        schema = {"name": "answer", "strict": True, "schema": question.schema}
        optional = {
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": schema},
            "reasoning_effort": settings.reasoning_effort,
        }
        return {
            "model": self._model,
            "messages": question.messages,
            self._cap_name: settings.answer_tokens + self._thinks * settings.thinking_tokens,
            **{k: v for k, v in optional.items() if v is not None and k not in self._left_out},
        }

    def _adapt(self, complaint: str) -> None:
        if "max_tokens" in complaint and "max_completion_tokens" in complaint:
            self._cap_name = "max_completion_tokens"
        # OpenAI's words when a model has thought its whole cap away.
        self._thinks |= "output limit was reached" in complaint
        if "temperature" in complaint:
            self._left_out.add("temperature")
        if "response_format" in complaint or "json_schema" in complaint:
            self._left_out.add("response_format")

    async def _paid_call(self, request: Json, meter: Meter) -> Reply:
        if time.monotonic() < self._no_credit_until:
            raise NoAnswer(_NO_CREDIT)
        settings = self._settings
        # Prose and JSON take about four bytes a token, and no script takes much under two.
        cost = len(json.dumps(request)) // 2 + request[self._cap_name]
        booked = await self._store.reserve(settings.url, cost, settings.tokens_per_day)
        # A call that is cut off keeps its booking: the server may charge for it all the same.
        try:
            response = await self.client.chat.completions.with_raw_response.create(**request)
        except openai.OpenAIError as error:
            await self._store.settle(booked, 0)
            raise self._explain(error) from None
        reply = parse_reply(response.content)
        if reply and reply.tokens:
            meter.tokens += reply.tokens
            await self._store.settle(booked, reply.tokens)
            log.debug("llm:%s used %d tokens", self._model, reply.tokens)
        if reply is None:
            raise NoAnswer("The server's reply was not a chat completion.")
        if reply.error:
            # OpenRouter can send an error with status 200.
            code = reply.error.get("code") if isinstance(reply.error, dict) else None
            raise self._fault(code if isinstance(code, int) else 500, reply.error)
        return reply

    def _explain(self, error: openai.OpenAIError) -> NoAnswer:
        if isinstance(error, openai.APITimeoutError):
            return TooSlow()
        if not isinstance(error, openai.APIStatusError):
            return _Unreachable(
                "The model's server could not be reached.",
                f"Nothing answers at {self._settings.url}. Is the server running?",
            )
        fault = self._fault(error.status_code, error.body)
        if isinstance(fault, _Busy):
            with suppress(ValueError):
                fault.retry_after = float(error.response.headers.get("retry-after", 0))
        return fault

    def _fault(self, status: int, body: object) -> NoAnswer:
        settings, said = self._settings, self._without_key(str(body))
        if status == 402 or "insufficient_quota" in said:
            self._no_credit_until = time.monotonic() + _REST_WITHOUT_CREDIT
            return NoAnswer(_NO_CREDIT)
        if status == 404 or (status < 500 and _MISSING_MODEL.search(said)):
            return Rejected(
                "The server does not have this model.",
                f"{settings.url} has no model {self._model!r}. Check the name, and the address, "
                "which usually ends in /v1.",
            )
        if status == 403 and "flagged" in said:
            return NoAnswer("The model refused to answer.")
        if status in (401, 403):
            return Rejected(
                "The server did not accept the key.",
                f"{settings.url} did not accept the key. Check {settings.key_variable}.",
            )
        if status < 400:
            return Rejected(
                "The model's server has moved.",
                f"{settings.url} redirects elsewhere. Set MATCHME_LLM_BASE_URL to where it leads.",
            )
        if status in (408, 429) or status >= 500:
            return _Busy(f"The model's server is busy or failing (status {status}).", said)
        return _BadRequest(f"The model's server refused the request (status {status}).", said)

    def _without_key(self, text: str) -> str:
        """Servers quote keys in their errors, whole or with the middle starred out."""
        text = text[:2000].replace(self._key, "[key]") if self._key else text[:2000]
        return re.sub(r"\bsk-[\w*.-]+|[\w-]*\*{3,}[\w-]*", "[key]", " ".join(text.split()))[:500]

    async def _send_only_our_key(self, request: Any) -> None:
        """The client adds headers from OPENAI_* variables, which are not for other servers."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"
