"""Getting a legal move for a bot's seat in good time, whatever its teammate does."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from matchme.game.actions import Play, Say
from matchme.game.errors import Refusal
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.tables import metrics
from matchme.tables.state.events import Moved, read_event, write_event
from matchme.tables.state.table import Table
from matchme.tables.storage.players import History
from matchme.teammates.bot import Move, Reason
from matchme.teammates.bot.characters import character_named
from matchme.teammates.roster import Roster

_LAST_RESORT_CLUE = "?"
_HURRIED_SECONDS = 5
_HURRIED_FOR_SECONDS = 120
"""After a teammate has run out of time, its moves get the shorter timeout for this long."""
_DEFAULT_SECONDS = 30
"""`default` waits only for the encoder, and gives that up well within this."""

log = logging.getLogger(__name__)


class Thinker:
    def __init__(self, roster: Roster, specs: Mapping[str, str], timeout: float) -> None:
        self._roster = roster
        self._specs = specs
        self._timeout = timeout
        self._hurried_until: dict[str, float] = {}
        self._rng = Random()

    async def move(self, table: Table, seat: int, history: History) -> Move:
        """The teammate's move, else `default`'s, else any. A fallback is marked as one."""
        name = table.setup.teammate
        with metrics.bot_seconds.labels(name).time():
            move = await self._try_teammate(name, table, seat, history)
            if isinstance(move, str):
                move = _marked(await self._fall_back(table, seat, history), why=move)
        if move.clue_note == "fallback" or (move.reason and move.reason.fallback):
            metrics.bot_fallbacks.labels(name).inc()
        return move

    async def _try_teammate(
        self, name: str, table: Table, seat: int, history: History
    ) -> Move | str:
        """Its move, or why there is none."""
        if name not in self._specs:
            return "It is not enabled on this server."
        is_hurried = time.monotonic() < self._hurried_until.get(name, 0)
        timeout = min(self._timeout, _HURRIED_SECONDS) if is_hurried else self._timeout
        try:
            return await self._ask(self._specs[name], table, seat, history, timeout)
        except TimeoutError:
            log.warning("A bot of %s ran out of time.", name)
            if not is_hurried:
                self._hurried_until[name] = time.monotonic() + _HURRIED_FOR_SECONDS
            return "It took too long."
        except Refusal as refusal:
            log.warning("A bot of %s failed: %s", name, refusal)
        except Exception:  # A teammate can be anyone's code.
            log.exception("A bot of %s failed.", name)
        return "It failed."

    async def _fall_back(self, table: Table, seat: int, history: History) -> Move:
        assert table.game
        try:
            return await self._ask("default", table, seat, history, _DEFAULT_SECONDS)
        except Exception:
            log.exception("The default teammate failed.")
            return self._any_move(table.game, seat)

    async def _ask(
        self, spec: str, table: Table, seat: int, history: History, timeout: float
    ) -> Move:
        game, setup, sitter = table.game, table.setup, table.seats[seat]
        assert game
        has_character = setup.characters and sitter.kind == "bot"
        bot = self._roster.bot(
            spec,
            setup.human_like,
            character=character_named(sitter.name) if has_character else None,
            memories=history.memories,
            heard=history.heard,
        )
        async with asyncio.timeout(timeout):
            move = await bot.move(seat_view(game, seat), self._rng)
        if game.apply(seat, move.action) is game:
            raise ValueError(f"{move.action} has been done already.")
        # A reason that could not be read back would lose the whole game.
        read_event(write_event(Moved(seat, move.action, move.reason, move.clue_note)))
        return move

    def _any_move(self, game: Game, seat: int) -> Move:
        actions = game.legal_actions(seat)
        action = self._rng.choice(actions)
        if isinstance(action, Play):
            return Move(action, Reason(1 / len(actions), None, 0, "chance", (), None, None, False))
        if isinstance(action, Say) and not action.word:
            return Move(Say(action.turn, _LAST_RESORT_CLUE))
        return Move(action)


def _marked(move: Move, why: str) -> Move:
    if move.reason:
        return replace(move, reason=replace(move.reason, fallback=why))
    return replace(move, clue_note=move.clue_note or "fallback")
