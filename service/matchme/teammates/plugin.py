"""The `python:MODULE:NAME` teammate: the operator's own code, with its answers checked."""

import asyncio
import importlib
import inspect
import logging
import math
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

from matchme.game.actions import Action
from matchme.game.cards import Deck
from matchme.game.clues import card_named_in
from matchme.game.errors import Refusal
from matchme.game.view import SeatView
from matchme.teammates.errors import TeammateUnavailable, UnknownTeammate
from matchme.teammates.interface import Clue, Cue, Guess, Teammate

PickFunction = Callable[[str, tuple[str, ...]], Any] | Callable[[str], Any]
"""From a word, and the cards in hand if it takes them, to a card, or to a score for each card."""

log = logging.getLogger(__name__)


def load_plugin(name: str) -> Teammate:
    """`name` leads to a function of (word, cards), or to a `Teammate` or its class."""
    module, _, attribute = name.partition(":")
    if not (module and attribute):
        raise UnknownTeammate("Name your teammate as python:MODULE:NAME, such as python:mine:pick.")
    # An installed command does not look in the current folder. Last, so that it shadows nothing.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    with _blaming(f"python:{name}", module):
        found = getattr(importlib.import_module(module), attribute)
    return checked_teammate(f"python:{name}", found, module)


def checked_teammate(name: str, code: object, module: str | None = None) -> Teammate:
    """`code` is a `PickFunction`, a `Teammate` or its class. A fault names its line in `module`."""
    module = module or getattr(code, "__module__", "")
    if inspect.isclass(code):
        with _blaming(name, module):
            code = code()
    if isinstance(code, Teammate):
        return _Checked(name, module, code)
    if callable(code):
        return _Checked(name, module, _Function(code))
    raise UnknownTeammate(f"{name} is neither a function nor a Teammate.")


class _Function(Teammate):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.reads_hand = _takes_cards(function)

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        return [await self._guess(cue.word, cue.hand or deck.card_ids) for cue in cues]

    async def _guess(self, word: str, cards: tuple[str, ...]) -> Guess:
        arguments = (word, cards) if self.reads_hand else (word,)
        answer = await asyncio.to_thread(self._function, *arguments)
        if inspect.isawaitable(answer):
            answer = await answer
        return Guess(_scores(answer), "python")


def _scores(answer: Any) -> Any:
    """From a card, a pandas Series, or what `matchme.pick` gives."""
    if isinstance(answer, str):
        return {answer: 1.0}
    scores = getattr(answer, "probabilities", answer)
    return dict(scores) if hasattr(scores, "keys") else scores


def _takes_cards(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind("word", ())
    except (TypeError, ValueError):
        return False
    # The second argument of `dict.get` and its like is a default, not a hand.
    return not inspect.isbuiltin(function)


class _Checked(Teammate):
    def __init__(self, name: str, module: str | None, teammate: Teammate) -> None:
        self._blaming = partial(_blaming, name, module)
        self._teammate = teammate
        self._source_hashes = _source_hashes(module)
        self.reads_hand, self.helped_by = teammate.reads_hand, teammate.helped_by

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        with self._blaming(in_play=True):
            guesses = await self._teammate.guess(deck, cues)
            if len(guesses) != len(cues):
                raise ValueError(f"it gave {len(guesses)} guesses for {len(cues)} words")
            return [replace(g, probabilities=_normalized(deck, g.probabilities)) for g in guesses]

    async def lead(self, view: SeatView, rng: Random) -> Action | None:
        with self._blaming(in_play=True):
            return await self._teammate.lead(view, rng)

    async def clues(
        self, deck: Deck, topic: str, hand: Sequence[str], count: int
    ) -> list[Clue] | None:
        with self._blaming(in_play=True):
            clues = await self._teammate.clues(deck, topic, hand, count)
            return clues and [clue for clue in clues if not card_named_in(clue.word, deck)][:count]

    def provenance(self) -> Mapping[str, object]:
        with self._blaming():
            own = self._teammate.provenance()
            return {"sha256": self._source_hashes, **own} if self._source_hashes else own

    async def start(self) -> None:
        with self._blaming():
            await self._teammate.start()

    async def close(self) -> None:
        with self._blaming():
            await self._teammate.close()


def _source_hashes(module: str | None) -> dict[str, str]:
    """Empty for code that has no file, such as a notebook's."""
    file = getattr(sys.modules.get(module or ""), "__file__", None)
    if module and file and Path(file).is_file():
        return {module: sha256(Path(file).read_bytes()).hexdigest()}
    return {}


def _normalized(deck: Deck, scores: object) -> dict[str, float]:
    """Scores for some cards as probabilities for all. No score at all is no opinion."""
    if not isinstance(scores, Mapping):
        raise TypeError(
            f"expected a card, or a dict of scores by card, not {type(scores).__name__}"
        )
    by_card = dict.fromkeys(deck.card_ids, 0.0)
    for card, score in scores.items():
        if not 0 <= score < math.inf:
            raise ValueError(f"a score must be a number from 0 up, and {card} has {score}")
        by_card[deck.card(str(card)).id] += float(score)
    total = sum(by_card.values())
    return {card: score / total if total else 1 / len(by_card) for card, score in by_card.items()}


@contextmanager
def _blaming(name: str, module: str | None, in_play: bool = False) -> Iterator[None]:
    """Turns a fault in the plug-in into one line that says where it arose."""
    try:
        yield
    except Exception as error:
        lines = [
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__") == module
        ]
        place = f" at line {lines[-1]}" if lines else ""
        cause = error if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
        fault = f"{name} failed{place}. {cause}"
        if in_play:
            # A visitor may read this refusal, and the cause can hold a path or a key.
            log.error("%s", fault)
            fault = "The teammate's own code failed."
        raise TeammateUnavailable(fault) from error
