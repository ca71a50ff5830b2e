"""Telling whether two logs hold the same picks, however their rows were ordered or saved."""

from collections.abc import Callable, Hashable
from hashlib import blake2b
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from matchme_eval.logs.picks import Column, Mask, Picks, rank_in_run

T = TypeVar("T", bound=Hashable)
Fingerprints = NDArray[np.uint64]

# Any odd number makes a multiplication that loses no bits.
_ODD = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(picks: Picks, *columns: Column[str]) -> Fingerprints:
    """A 64-bit hash of each pick's deck, language, word and card, and of its cells in `columns`.

    Community files store these, so the method cannot change.
    """
    result = _hashed(picks.word, "\t".join) + picks.card.astype(np.uint64)
    for column in columns:
        result = result * _ODD
        result = (result ^ (result >> np.uint64(32))) + _hashed(column, str)
    return result


def found_in(wanted: Fingerprints, stock: Fingerprints) -> Mask:
    """Which of `wanted` are in `stock`. One that is there twice is found only twice."""
    order, stock = np.argsort(wanted, kind="stable"), np.sort(stock)
    ordered, found = wanted[order], np.empty(len(wanted), bool)
    copies = np.searchsorted(stock, ordered, "right") - np.searchsorted(stock, ordered)
    found[order] = rank_in_run(ordered) < copies
    return found


def _hashed(column: Column[T], text: Callable[[T], str]) -> Fingerprints:
    digests = (blake2b(text(v).encode(errors="replace"), digest_size=8) for v in column.values)
    return np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")[column.codes]
