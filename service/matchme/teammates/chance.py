"""The `random` teammate: the floor for every benchmark."""

from collections.abc import Sequence

from matchme.game.cards import Deck
from matchme.teammates.interface import CHANCE, Cue, Guess, Teammate


class RandomTeammate(Teammate):
    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        return [Guess(dict.fromkeys(deck.card_ids, 1 / len(deck.cards)), CHANCE)] * len(cues)
