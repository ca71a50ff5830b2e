"""The `default` teammate: the lexicon for known words, the encoder for the rest."""

from collections.abc import Callable, Collection, Sequence

from matchme.game.cards import Deck
from matchme.teammates.interface import GAME_TIMEOUT, Cue, Guess, Teammate
from matchme_embeddings.associations import Associations
from matchme_embeddings.encoder import Encoder
from matchme_embeddings.lexicon import Lexicon, shipped_lexicon


class DefaultTeammate(Teammate):
    def __init__(
        self, encoder: Encoder, lexicon_for: Callable[[str], Lexicon] = shipped_lexicon
    ) -> None:
        self.associations = Associations(encoder)
        self.lexicon_for = lexicon_for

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
