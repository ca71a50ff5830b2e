"""A seat played by a teammate, from that seat's view alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from matchme.game.actions import Action, Play
from matchme.game.view import SeatView
from matchme.teammates.interface import GAME_TIMEOUT, Cue, Teammate
from matchme.teammates.leading import Leader
from matchme.teammates.memory import Memory, lean


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a bot played its card. As secret as the card until the reveal."""

    confidence: float
    """The share of people expected to play this card from the same hand."""
    runner_up: str | None
    runner_up_confidence: float
    source: str
    leaned_on: tuple[str, ...]
    text: str | None
    fallback: str | None
    remembered: bool
    """Whether an earlier pick by someone at this table weighed in."""


@dataclass(frozen=True, slots=True)
class Move:
    action: Action
    reason: Reason | None = None


@dataclass(frozen=True, slots=True)
class Bot:
    teammate: Teammate
    leader: Leader
    human_like: bool = False
    """Draw a card from the spread, as one more person would, instead of playing the likeliest."""

    async def move(self, view: SeatView, rng: Random, memories: Sequence[Memory] = ()) -> Move:
        """The next move for a view that has legal actions."""
        table, hand = view.table, view.mine.hand
        if table.word is None:
            return Move(await self.teammate.lead(view, rng) or await self.leader.lead(view, rng))
        cue = Cue(table.word, table.topic, hand, GAME_TIMEOUT, in_game=True)
        [first_thought] = await self.teammate.guess(view.deck, [cue])
        guess = lean(view.deck, first_thought, table.word, memories)
        split = guess.within(hand)
        if self.human_like:
            [card] = rng.choices(list(split), list(split.values()))
        else:
            card = guess.pick(hand, rng)
        runner_up = next((other for other in split if other != card), None)
        reason = Reason(
            confidence=round(split[card], 3),
            runner_up=runner_up,
            runner_up_confidence=round(split[runner_up], 3) if runner_up else 0.0,
            source=guess.source,
            leaned_on=guess.leaned_on,
            text=guess.reason,
            fallback=guess.fallback,
            remembered=guess is not first_thought,
        )
        return Move(Play(table.turn, card), reason)
