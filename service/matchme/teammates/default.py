"""The `default` teammate: the lexicon for known words, the encoder for the rest."""

from collections.abc import Callable, Collection, Sequence

from matchme.game.cards import Deck
from matchme.teammates.interface import GAME_TIMEOUT, Cue, Guess, Teammate
from matchme_embeddings.arrays import Floats
from matchme_embeddings.associations import Associations
from matchme_embeddings.candidates import Candidates
from matchme_embeddings.deck_reader import DeckReader, Reading
from matchme_embeddings.encoder import Encoder
from matchme_embeddings.encoder.model import MODEL, REVISION
from matchme_embeddings.lexicon.lexicon import Lexicon, fitted_hash, shipped_lexicon

_REMEMBERED_DECKS = 64


class DefaultTeammate(Teammate):
    def __init__(
        self, encoder: Encoder, lexicon_for: Callable[[str], Lexicon] = shipped_lexicon
    ) -> None:
        self._encoder, self._lexicon_for = encoder, lexicon_for
        self._associations = Associations(encoder)
        self._readers: dict[Deck, DeckReader] = {}

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        timeout = min((cue.timeout for cue in cues if cue.timeout is not None), default=None)
        readings = await self._reader(deck).read([(cue.word, cue.topic) for cue in cues], timeout)
        return [_as_guess(deck, reading) for reading in readings]

    def provenance(self) -> dict[str, object]:
        return {"encoder": f"{MODEL}@{REVISION}", "sha256": {"default teammate": fitted_hash()}}

    def known(self, deck: Deck, word: str) -> Guess | None:
        """The lexicon's answer, with no wait."""
        reading = self._reader(deck).known(word)
        return reading and _as_guess(deck, reading)

    def knows(self, deck: Deck, word: str) -> bool:
        return self._reader(deck).known(word) is not None

    def can_read(self, deck: Deck, word: str) -> bool:
        """False while the word needs an encoder that is still being downloaded."""
        return self._encoder.downloaded is None or self.knows(deck, word)

    async def candidates(self, deck: Deck, topic: str) -> Candidates | None:
        """True examples of the topic, not yet checked against the ban."""
        timeout = GAME_TIMEOUT if self._encoder.downloaded is None else 0
        return await self._reader(deck).examples_of(topic, timeout)

    def vocabulary(self, deck: Deck) -> Candidates:
        """Well-known words that suit a family."""
        return self._reader(deck).vocabulary

    async def affinity(self, deck: Deck, words: Sequence[str], interest: str) -> Floats:
        """Each word's cosine to an English interest such as "animals"."""
        return self._reader(deck).affinity(words, interest)

    async def examples(
        self, deck: Deck, word: str, count: int, skip: Collection[str] = ()
    ) -> list[tuple[str, dict[str, float]]]:
        """The entries nearest to the word, nearest first, without any form of a word in `skip`."""
        near = await self._reader(deck).neighbours(word, count, skip, GAME_TIMEOUT)
        return [
            (word, dict(zip(deck.card_ids, row, strict=True)))
            for word, row in zip(near.words, near.probabilities.tolist(), strict=True)
        ]

    def _reader(self, deck: Deck) -> DeckReader:
        if deck not in self._readers:
            if len(self._readers) >= _REMEMBERED_DECKS:
                self._readers.clear()
            self._readers[deck] = DeckReader(deck, self._associations, self._lexicon_for)
        return self._readers[deck]


def _as_guess(deck: Deck, reading: Reading) -> Guess:
    weights = reading.probabilities.tolist()
    total = sum(weights)
    probabilities = {card: p / total for card, p in zip(deck.card_ids, weights, strict=True)}
    return Guess(probabilities, reading.source, reading.leaned_on)
