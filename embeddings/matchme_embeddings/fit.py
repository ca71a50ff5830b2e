"""Rebuild the fitted lexicons from the text files: `python -m matchme_embeddings.fit`."""

import sys
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from wordfreq import zipf_frequency

from matchme_embeddings.lexicon import FITTED, Lexicon, unit
from matchme_embeddings.network import Floats, sharpened
from matchme_embeddings.source import (
    LEXICON,
    Entry,
    LexiconError,
    hash_of,
    read_cards,
    read_entries,
    read_lookalikes,
)
from matchme_embeddings.spelling import is_readable, key_of
from matchme_embeddings.training import held_out_spreads, train
from matchme_embeddings.vector_cache import cached_vectors

# Set by looking at people's picks, the same for every word and deck.
NETWORK_SHARE = 0.35
LOOKALIKE_SHARE = 0.2
SHARPNESS = 1.1

_PLACE_DIMENSIONS = 160
_SAME_SENSE = 0.55
"""Two labels that overlap this much are taken as two opinions on one sense."""


def fit(deck: str, entries: Sequence[Entry]) -> Lexicon:
    by_key: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: bool(entry.topic)):
        by_key[key_of(entry.word)].append(entry)
    row_of = {key: row for row, key in enumerate(by_key)}
    words = [senses[0].word for senses in by_key.values()]
    labels = np.array([_general_label(senses) for senses in by_key.values()])
    spill = _spill_to_lookalikes(deck, labels)
    labels = labels @ spill

    vectors = cached_vectors(words)
    readable = np.array([is_readable(word) for word in words])
    network = train(vectors[readable], labels[readable])
    second_opinions = labels.copy()
    second_opinions[readable] = held_out_spreads(vectors[readable], labels[readable])

    topical = [entry for entry in entries if entry.topic]
    topics = {topic: n for n, topic in enumerate(dict.fromkeys(e.topic for e in topical))}
    sense_rows = np.array([row_of[key_of(entry.word)] for entry in topical], np.int32)
    sense_labels = np.array([_sense_label(e, by_key[key_of(e.word)]) for e in topical]) @ spill
    # The network knows a word's usual sense, so it has less say in any other.
    usualness = np.minimum(sense_labels, labels[sense_rows]).sum(1, keepdims=True)

    centre = vectors.mean(0)
    _, axes = np.linalg.eigh(np.cov(vectors.T))
    projection = axes[:, ::-1][:, :_PLACE_DIMENSIONS].astype(np.float32)
    return Lexicon(
        source_hash=hash_of(deck, entries),
        cards=list(read_cards(deck)),
        words=words,
        keys=list(by_key),
        topics=list(topics),
        spreads=_blended(labels, second_opinions),
        fame=np.array([zipf_frequency(word, "en") for word in words], np.float32) * readable,
        places=np.round(127 * unit((vectors - centre) @ projection)).astype(np.int8),
        projection=projection,
        centre=centre,
        sense_words=[entry.word for entry in topical],
        sense_rows=sense_rows,
        sense_topics=np.array([topics[entry.topic] for entry in topical], np.int32),
        sense_spreads=_blended(sense_labels, second_opinions[sense_rows], usualness**2),
        network=network.sharpened(SHARPNESS),
    )


def _general_label(senses: list[Entry]) -> Floats:
    if senses[0].topic:
        return np.asarray(np.mean([sense.spread for sense in senses], 0), np.float32)
    return _sense_label(senses[0], senses)


def _sense_label(entry: Entry, senses: list[Entry]) -> Floats:
    """The entry's own label, steadied by the word's other labels for the same sense."""
    labels = np.array([sense.spread for sense in senses], np.float32)
    own = np.array(entry.spread, np.float32)
    agreeing = labels[np.minimum(labels, own).sum(1) >= _SAME_SENSE]
    return np.asarray((agreeing.sum(0) + own / 2) / (len(agreeing) + 0.5), np.float32)


def _spill_to_lookalikes(deck: str, labels: Floats) -> Floats:
    """Moves a little of each card's share to those that look like it, or often stand beside it.

    People differ more than labels allow, and the first choice is often missing from the hand.
    """
    beside = labels.T @ labels + 1e-6
    np.fill_diagonal(beside, 0)
    next_best = (sharpened(beside, 1) + [card.spread for card in read_lookalikes(deck)]) / 2
    spill = (1 - LOOKALIKE_SHARE) * np.eye(len(beside)) + LOOKALIKE_SHARE * next_best
    return np.asarray(spill, np.float32)


def _blended(labels: Floats, second_opinions: Floats, say: Floats | float = 1.0) -> Floats:
    mixed = labels + say * NETWORK_SHARE * (second_opinions - labels)
    return sharpened(mixed.astype(np.float32), SHARPNESS)


def main() -> None:
    decks = sys.argv[1:] or sorted(path.stem for path in LEXICON.glob("*.cards"))
    try:
        entries = {deck: read_entries(deck) for deck in decks}
    except (LexiconError, OSError) as error:
        sys.exit(str(error))
    for deck in decks:
        lexicon = fit(deck, entries[deck])
        lexicon.save(FITTED / f"{deck}.npz")
        print(f"{deck}: {len(entries[deck])} entries, {len(lexicon.words)} words")


if __name__ == "__main__":
    main()
