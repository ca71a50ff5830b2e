"""Words that could be said for a topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matchme_embeddings.lexicon import Lexicon
from matchme_embeddings.network import Floats
from matchme_embeddings.spelling import variants

_OBSCURITY = 0.1
"""What the last word under a topic loses against the first, which is the best known."""
_RELATED_WORDS = 40


@dataclass(frozen=True)
class Candidates:
    words: Sequence[str]
    spreads: Floats
    fitness: Floats
    """Up to 1, for a well-known word that plainly fits the topic."""


def listed_under(lexicon: Lexicon, topic: str) -> Candidates | None:
    number = lexicon.topic_number(topic)
    if number is None:
        return None
    senses = np.flatnonzero(lexicon.sense_topics == number)
    return _of_senses(lexicon, senses, np.linspace(1, 1 - _OBSCURITY, len(senses)))


def related_to(lexicon: Lexicon, topic: str, place: Floats | None) -> Candidates:
    """For a table's own topic: listed words that lie near it, under topics that lie near it."""
    likeness = lexicon.fame[lexicon.sense_rows] / 10
    if place is not None:
        likeness = lexicon.likeness(place)[lexicon.sense_rows]
        likeness += lexicon.topic_likeness(topic, place)[lexicon.sense_topics]
    itself = variants(topic)
    nearest = np.argsort(-likeness)[:_RELATED_WORDS]
    senses = nearest[[lexicon.keys[row] not in itself for row in lexicon.sense_rows[nearest]]]
    return _of_senses(lexicon, senses, np.exp(1.5 * (likeness[senses] - likeness[senses[0]])))


def _of_senses(lexicon: Lexicon, senses: np.ndarray, fitness: np.ndarray) -> Candidates:
    words = [lexicon.sense_words[sense] for sense in senses.tolist()]
    return Candidates(words, lexicon.sense_spreads[senses], fitness.astype(np.float32))
