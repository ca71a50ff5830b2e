"""One model on one server: sending a question, trying again, and paying for each call."""

import asyncio
import json
import logging
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import openai

from matchme_prompts.clients import OPERATOR, Caller
from matchme_prompts.errors import BadRequest, Busy, NoAnswer, OverBudget, TooSlow, Unreachable
from matchme_prompts.questions import Json, Question
from matchme_prompts.server.dialect import Dialect
from matchme_prompts.server.faults import NO_CREDIT, fault_for
from matchme_prompts.server.replies import Reply, parse_reply
from matchme_prompts.settings import Settings
from matchme_prompts.store import Booking, Store

_SECONDS_BEFORE_RETRIES = (0.25, 1.0)
_SECONDS_WITHOUT_CREDIT = 60.0
_LONGEST_COMPLAINT = 2000
_SHORTEST_SECRET = 5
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
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|[\w-]*\*{3,}[\w-]*")

log = logging.getLogger(__name__)


@dataclass
class Receipt:
    """What a question cost and what came back, even when it ended in an error."""

    tokens: int = 0
    reply: str | None = None
    unsettled: Booking | None = None
    """The booking of a call that is under way, or was cut off."""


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
        self._dialect = Dialect(model, settings)
        self._no_credit_until = 0.0
        self.may_draft = False
        """Whether the model has been seen to write anything besides its answer."""

    async def answer(self, question: Question[Any], receipt: Receipt, caller: Caller) -> Json:
        """The model's final answer, which `question.read` accepts."""
        while True:
            cap = self._dialect.cap(question)
            reply = await self.reply(question, receipt, caller)
            try:
                answer = reply.answer()
                if answer.is_taken_back(question.choices):
                    raise NoAnswer("The model took its answer back.")
                question.read(answer.fields)
                return answer.fields
            except NoAnswer:
                # Some servers show no sign of thinking other than a cap that is used up.
                self._dialect.thinks |= reply.is_cut_off
                if not reply.is_cut_off or self._dialect.cap(question) == cap:
                    raise

    async def reply(
        self, question: Question[Any], receipt: Receipt, caller: Caller = OPERATOR
    ) -> Reply:
        """Tries again after a passing fault, or without whatever the server refuses."""
        pauses = list(_SECONDS_BEFORE_RETRIES)
        while True:
            request = self._dialect.request(question)
            try:
                reply = await self._paid_call(request, self._dialect.cap(question), receipt, caller)
            except BadRequest as error:
                self._dialect.refused(request, error.detail)
                if self._dialect.request(question) == request:
                    raise
            except Busy as error:
                if not pauses or error.retry_after > self._settings.deadline / 2:
                    raise
                await asyncio.sleep(max(pauses.pop(0), error.retry_after))
            else:
                self._dialect.accepted(request)
                self.may_draft |= not reply.is_bare
                return reply

    async def served_models(self) -> dict[str, Json]:
        """What the server tells of each model, by name. Empty if it keeps no list."""
        with suppress(openai.OpenAIError, ValueError, LookupError, TypeError):
            response = await self.client.models.with_raw_response.list()
            return {str(model["id"]): model for model in json.loads(response.content)["data"]}
        return {}

    async def _paid_call(self, request: Json, cap: int, receipt: Receipt, caller: Caller) -> Reply:
        if time.monotonic() < self._no_credit_until:
            raise OverBudget(NO_CREDIT)
        # Prose and JSON take about four bytes a token, and no script takes much under two.
        size = len(json.dumps(request, ensure_ascii=False).encode())
        receipt.unsettled = booking = await self._store.book(caller, size // 2 + cap, size // 4)
        try:
            response = await self.client.chat.completions.with_raw_response.create(**request)
        except openai.OpenAIError as error:
            await self._settle(receipt, booking, 0)
            raise self._explain(error, receipt) from None
        reply = parse_reply(response.content)
        if reply and reply.error:
            await self._settle(receipt, booking, reply.tokens or 0)
            # OpenRouter can send an error with status 200.
            code = reply.error.get("code") if isinstance(reply.error, dict) else None
            raise self._fault(code if isinstance(code, int) else 500, reply.error, receipt)
        tokens = reply.tokens if reply else None
        receipt.tokens += tokens or 0
        receipt.reply = self._without_key(reply.raw_text if reply else "") or self._quoted(
            response.text
        )
        await self._settle(receipt, booking, tokens or booking.tokens)
        log.debug("llm:%s used %s tokens", self._model, tokens)
        if reply is None:
            raise NoAnswer("The server's reply was not a chat completion.")
        return reply

    async def _settle(self, receipt: Receipt, booking: Booking, tokens: int) -> None:
        receipt.unsettled = None
        await self._store.settle(booking, tokens)

    def _explain(self, error: openai.OpenAIError, receipt: Receipt) -> NoAnswer:
        if isinstance(error, openai.APITimeoutError):
            return TooSlow()
        if not isinstance(error, openai.APIStatusError):
            return Unreachable(
                "The model's server could not be reached.",
                f"Nothing answers at {self._settings.url}. Is the server running?",
            )
        fault = self._fault(error.status_code, error.body, receipt)
        if isinstance(fault, Busy):
            with suppress(ValueError):
                fault.retry_after = float(error.response.headers.get("retry-after", 0))
        return fault

    def _fault(self, status: int, body: object, receipt: Receipt) -> NoAnswer:
        receipt.reply = self._quoted(str(body))
        fault = fault_for(status, receipt.reply, self._model, self._settings)
        if isinstance(fault, OverBudget):
            self._no_credit_until = time.monotonic() + _SECONDS_WITHOUT_CREDIT
        return fault

    def _quoted(self, body: str) -> str:
        """Servers quote keys in their errors, whole or with the middle starred out."""
        line = " ".join(self._without_key(body)[:_LONGEST_COMPLAINT].split())
        return _KEY_LIKE.sub("[key]", line)

    def _without_key(self, text: str) -> str:
        # Local servers take any key, and a placeholder such as "x" is no secret.
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

    async def _send_only_our_key(self, request: Any) -> None:
        """The client adds headers from OPENAI_* variables, which are not for other servers."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"
