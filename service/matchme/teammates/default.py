"""The `default` teammate: the lexicon for known words, the encoder for the rest."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from matchme.game.cards import Deck
from matchme.teammates.interface import GAME_TIMEOUT, Cue, Guess, Teammate
from matchme_embeddings.associations import Associations
from matchme_embeddings.candidates import Candidates, listed_under
from matchme_embeddings.encoder import Encoder
from matchme_embeddings.lexicon import Lexicon, shipped_lexicon
from matchme_embeddings.network import Floats


class DefaultTeammate(Teammate):
    def __init__(
        self, encoder: Encoder, lexicon_for: Callable[[str], Lexicon] = shipped_lexicon
    ) -> None:
        self.associations = Associations(encoder)
        self.lexicon_for = lexicon_for
        self._encoder = encoder

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        lexicon = self.lexicon_for(deck.id)
        timeout = min((cue.timeout for cue in cues if cue.timeout is not None), default=None)
        found = await self.associations.of(lexicon, [cue[:2] for cue in cues], timeout)
        return [
            Guess(dict(zip(lexicon.cards, spread, strict=True)), source, leaned_on)
            for spread, source, leaned_on in found
        ]

    def knows(self, deck: Deck, word: str) -> bool:
        return self.lexicon_for(deck.id).find(word) is not None

    def known(self, deck: Deck, word: str) -> Guess | None:
        """The lexicon's answer, with no wait."""
        lexicon = self.lexicon_for(deck.id)
        if (row := lexicon.find(word)) is None:
            return None
        return Guess(
            dict(zip(lexicon.cards, lexicon.spreads[row].tolist(), strict=True)), "lexicon"
        )

    def can_read(self, deck: Deck, word: str) -> bool:
        """False while the word needs an encoder that is still on its way."""
        return self._encoder.state != "loading" or self.knows(deck, word)

    async def candidates(self, deck: Deck, topic: str) -> Candidates | None:
        """True examples of the topic, not yet checked against the ban."""
        return listed_under(self.lexicon_for(deck.id), topic)

    def vocabulary(self, deck: Deck) -> Candidates:
        """Well-known words that suit a family."""
        lexicon = self.lexicon_for(deck.id)
        rows = np.unique(lexicon.sense_rows)
        return Candidates([lexicon.words[row] for row in rows], lexicon.spreads[rows], 1.0)

    async def affinity(self, deck: Deck, words: Sequence[str], interest: str) -> Floats:
        """Each word's cosine to an interest such as "animals"; 0 for an unknown word."""
        lexicon = self.lexicon_for(deck.id)
        place = lexicon.known_place(interest)
        found = [lexicon.known_place(word) for word in words]
        cosines = [0 if at is None or place is None else at @ place for at in found]
        return np.array(cosines, np.float32)

    async def examples(
        self, deck: Deck, word: str, count: int, skip: Collection[str] = ()
    ) -> list[tuple[str, dict[str, float]]]:
        """The entries nearest to the word, nearest first, without any form of a word in `skip`."""
        lexicon = self.lexicon_for(deck.id)
        place = await self.associations.place(lexicon, word, GAME_TIMEOUT)
        if place is None:
            return []
        skipped = {key for text in skip for key in lexicon.keys_for(text)}
        return [
            (
                lexicon.words[row],
                dict(zip(lexicon.cards, lexicon.spreads[row].tolist(), strict=True)),
            )
            for row in lexicon.nearest(place, count, skipped)
        ]
