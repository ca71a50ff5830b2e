"""A model that is asked each question once: answers are shared while under way, then cached."""

import asyncio
import hashlib
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from matchme_prompts.clients import OPERATOR, Caller, current_client
from matchme_prompts.errors import (
    Misconfigured,
    NoAnswer,
    Rejected,
    TooSlow,
    UnknownModel,
    Unreachable,
)
from matchme_prompts.questions import Json, Question, T
from matchme_prompts.server.endpoint import Endpoint, Receipt
from matchme_prompts.server.slots import Slots
from matchme_prompts.settings import Settings
from matchme_prompts.store import Store

_LONGEST_CHECK = 5.0
# While a server hangs, people wait for this part of the deadline, and then it is left alone for
# a little longer, so that the several questions of one turn cost one short wait.
_WAIT_WHILE_HUNG = 0.1
_PAUSE_WHILE_HUNG = 0.2
_NAMES_SHOWN = 8
# It asks for prose, so JSON comes back only from a server that holds the model to the schema.
_TRIAL: Question[Json] = Question(
    [{"role": "user", "content": "Say hello."}],
    {"type": "object", "properties": {}, "required": [], "additionalProperties": False},
    dict,
)

log = logging.getLogger(__name__)


@dataclass
class _Call:
    question: Question[Any]
    key: str
    caller: Caller
    deadline: float | None
    """On the event loop's clock. Outside a game the slots set it."""
    receipt: Receipt = field(default_factory=Receipt)
    waiting: int = 0
    task: asyncio.Task[Json] = field(init=False)


