"""The words of a daily game."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from matchme.game.cards import Deck
from matchme.game.clues import card_named_in
from matchme.game.text import fold
from matchme.teammates.bot.characters import CLOSE_CALL
from matchme.teammates.bot.speech import capitalized
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import Clue
from matchme_embeddings.candidates import Candidates

_EASIEST, _MOST_CONTESTED = 0.9, 0.45
"""The share of people expected to agree on the first word, and on the last."""
_SHORTLIST = 80
_LEEWAY = 0.1
"""A word is shortlisted only if it fits the turn nearly as well as the best one."""
_ENOUGH_PRINTED_WORDS = 300
_OUT_OF_HAND_PENALTY = 0.5
"""A word is contested when cards in hand compete for it, not when its card is missing."""
_OBSCURITY_PENALTY = 0.2


def daily_words(
    default: DefaultTeammate,
    deck: Deck,
    hand: Sequence[str],
    rng: Random,
    picks: Mapping[str, int] | None = None,
    turns: int = 5,
) -> list[Clue]:
    """From easy to contested, each for a different card, so that the game can be won.

    `picks` counts the picks on record for each folded word. Those with fewest are preferred.
    """
    vocabulary = _printed_words(default, deck) or default.vocabulary(deck)
    in_hand = vocabulary.probabilities[:, [deck.card_ids.index(card) for card in hand]]
    cards, held = in_hand.argmax(1), in_hand.sum(1) + 1e-9
    agreement = in_hand.max(1) / held
    flaws = _OUT_OF_HAND_PENALTY * (1 - held) + _OBSCURITY_PENALTY * (1 - vocabulary.familiarity)
    # Where tastes could split the bots, no card of the player's would match.
    flaws += np.sort(in_hand, 1)[:, -2] >= CLOSE_CALL * in_hand.max(1)
    chosen: list[Clue] = []
    for target in np.linspace(_EASIEST, _MOST_CONTESTED, turns):
        is_spent = np.isin(cards, [hand.index(clue.card) for clue in chosen])
        misfit = np.abs(agreement - target) + flaws + is_spent
        size = np.clip((misfit <= misfit.min() + _LEEWAY).sum(), turns, _SHORTLIST)
        shortlist = [
            Clue(
                capitalized(vocabulary.words[row]),
                hand[cards[row]],
                round(float(agreement[row]), 3),
            )
            for row in np.argsort(misfit, kind="stable")[:size]
            if not card_named_in(vocabulary.words[row], deck)
        ]
        rng.shuffle(shortlist)
        said = {fold(clue.word) for clue in chosen}
        fresh = (clue for clue in shortlist if fold(clue.word) not in said)
        chosen.append(min(fresh, key=lambda clue: (picks or {}).get(fold(clue.word), 0)))
    return sorted(chosen, key=lambda clue: -clue.confidence)


def _printed_words(default: DefaultTeammate, deck: Deck) -> Candidates | None:
    """The words of a deck that is played by choosing them, if it has enough.

    They make sense alone. The examples listed under them, such as "Suckers", may not.
    """
    if deck.clue_mode != "select":
        return None
    cards = (card for side in deck.subjects.values() for card in side)
    printed = sorted({topic.text for card in cards for topic in card.topics if not topic.special})
    known = {word: guess for word in printed if (guess := default.known(deck, word))}
    if len(known) < _ENOUGH_PRINTED_WORDS:
        return None
    rows = [[guess.probabilities[card] for card in deck.card_ids] for guess in known.values()]
    return Candidates(list(known), np.array(rows, np.float32), 1.0)
