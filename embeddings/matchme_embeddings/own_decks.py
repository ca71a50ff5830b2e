"""Carrying what the colour lexicon knows over to a deck that has no labels."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from matchme.decks import load_deck
from matchme.game.cards import Deck
from matchme_embeddings.arrays import Floats, sharpened, softmax
from matchme_embeddings.lexicon.lexicon import Lexicon

LENDER = "color"
"""The deck whose lexicon serves every deck without one."""

_COLOUR_BLUR = 0.06
"""The distance in Oklab at which a colour passes on 1/e as much to a card."""
_MEANING_SCALE = 12.0
_NAME_SCALE_IN_A_PALETTE = 5.0


@dataclass(frozen=True, eq=False)
class Transfer:
    """From a word's colours and its embedding to its probabilities over the own deck's cards."""

    from_colours: Floats | None
    """For a palette: a row for each of the lender's colours, with what it gives to each card."""
    names: Floats
    """The embedding of each card's name."""

    def __call__(self, colours: Floats, embeddings: Floats) -> Floats:
        cosines = embeddings @ self.names.T
        if self.from_colours is None:
            return softmax(_MEANING_SCALE * cosines)
        # The names tell Navy from Cobalt, which are the same Blue to the lender.
        return sharpened(
            colours @ self.from_colours * np.exp(_NAME_SCALE_IN_A_PALETTE * cosines), 1
        )


def transfer_to(deck: Deck, lexicon: Lexicon, names: Floats) -> Transfer:
    if any(card.glyph for card in deck.cards):
        return Transfer(None, names)
    theirs = np.array([_oklab(load_deck(LENDER).card(card).ink) for card in lexicon.cards])
    ours = np.array([_oklab(card.ink) for card in deck.cards])
    distances = np.linalg.norm(theirs[:, None] - ours, axis=-1).astype(np.float32)
    # A colour goes to its nearest cards. Several near ones do not dilute each other, or a deck
    # with three blues would never play one.
    nearness = np.exp((distances.min(1, keepdims=True) - distances) / _COLOUR_BLUR)
    return Transfer(nearness / np.sqrt(nearness.sum(1, keepdims=True)), names)


@cache
def _oklab(ink: str) -> list[float]:
    """With lightness at half its weight: people call a pale and a dark green both green."""
    from coloraide import Color

    lightness, a, b = Color(ink).convert("oklab").coords()
    return [lightness / 2, a, b]
