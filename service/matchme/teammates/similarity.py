"""The `similarity:MODEL` teammate: a baseline, and a way to try any sentence-transformers model."""

import asyncio
from collections.abc import Sequence

from matchme.game.cards import Deck
from matchme.teammates.errors import TeammateUnavailable, UnknownTeammate
from matchme.teammates.interface import Cue, Guess, Teammate
from matchme_embeddings.similarity import ModelUnavailable, NameSimilarity

_WORD = "{word}"


class SimilarityTeammate(Teammate):
    def __init__(self, model: str, template: str | None = None) -> None:
        """`template` is the text that is embedded, with `{word}` or `{}` for the word."""
        self._similarity = NameSimilarity(model)
        self._template = (template or _WORD).replace("{}", _WORD)
        if _WORD not in self._template:
            raise UnknownTeammate(f"A template needs {_WORD}, as in: the colour of {_WORD}")

    async def start(self) -> None:
        await self._probabilities(("circle",), ["ball"])

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        names = tuple(card.name.lower() for card in deck.cards)
        rows = await self._probabilities(names, [cue.word for cue in cues])
        return [Guess(dict(zip(deck.card_ids, row, strict=True)), "similarity") for row in rows]

    async def _probabilities(self, names: tuple[str, ...], words: list[str]) -> list[list[float]]:
        queries = [self._template.replace(_WORD, word) for word in words]
        try:
            return await asyncio.to_thread(self._similarity.probabilities, names, queries)
        except ModelUnavailable as error:
            raise TeammateUnavailable(str(error)) from None
