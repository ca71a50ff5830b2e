"""The `hybrid:MODEL` teammate: the lexicon for what it knows, and the model for the rest."""

from collections.abc import Sequence
from random import Random

from matchme.game.actions import Action
from matchme.game.cards import Deck
from matchme.game.view import SeatView
from matchme.teammates.bot.leading import Leader
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import Clue, Cue, Guess
from matchme.teammates.llm.alone import LlmTeammate
from matchme_prompts.model import Model


class HybridTeammate(LlmTeammate):
    def __init__(self, model: Model, default: DefaultTeammate) -> None:
        super().__init__(model, default)
        self.helped_by = ("lexicon", *self.helped_by)
        self._leader = Leader(default)

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        is_known = [self._default.knows(deck, cue.word) for cue in cues]
        known = [cue for cue, knows in zip(cues, is_known, strict=True) if knows]
        unknown = [cue for cue, knows in zip(cues, is_known, strict=True) if not knows]
        from_lexicon = iter(await self._default.guess(deck, known) if known else ())
        from_model = iter(await super().guess(deck, unknown))
        return [next(from_lexicon if knows else from_model) for knows in is_known]

    async def lead(self, view: SeatView, rng: Random) -> Action | None:
        return None if await self._leader.has_example(view) else await super().lead(view, rng)

    async def clues(self, deck: Deck, topic: str, hand: Sequence[str], count: int) -> list[Clue]:
        listed = await self._leader.clues(deck, topic, hand, count)
        return listed or await super().clues(deck, topic, hand, count)
