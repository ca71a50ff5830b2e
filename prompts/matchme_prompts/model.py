"""A model that is asked each question once: answers are shared while under way, then cached."""

import asyncio
import hashlib
import json
import logging
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from matchme_prompts.endpoint import Endpoint, Meter
from matchme_prompts.errors import Misconfigured, NoAnswer, Rejected
from matchme_prompts.questions import Json, Question, T
from matchme_prompts.settings import Settings
from matchme_prompts.slots import Slots
from matchme_prompts.store import Store

_LONGEST_CHECK = 5.0
_NAMES_SHOWN = 8
_GREETING: Question[Json] = Question(
    [{"role": "user", "content": "Reply with {} and nothing else."}],
    {"type": "object", "properties": {}, "required": [], "additionalProperties": False},
    dict,
)

log = logging.getLogger(__name__)


@dataclass
class _Call:
    answer: asyncio.Task[Json]
    waiting: int = 0


class Model:
    def __init__(self, name: str, settings: Settings) -> None:
        """Raises `Misconfigured`. Nothing is sent until `check` or `ask`."""
        self.name, self.settings = name, settings
        self.store = Store(settings.store, settings.cached_answers)
        self.endpoint = Endpoint(name, settings, self.store)
        self._slots = Slots(settings.calls_in_flight, settings.deadline)
        self._calls: dict[tuple[str, bool], _Call] = {}
        self._weights: object = None

    async def check(self) -> None:
        """Raises `Misconfigured` for a wrong address, key or name. Other faults may yet pass."""
        try:
            async with asyncio.timeout(min(self.settings.deadline, _LONGEST_CHECK)):
                if not self.settings.is_openai:
                    await self._check_name()
                await self.endpoint.reply(_GREETING, Meter())
        except Rejected as error:
            raise Misconfigured(error.detail) from None
        except NoAnswer as error:
            log.warning("llm:%s could not be checked. %s %s", self.name, error, error.detail)
        except TimeoutError:
            log.warning("llm:%s could not be checked: it is slow, or still loading.", self.name)

    async def ask(self, question: Question[T], meter: Meter, *, for_a_game: bool) -> T:
        """Raises `NoAnswer`. A game's call goes first, and its caller must hold a deadline."""
        key = self._key(question)
        if (call := self._calls.get((key, for_a_game))) is None:
            call = _Call(asyncio.create_task(self._answer(key, question, meter, for_a_game)))
            self._calls[key, for_a_game] = call
        call.waiting += 1
        try:
            return question.read(await asyncio.shield(call.answer))
        finally:
            call.waiting -= 1
            if not call.waiting:
                del self._calls[key, for_a_game]
                call.answer.cancel()

    async def close(self) -> None:
        await self.endpoint.client.close()

    async def _answer(
        self, key: str, question: Question[Any], meter: Meter, for_a_game: bool
    ) -> Json:
        if (cached := await self.store.answer(key)) is not None:
            return dict(json.loads(cached))
        async with self._slots.for_a_game() if for_a_game else self._slots.in_turn():
            answer = await self.endpoint.answer(question, meter)
        question.read(answer)
        # An answer that has been paid for is played even if the disk is full.
        with suppress(NoAnswer):
            await self.store.keep(key, json.dumps(answer))
        return answer

    def _key(self, question: Question[Any]) -> str:
        settings = self.settings
        model = [settings.url, self.name, self._weights, settings.reasoning_effort]
        caps = [settings.answer_tokens, settings.thinking_tokens]
        asked = json.dumps([model, caps, question.messages, question.schema])
        return hashlib.sha256(asked.encode()).hexdigest()

    async def _check_name(self) -> None:
        """llama.cpp answers to any name, so only its list can show a wrong one."""
        served = await self.endpoint.served_models()
        ours = [weights for name, weights in served.items() if _stem(name) == _stem(self.name)]
        if served and not ours:
            names = ", ".join(map(repr, list(served)[:_NAMES_SHOWN]))
            more = " and more" if len(served) > _NAMES_SHOWN else ""
            raise Misconfigured(
                f"{self.settings.url} has no model {self.name!r}. It serves {names}{more}."
            )
        self._weights = next(filter(None, ours), None)


def _stem(name: str) -> str:
    """Without the folder, file type or `:tag` that servers add or allow."""
    return (
        name.replace("\\", "/").rpartition("/")[2].partition(":")[0].removesuffix(".gguf").lower()
    )
