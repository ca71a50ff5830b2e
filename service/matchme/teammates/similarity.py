"""The `similarity:MODEL` teammate: a baseline, and a way to try any sentence-transformers model."""

import asyncio
from collections.abc import Sequence

from matchme.game.cards import Deck
from matchme.teammates.errors import TeammateUnavailable
from matchme.teammates.interface import Cue, Guess, Teammate
from matchme_embeddings.similarity import ModelUnavailable, NameSimilarity


class SimilarityTeammate(Teammate):
    def __init__(self, model: str, template: str | None = None) -> None:
        self._similarity = NameSimilarity(model)

    async def start(self) -> None:
        await self._spreads(["circle"], ["ball"])

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        names = [card.name.lower() for card in deck.cards]
        spreads = await self._spreads(names, [cue.word for cue in cues])
        return [Guess(dict(zip(deck.card_ids, row, strict=True)), "similarity") for row in spreads]

    async def _spreads(self, names: list[str], words: list[str]) -> list[list[float]]:
        try:
            return await asyncio.to_thread(self._similarity.spreads, names, words)
        except ModelUnavailable as error:
            raise TeammateUnavailable(str(error)) from None
