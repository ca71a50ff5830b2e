"""From a deck's labels to its lexicon."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from matchme_embeddings.arrays import Floats, sharpened
from matchme_embeddings.encoder.model import MODEL, REVISION
from matchme_embeddings.lexicon.index import WordIndex, language_of
from matchme_embeddings.lexicon.lexicon import Lexicon, Projection, Senses
from matchme_embeddings.lexicon.phrases import PhraseModel, features_of, stems
from matchme_embeddings.lexicon.topics import Topics
from matchme_embeddings.training.indexing import SAME_SENSE, Word, build_index, group_entries
from matchme_embeddings.training.labels import (
    Category,
    Entry,
    hash_of,
    read_lookalikes,
    read_plain_words,
)
from matchme_embeddings.training.network import held_out_guesses, train
from matchme_embeddings.training.vector_cache import cached_vectors

# Set by looking at people's picks, the same for every word and deck.
NETWORK_SHARE = 0.35
LOOKALIKE_SHARE = 0.2
SHARPNESS = 1.1
PRIOR_DISCOUNT = 0.25
"""Labels fall back on a few safe cards more often than people do, so those are discounted."""

_DIMENSIONS = 128


def fit(deck: str, entries: Sequence[Entry], categories: Sequence[Category]) -> Lexicon:
    cards = [card.word for card in read_lookalikes(deck)]
    words = group_entries(entries)
    index = build_index(words)
    labels = np.array([_general_label(word, cards) for word in words])
    spill = _spill_to_lookalikes(deck, cards, labels)
    labels = labels @ spill

    vectors = cached_vectors([word[0].word for word in words])
    features = _features(words, index, vectors, labels)
    network = train(features, labels)
    second_opinions = held_out_guesses(features, labels)
    # The network mostly misreads an indirect clue, so it has no say in one that is labelled.
    is_direct = np.array([[not word[0].theme] for word in words], np.float32)
    precedents = np.flatnonzero([" " in word[0].word for word in words]).astype(np.int32)

    projection = _principal_axes(vectors)
    listed = _listed_topics(entries)
    senses = _senses(listed, words, cards, spill, labels, second_opinions)
    discount = labels.mean(0) ** -PRIOR_DISCOUNT
    bias = (network.output_bias + np.log(discount)) * SHARPNESS
    sharper = replace(network, output=network.output * SHARPNESS, output_bias=bias)
    return Lexicon(
        labels_hash=hash_of(read_lookalikes(deck), entries, categories),
        encoder=f"{MODEL}@{REVISION}",
        cards=cards,
        words=[word[0].word for word in words],
        index=index,
        probabilities=_adjusted(_blended(labels, second_opinions, is_direct), discount),
        stored_embeddings=_as_bytes(projection(vectors)),
        projection=projection,
        senses=replace(senses, probabilities=_adjusted(senses.probabilities, discount)),
        topics=_topics(listed, categories, projection),
        phrases=PhraseModel(
            network=sharper,
            precedents=precedents,
            precedent_stems=[" ".join(sorted(stems(words[row][0].word))) for row in precedents],
        ),
    )


def _features(words: Sequence[Word], index: WordIndex, vectors: Floats, labels: Floats) -> Floats:
    """As if each text had no entry of its own, like those that the network will meet."""
    features = []
    for row, (word, vector) in enumerate(zip(words, vectors, strict=True)):
        parts = index.parts(word[0].word, language_of(word[0].language), without=row)
        features.append(features_of(vector, labels[parts]))
    return np.array(features, np.float32)


def _general_label(word: Word, cards: list[str]) -> Floats:
    if word[0].topic:
        return np.asarray(np.mean([entry.probabilities(cards) for entry in word], 0), np.float32)
    return _sense_label(word[0], word, cards)


def _sense_label(entry: Entry, word: Word, cards: list[str]) -> Floats:
    """The entry's own label, steadied by the word's other labels for the same sense."""
    labels = np.array([other.probabilities(cards) for other in word], np.float32)
    own = np.array(entry.probabilities(cards), np.float32)
    agreeing = labels[np.minimum(labels, own).sum(1) >= SAME_SENSE]
    return np.asarray((agreeing.sum(0) + own / 2) / (len(agreeing) + 0.5), np.float32)


def _spill_to_lookalikes(deck: str, cards: list[str], labels: Floats) -> Floats:
    """Moves a little of each card's share to those that look like it, or often stand beside it.

    People differ more than labels allow, and the first choice is often missing from the hand.
    """
    beside = labels.T @ labels + 1e-6
    np.fill_diagonal(beside, 0)
    lookalikes = [card.probabilities(cards) for card in read_lookalikes(deck)]
    next_best = (sharpened(beside, 1) + lookalikes) / 2
    spill = (1 - LOOKALIKE_SHARE) * np.eye(len(beside)) + LOOKALIKE_SHARE * next_best
    return np.asarray(spill, np.float32)


def _blended(labels: Floats, second_opinions: Floats, say: Floats) -> Floats:
    return np.asarray(labels + say * NETWORK_SHARE * (second_opinions - labels), np.float32)


def _adjusted(probabilities: Floats, discount: Floats) -> Floats:
    return sharpened(probabilities * discount, SHARPNESS)


def _listed_topics(entries: Sequence[Entry]) -> list[list[Entry]]:
    listed = defaultdict(list)
    for entry in entries:
        if entry.topic:
            listed[entry.language, entry.topic].append(entry)
    return list(listed.values())


def _senses(
    listed: list[list[Entry]],
    words: Sequence[Word],
    cards: list[str],
    spill: Floats,
    labels: Floats,
    second_opinions: Floats,
) -> Senses:
    row_of = {entry: row for row, word in enumerate(words) for entry in word}
    senses = [(topic, entry) for topic, entries in enumerate(listed) for entry in entries]
    rows = np.array([row_of[entry] for _, entry in senses], np.int32)
    own = np.array([_sense_label(e, words[row_of[e]], cards) for _, e in senses]) @ spill
    # The network knows a word's usual sense, so it has less say in any other.
    usualness = np.minimum(own, labels[rows]).sum(1, keepdims=True)
    topics = np.array([topic for topic, _ in senses], np.int32)
    return Senses(rows, topics, _blended(own, second_opinions[rows], usualness**2))


def _topics(
    listed: list[list[Entry]], categories: Sequence[Category], projection: Projection
) -> Topics:
    topics = [
        *(Category(e[0].language, (e[0].topic,), tuple(x.word for x in e)) for e in listed),
        *categories,
    ]
    names = [(number, name) for number, topic in enumerate(topics) for name in topic.names]
    return Topics(
        languages=[topic.language for topic in topics],
        members=["\n".join(topic.members) for topic in topics],
        labelled=len(listed),
        names=[name for _, name in names],
        topic_of_name=np.array([number for number, _ in names], np.int32),
        name_embeddings=_as_bytes(projection(cached_vectors([name for _, name in names]))),
        plain_words=read_plain_words(),
    )


def _principal_axes(vectors: Floats) -> Projection:
    _, axes = np.linalg.eigh(np.cov(vectors.T))
    return Projection(vectors.mean(0), axes[:, ::-1][:, :_DIMENSIONS].astype(np.float32))


def _as_bytes(embeddings: Floats) -> NDArray[np.int8]:
    return np.asarray(np.round(127 * embeddings), np.int8)
