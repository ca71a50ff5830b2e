"""Getting a legal move for a bot's seat in good time, whatever its teammate does."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from matchme.game.actions import Play, Say
from matchme.game.errors import Refusal
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.tables import metrics
from matchme.tables.state.events import Moved, Opened, read_event, write_event
from matchme.teammates.bot import Bot, Move, Reason
from matchme.teammates.memory import Memory
from matchme.teammates.roster import Roster

log = logging.getLogger(__name__)


class Thinker:
    def __init__(self, roster: Roster, specs: Mapping[str, str], deadline: float) -> None:
        self._roster = roster
        self._specs = specs
        self._deadline = deadline
        self._rng = Random()

    async def move(self, opened: Opened, game: Game, seat: int, memories: Sequence[Memory]) -> Move:
        """The teammate's move, else `default`'s, else any. The reason owns up to a fallback."""
        name = opened.teammate
        failure = None if name in self._specs else "It is not enabled on this server."
        with metrics.bot_seconds.labels(name).time():
            for spec in dict.fromkeys([self._specs.get(name, "default"), "default"]):
                try:
                    bot = self._roster.bot(spec, opened.human_like)
                    move = await self._ask(bot, game, seat, memories)
                    break
                except TimeoutError:
                    log.warning("A bot of %s ran out of time.", name)
                    failure = failure or "It took too long."
                except Refusal as refusal:
                    log.warning("A bot of %s failed: %s", name, refusal)
                    failure = failure or "It failed."
                except Exception:  # A teammate can be anyone's code.
                    log.exception("A bot of %s failed.", name)
                    failure = failure or "It failed."
            else:
                move = self._any_move(game, seat)
        if failure and move.reason:
            move = replace(move, reason=replace(move.reason, fallback=failure))
        if failure or (move.reason and move.reason.fallback):
            metrics.bot_fallbacks.labels(name).inc()
        return move

    async def _ask(self, bot: Bot, game: Game, seat: int, memories: Sequence[Memory]) -> Move:
        async with asyncio.timeout(self._deadline):
            move = await bot.move(seat_view(game, seat), self._rng, memories)
        if game.apply(seat, move.action) is game:
            raise ValueError(f"{move.action} has been done already.")
        # A reason that could not be read back would lose the whole game.
        read_event(write_event(Moved(seat, move.action, move.reason)))
        return move

    def _any_move(self, game: Game, seat: int) -> Move:
        actions = game.legal_actions(seat)
        action = self._rng.choice(actions)
        if isinstance(action, Play):
            return Move(action, Reason(1 / len(actions), None, 0, "chance", (), None, None, False))
        if isinstance(action, Say) and not action.word:
            return Move(Say(action.turn, "anything"))
        return Move(action)
