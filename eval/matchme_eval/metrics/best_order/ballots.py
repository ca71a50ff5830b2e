"""Picks reduced to what bears on the order of cards."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from matchme_eval.logs.picks import Floats, Ints, Mask, Picks, sum_by


@dataclass(frozen=True)
class Ballots:
    """Distinct picks, sorted by group."""

    group: Ints
    card: Ints
    rivals: Mask
    """The other cards in hand that anyone in the group picked."""
    weight: Floats

    def __getitem__(self, rows: Mask | slice) -> "Ballots":
        return Ballots(self.group[rows], self.card[rows], self.rivals[rows], self.weight[rows])


def contested_ballots(picks: Picks, group: Ints, picked: Mask, weight: Floats) -> Ballots:
    """Those of groups whose hands differ in the cards that were picked."""
    lacks = (as_bits(picked)[group] & ~as_bits(picks.holds)[picks.hand.codes]) > 0
    rows = np.flatnonzero(np.bincount(group[lacks], minlength=len(picked))[group])
    shape = (len(picked), *picks.holds.shape)
    keys = np.ravel_multi_index((group[rows], picks.hand.codes[rows], picks.card[rows]), shape)
    distinct, ballot = np.unique(keys, return_inverse=True)
    group, hand, card = np.unravel_index(distinct, shape)
    rivals = picks.holds[hand] & picked[group]
    rivals[np.arange(len(card)), card] = False
    return Ballots(group, card, rivals, sum_by(ballot, weight[rows]))[np.asarray(rivals.any(1))]


def as_bits(cards: Mask) -> NDArray[np.uint64]:
    """Each row as one number."""
    packed = np.packbits(cards, axis=1, bitorder="little")
    return np.pad(packed, [(0, 0), (0, 8 - packed.shape[1])]).view("<u8")[:, 0]
