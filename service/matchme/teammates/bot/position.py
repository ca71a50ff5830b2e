"""How good each clue is for a hand, after the words said so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from matchme.game.cards import Deck
from matchme.game.clues import card_named_in
from matchme.teammates.bot.speech import capitalized
from matchme.teammates.interface import Clue
from matchme_embeddings.arrays import Floats
from matchme_embeddings.candidates import Candidates


class Position:
    def __init__(self, deck: Deck, hand: Sequence[str], said: Candidates | None = None) -> None:
        self._deck = deck
        self._in_hand = np.array([card in hand for card in deck.card_ids], np.float32)
        self._still_held: Floats | float = (1 - said.probabilities).prod(0) if said else 1.0
        """The chance that another player has not spent each card on an earlier word."""
        earlier = said.words if said else ()
        self._said = {key for word in earlier for key in deck.language.forms(word)}

    def ranked(self, candidates: Candidates) -> Iterator[Clue]:
        """Best first. A clue's confidence is the chance that another player matches our card."""
        held = (candidates.probabilities + 1e-9) * self._in_hand
        cards = held.argmax(1)
        ours = (held * self._still_held)[np.arange(len(held)), cards]
        # When people's first choice is not in hand, only some of them come over to our card.
        chances = ours / np.sqrt(held.sum(1)) * candidates.familiarity
        for index in np.argsort(-chances, kind="stable"):
            card = self._deck.card_ids[cards[index]]
            yield Clue(candidates.words[index], card, round(float(chances[index]), 3))

    def sayable(self, candidates: Candidates | None, topic: str) -> Iterator[Clue]:
        """Like `ranked`, without a word that names a card, repeats another or echoes the topic."""
        taken = {*self._said, self._deck.language.key(topic)}
        for clue in self.ranked(candidates) if candidates else ():
            forms = _forms_if_legal(self._deck, clue.word)
            if forms and taken.isdisjoint(forms):
                taken.add(forms[0])
                yield replace(clue, word=capitalized(clue.word))


@lru_cache(maxsize=16384)
def _forms_if_legal(deck: Deck, word: str) -> tuple[str, ...]:
    return () if card_named_in(word, deck) else tuple(deck.language.forms(word))
