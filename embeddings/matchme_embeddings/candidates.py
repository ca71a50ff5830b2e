"""Words that could be said for a topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matchme_embeddings.lexicon import NAMED_TOPIC, Lexicon
from matchme_embeddings.network import Floats
from matchme_embeddings.spelling import phrases_in, variants

_OBSCURITY = 0.1
"""What the last word under a topic loses against the first, which is the best known."""
_RELATED_WORDS = 16
_WELL_KNOWN_ZIPF = 3.0
_TOPIC_WEIGHT = 0.4
_NAMED_TOPIC_BONUS = 0.3
_UNLISTED_LIKENESS = 0.2
_STRICTNESS = 3.0


@dataclass(frozen=True)
class Candidates:
    words: Sequence[str]
    probabilities: Floats
    familiarity: Floats | float
    """Up to 1, for a well-known word that plainly fits the topic."""


def listed_under(lexicon: Lexicon, topic: str) -> Candidates | None:
    number = lexicon.topic_number(topic)
    if number is None:
        return None
    senses = np.flatnonzero(lexicon.sense_topics == number)
    words = [lexicon.sense_words[sense] for sense in senses.tolist()]
    fitness = np.linspace(1, 1 - _OBSCURITY, len(senses), dtype=np.float32)
    return Candidates(words, lexicon.sense_spreads[senses], fitness)


def related_to(lexicon: Lexicon, topic: str, place: Floats | None, used: set[str]) -> Candidates:
    """For a table's own topic: known words that lie near it, best if listed under one like it."""
    under_topic = np.where(lexicon.fame >= _WELL_KNOWN_ZIPF, _UNLISTED_LIKENESS, -np.inf)
    listed = lexicon.topic_likeness(topic, place)[lexicon.sense_topics]
    np.maximum.at(under_topic, lexicon.sense_rows, listed)
    if place is None:
        # With no idea of the topic, any word that is clear for its card will do.
        likeness = lexicon.spreads.max(1) + under_topic
    else:
        likeness = lexicon.likeness(place) + _TOPIC_WEIGHT * under_topic
        likeness[under_topic >= NAMED_TOPIC] += _NAMED_TOPIC_BONUS
    echoes = {key for phrase in (topic, *phrases_in(topic)) for key in variants(phrase)}
    likeness[lexicon.rows_of(used | echoes)] = -np.inf
    rows = np.argsort(-likeness)[:_RELATED_WORDS].tolist()
    return Candidates(
        [lexicon.words[row] for row in rows],
        np.array([lexicon.spread(row, topic) for row in rows]),
        np.exp(_STRICTNESS * (likeness[rows] - likeness[rows[0]])).astype(np.float32),
    )
