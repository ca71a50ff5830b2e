"""From any word to a spread over the cards, by the best way that is open."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Literal, NamedTuple

from matchme_embeddings.encoder import Encoder
from matchme_embeddings.lexicon import Lexicon
from matchme_embeddings.network import Floats
from matchme_embeddings.spelling import is_readable, spelled_out

_REMEMBERED_VECTORS = 2048
_WORDS_BETWEEN_PAUSES = 16
_NEIGHBOURS_SHOWN = 3

Source = Literal["lexicon", "encoder", "parts", "unsure"]


class Association(NamedTuple):
    spread: list[float]
    source: Source
    leaned_on: tuple[str, ...]


class Associations:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._encoded: OrderedDict[str, tuple[Future[Floats], int]] = OrderedDict()

    async def of(
        self, lexicon: Lexicon, words: Sequence[tuple[str, str | None]], timeout: float | None
    ) -> list[Association]:
        """One for each (word, topic). After `timeout` seconds, the encoder is done without."""
        found: list[Association | str] = []
        for word, topic in words:
            row = await _find(lexicon, word)
            if row is None:
                found.append(spelled_out(word))
            else:
                spread = lexicon.spread(row, topic)
                found.append(_association(lexicon, spread, "lexicon", [row]))
            await _pause_after(len(found))
        vectors = await self._vectors([text for text in found if isinstance(text, str)], timeout)
        answers = []
        for item in found:
            answers.append(
                _unseen(lexicon, item, vectors.get(item)) if isinstance(item, str) else item
            )
            await _pause_after(len(answers))
        return answers

    async def place(self, lexicon: Lexicon, text: str, timeout: float | None) -> Floats | None:
        """Where the text lies among the lexicon's words, if that can be told."""
        if (row := await _find(lexicon, text)) is not None:
            return lexicon.known_place(lexicon.words[row])
        vector = (await self._vectors([text], timeout)).get(text)
        return lexicon.known_place(text) if vector is None else lexicon.place(vector)

    async def _vectors(self, texts: list[str], timeout: float | None) -> dict[str, Floats]:
        """Seats that ask about one word share one encoding, even while it is under way."""
        texts = [text for text in dict.fromkeys(texts) if is_readable(text)]
        if new := [text for text in texts if text not in self._encoded]:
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


async def _find(lexicon: Lexicon, word: str) -> int | None:
    row = lexicon.find_spelled(word)
    # The first search for a typo reads dictionaries, which would hold up every table.
    return await asyncio.to_thread(lexicon.find, spelled_out(word)) if row is None else row


def _when_done(batch: Future[Floats]) -> asyncio.Future[Floats]:
    waiting = asyncio.wrap_future(batch)
    # The failure is read from the batch itself; this keeps asyncio from logging it too.
    waiting.add_done_callback(lambda done: done.cancelled() or done.exception())
    return waiting


async def _pause_after(count: int) -> None:
    if count % _WORDS_BETWEEN_PAUSES == 0:
        await asyncio.sleep(0)


def _unseen(lexicon: Lexicon, text: str, vector: Floats | None) -> Association:
    if vector is not None:
        spread = lexicon.network.spreads(vector)
        near = lexicon.nearest(lexicon.place(vector), 4 * _NEIGHBOURS_SHOWN)
        alike = [row for row in near if lexicon.spreads[row].argmax() == spread.argmax()]
        return _association(lexicon, spread, "encoder", (alike or near)[:_NEIGHBOURS_SHOWN])
    if rows := lexicon.parts(text):
        return _association(lexicon, lexicon.blend(rows), "parts", rows[:_NEIGHBOURS_SHOWN])
    return _association(lexicon, lexicon.unsure, "unsure", [])


def _association(lexicon: Lexicon, spread: Floats, source: Source, rows: list[int]) -> Association:
    shares = spread.tolist()
    total = sum(shares)
    return Association([s / total for s in shares], source, tuple(lexicon.words[r] for r in rows))