class Model:
    def __init__(self, name: str, settings: Settings) -> None:
        """Raises `Misconfigured`. Nothing is sent until `check` or `ask`."""
        self.name, self.settings = name, settings
        self.store = Store(settings)
        self.endpoint = Endpoint(name, settings, self.store)
        self._slots = Slots(settings.calls_in_flight, settings.deadline)
        self._calls: dict[tuple[str, Caller], _Call] = {}
        self._tasks: set[asyncio.Task[Json]] = set()
        self._weights: object = None
        self._passed_trial = False
        self._calls_ended = 0
        self._is_hung = False
        self._paused_until = 0.0
        self._probe: _Call | None = None
        """While the server hangs, one call goes on without its caller, to see if it is back."""

    async def check(self) -> None:
        """Raises `Misconfigured` or `Unreachable`. Faults that may pass are only logged."""
        served: dict[str, Json] = {}
        try:
            async with asyncio.timeout(min(self.settings.deadline, _LONGEST_CHECK)):
                if not self.settings.is_openai:
                    served = await self.endpoint.served_models()
                    self._identify(served)
                await self.endpoint.reply(_TRIAL, Receipt())
            self._passed_trial = True
        except Unreachable:
            raise
        except Rejected as error:
            is_misnamed = isinstance(error, UnknownModel) and served and not self._listed(served)
            raise self._not_among(served) if is_misnamed else Misconfigured(error.detail) from None
        except NoAnswer as error:
            log.warning("llm:%s could not be checked. %s %s", self.name, error, error.detail)
        except TimeoutError:
            log.warning("llm:%s could not be checked: it is slow, or still loading.", self.name)

    async def ask(self, question: Question[T], receipt: Receipt, deadline: float | None) -> T:
        """Raises `NoAnswer`. Only a game gives a `deadline`, on the loop's clock, and goes first.

        Cancelling it ends the call, unless another seat waits for the same answer.
        """
        key, caller = self._key(question), Caller(current_client.get(), deadline is not None)
        if (answer := await self._cached(key, question, receipt)) is not None:
            return question.read(answer)
        is_impatient = self._is_hung and caller != OPERATOR
        if is_impatient and time.monotonic() < self._paused_until:
            raise TooSlow
        call = self._calls.get((key, caller)) or self._begin(_Call(question, key, caller, deadline))
        timeout = _WAIT_WHILE_HUNG * self.settings.deadline if is_impatient else None
        call.waiting += 1
        try:
            async with asyncio.timeout(timeout):
                return question.read(await asyncio.shield(call.task))
        except TimeoutError:
            self._pause()
            if not call.task.done():
                self._probe = self._probe or call
            raise TooSlow from None
        finally:
            # Of the seats that share a call, one is charged.
            receipt.tokens, call.receipt.tokens = call.receipt.tokens, 0
            receipt.reply = call.receipt.reply
            call.waiting -= 1
            if not call.waiting:
                del self._calls[key, caller]
                if call is not self._probe:
                    call.task.cancel()

    async def close(self) -> None:
        if self._probe:
            self._probe.task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.endpoint.client.close()

    async def _cached(self, key: str, question: Question[Any], receipt: Receipt) -> Json | None:
        if (cached := await self.store.cached(key)) is None:
            return None
        if cached.reply is None:
            # The first format kept no reply, so its answer may be a draft, unless it is whole and
            # this model writes nothing but answers.
            is_whole = cached.answer.keys() >= set(question.schema["required"])
            if not (is_whole and self._passed_trial and not self.endpoint.may_draft):
                return None
        receipt.reply = cached.reply or json.dumps(cached.answer, ensure_ascii=False)
        return cached.answer

    def _begin(self, call: _Call) -> _Call:
        def ended(task: asyncio.Task[Json]) -> None:
            self._tasks.discard(task)
            self._probe = None if call is self._probe else self._probe
            if not task.cancelled():
                task.exception()  # Or asyncio reports a probe's error as never retrieved.

        call.task = asyncio.create_task(self._answer(call))
        call.task.add_done_callback(ended)
        self._tasks.add(call.task)
        self._calls[call.key, call.caller] = call
        return call

    async def _answer(self, call: _Call) -> Json:
        receipt = call.receipt
        try:
            async with self._slot(call):
                answer = await self.endpoint.answer(call.question, receipt, call.caller)
        finally:
            # A call that ran out keeps its booking, since the server may charge for all of it.
            if receipt.unsettled and (not call.waiting or call is self._probe):
                await self.store.settle(receipt.unsettled, receipt.unsettled.prompt_tokens)
        # An answer that has been paid for is played even if the disk is full.
        with suppress(NoAnswer):
            await self.store.keep(call.key, answer, receipt.reply or "")
        return answer

    @asynccontextmanager
    async def _slot(self, call: _Call) -> AsyncIterator[None]:
        """Holds the call to its deadline. The server hangs if it answered no one meanwhile."""
        slots, caller, ended_before = self._slots, call.caller, self._calls_ended
        try:
            async with (
                asyncio.timeout_at(call.deadline),
                slots.in_game() if caller.in_game else slots.outside_games(caller.client),
            ):
                yield
        except TimeoutError:
            if self._calls_ended == ended_before and not self._is_hung:
                self._is_hung = True
                self._pause()
            raise TooSlow from None
        finally:
            if call.receipt.reply is not None and call.receipt.unsettled is None:
                self._calls_ended += 1
                self._is_hung = False

    def _pause(self) -> None:
        self._paused_until = time.monotonic() + _PAUSE_WHILE_HUNG * self.settings.deadline

    def _key(self, question: Question[Any]) -> str:
        settings = self.settings
        model = [settings.url, self.name, self._weights, settings.reasoning_effort]
        caps = [settings.answer_tokens, settings.thinking_tokens]
        asked = json.dumps([model, caps, question.messages, question.schema])
        return hashlib.sha256(asked.encode()).hexdigest()

    def _identify(self, served: dict[str, Json]) -> None:
        ours = self._listed(served)
        # Gateways serve names that they do not list, so the trial call decides. But llama.cpp
        # answers to any name, and only its list can show a wrong one.
        if not ours and any(model.get("owned_by") == "llamacpp" for model in served.values()):
            raise self._not_among(served)
        self._weights = next(filter(None, (model.get("meta") for model in ours)), None)

    def _listed(self, served: dict[str, Json]) -> list[Json]:
        return [model for name, model in served.items() if _stem(name) == _stem(self.name)]

    def _not_among(self, served: dict[str, Json]) -> Misconfigured:
        names = ", ".join(map(repr, list(served)[:_NAMES_SHOWN]))
        more = " and more" if len(served) > _NAMES_SHOWN else ""
        return Misconfigured(
            f"{self.settings.url} has no model {self.name!r}. It serves {names}{more}."
        )


def _stem(name: str) -> str:
    """Without the folder, file type or `:tag` that servers add or allow."""
    return (
        name.replace("\\", "/").rpartition("/")[2].partition(":")[0].removesuffix(".gguf").lower()
    )
