"""From any word to probabilities over a lexicon's cards, by the best way that is open."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Literal, NamedTuple

import numpy as np

from matchme.game.language import Language
from matchme_embeddings.arrays import Floats
from matchme_embeddings.encoder import Encoder
from matchme_embeddings.lexicon.lexicon import Lexicon
from matchme_embeddings.lexicon.phrases import features_of

_REMEMBERED_VECTORS = 4096
_WORDS_BETWEEN_PAUSES = 16
_NEIGHBOURS_SHOWN = 3

Source = Literal["lexicon", "encoder", "parts", "unsure"]


class Association(NamedTuple):
    probabilities: Floats
    source: Source
    leaned_on: Sequence[int]
    """The rows of the known words behind it."""
    vector: Floats | None = None
    """The encoder's, if it was asked."""


class Associations:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._encoded: OrderedDict[str, tuple[Future[Floats], int]] = OrderedDict()

    async def of(
        self,
        lexicon: Lexicon,
        language: Language,
        words: Sequence[tuple[str, str | None]],
        timeout: float | None,
    ) -> list[Association]:
        """One for each (word, topic). After `timeout` seconds, the encoder is done without."""
        found = []
        for word, topic in words:
            found.append(look_up(lexicon, language, word, topic))
            await _pause_after(len(found))
        unseen = [word for (word, _), entry in zip(words, found, strict=True) if entry is None]
        vectors = await self.vectors(unseen, timeout)
        answers = []
        for (word, _), entry in zip(words, found, strict=True):
            answers.append(entry or infer(lexicon, language, word, vectors.get(word)))
            await _pause_after(len(answers))
        return answers

    async def embedding(
        self, lexicon: Lexicon, language: Language, text: str, timeout: float | None
    ) -> Floats | None:
        """The text in the space of the lexicon's embeddings, if that can be told."""
        if (row := lexicon.index.find(text, language)) is not None:
            return np.asarray(lexicon.embeddings[row])
        vector = (await self.vectors([text], timeout)).get(text)
        if vector is None:
            return lexicon.known_embedding(text, language)
        return lexicon.projection(vector)

    async def vectors(self, texts: Sequence[str], timeout: float | None) -> dict[str, Floats]:
        """Those that the encoder gives in time. Seats that ask for one text share the work."""
        texts = list(dict.fromkeys(texts))
        if new := [text for text in texts if not self._is_coming(text)]:
            batch = self._encoder.encode(new)
            self._encoded.update((text, (batch, index)) for index, text in enumerate(new))
        wanted = {text: self._encoded[text] for text in texts}
        while len(self._encoded) > _REMEMBERED_VECTORS:
            self._encoded.popitem(last=False)
        if pending := {batch for batch, _ in wanted.values() if not batch.done()}:
            await asyncio.wait(map(_when_done, pending), timeout=timeout)
        return {
            text: batch.result()[index]
            for text, (batch, index) in wanted.items()
            if batch.done() and not batch.exception()
        }

    def _is_coming(self, text: str) -> bool:
        """False too for a text that failed, since the encoder may have recovered."""
        if text not in self._encoded:
            return False
        batch, _ = self._encoded[text]
        return not (batch.done() and batch.exception())


def look_up(
    lexicon: Lexicon, language: Language, word: str, topic: str | None
) -> Association | None:
    row = lexicon.index.find(word, language)
    if row is None:
        return None
    # In `select` mode the topic is the word itself, and says nothing about its sense.
    context = None if topic == word else topic
    return Association(lexicon.in_context(row, context, language), "lexicon", [row])


def infer(lexicon: Lexicon, language: Language, text: str, vector: Floats | None) -> Association:
    """For a text with no entry."""
    parts = lexicon.index.parts(text, language)
    if vector is None:
        if parts:
            return Association(lexicon.blend(parts), "parts", parts[:_NEIGHBOURS_SHOWN])
        return Association(lexicon.unsure, "unsure", [])
    phrases, cosines = lexicon.phrases, lexicon.cosines(lexicon.projection(vector))
    guessed = phrases.network(features_of(vector, lexicon.probabilities[parts]))
    voters, says = phrases.votes(
        text, cosines, np.einsum("rc,c->r", lexicon.probabilities, guessed)
    )
    probabilities = (guessed + says @ lexicon.probabilities[voters]) / (1 + says.sum())
    near = [*voters[:1].tolist(), *lexicon.nearest(cosines, 4 * _NEIGHBOURS_SHOWN, language)]
    alike = [row for row in near if lexicon.probabilities[row].argmax() == probabilities.argmax()]
    shown = list(dict.fromkeys(alike or near))[:_NEIGHBOURS_SHOWN]
    return Association(probabilities, "encoder", shown, vector)


def _when_done(batch: Future[Floats]) -> asyncio.Future[Floats]:
    waiting = asyncio.wrap_future(batch)
    # The failure is read from the batch itself; this keeps asyncio from logging it too.
    waiting.add_done_callback(lambda done: done.cancelled() or done.exception())
    return waiting


async def _pause_after(count: int) -> None:
    if count % _WORDS_BETWEEN_PAUSES == 0:
        await asyncio.sleep(0)
