"""A deck's fitted lexicon, in all our languages."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from matchme.game.language import Language
from matchme_embeddings.arrays import Floats, Rows, sharpened, unit
from matchme_embeddings.lexicon import archive
from matchme_embeddings.lexicon.index import WordIndex
from matchme_embeddings.lexicon.phrases import PhraseModel
from matchme_embeddings.lexicon.topics import Topics

FITTED = Path(__file__).parents[1] / "fitted"
_RELATED_TOPIC = 0.35
"""The cosine above which a word's sense under one topic holds under another."""


@dataclass(frozen=True, eq=False)
class Projection:
    """From the encoder's vectors to the few dimensions that the lexicon keeps."""

    centre: Floats
    axes: Floats

    def __call__(self, vectors: Floats) -> Floats:
        return unit((vectors - self.centre) @ self.axes)


@dataclass(frozen=True, eq=False)
class Senses:
    """A sense is a word under a topic, with a label of its own."""

    rows: Rows
    topics: Rows
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A word is a row."""

    labels_hash: str
    encoder: str
    """The model and revision whose vectors it was fitted on."""
    cards: list[str]
    words: list[str]
    index: WordIndex
    probabilities: Floats
    stored_embeddings: NDArray[np.int8]
    projection: Projection
    senses: Senses
    topics: Topics
    phrases: PhraseModel

    @cached_property
    def embeddings(self) -> Floats:
        return unit(self.stored_embeddings.astype(np.float32))

    @cached_property
    def unsure(self) -> Floats:
        """Nearly flat, yet with an order, so that bots still agree with each other."""
        return sharpened(self.probabilities.mean(0), 0.5)

    def in_context(self, row: int, topic: str | None, language: Language) -> Floats:
        """The word's probabilities: in its sense under that or a related topic, if it has one."""
        if topic and (senses := self._senses_of.get(row)):
            likeness = self._topic_likeness(topic, language)[self.senses.topics[senses]]
            if likeness.max() > _RELATED_TOPIC:
                return np.asarray(self.senses.probabilities[senses[likeness.argmax()]])
        return np.asarray(self.probabilities[row])

    def blend(self, rows: list[int]) -> Floats:
        """A phrase's probabilities from its words', of which the surest counts most."""
        parts = self.probabilities[rows]
        return sharpened((parts * parts.max(1, keepdims=True) ** 2).sum(0), 0.8)

    def known_embedding(self, text: str, language: Language) -> Floats | None:
        """Going by the text's entry, or else by its words'."""
        row = self.index.find_spelled(text, language)
        rows = self.index.parts(text, language) if row is None else [row]
        return unit(self.stored_embeddings[rows].sum(0, np.float32)) if rows else None

    def cosines(self, embedding: Floats) -> Floats:
        """To every row. Not by BLAS, whose idle threads would spin against the encoder's."""
        return np.asarray(np.einsum("rd,d->r", self.embeddings, embedding))

    def nearest(
        self, cosines: Floats, count: int, language: Language, skip: Collection[int] = ()
    ) -> list[int]:
        """The closest rows of the language, closest first."""
        rows = self.index.rows_in(language)
        distance = -cosines[rows]
        distance[[row - rows.start for row in skip if rows.start <= row < rows.stop]] = np.inf
        closest = np.argpartition(distance, min(count, len(distance) - 1))[:count]
        return [rows.start + int(row) for row in closest[distance[closest].argsort()]]

    def _topic_likeness(self, topic: str, language: Language) -> Floats:
        if (topic, language.id) not in self._likenesses:
            if len(self._likenesses) > 256:
                self._likenesses.clear()
            embedding = self.known_embedding(topic, language)
            likeness = np.zeros(len(self._topic_embeddings), np.float32)
            if embedding is not None:
                likeness = self._topic_embeddings @ embedding
            # The topic itself beats any other, however close.
            named = self.topics.named(topic, language)
            likeness[[number for number in named if number < self.topics.labelled][:1]] = 2
            self._likenesses[topic, language.id] = likeness
        return self._likenesses[topic, language.id]

    @cached_property
    def _likenesses(self) -> dict[tuple[str, str], Floats]:
        return {}

    @cached_property
    def _senses_of(self) -> dict[int, list[int]]:
        senses = defaultdict(list)
        for sense, row in enumerate(self.senses.rows.tolist()):
            senses[row].append(sense)
        return dict(senses)

    @cached_property
    def _topic_embeddings(self) -> Floats:
        """A topic lies between its name and the words that are labelled under it."""
        names = self.topics.first_name_embeddings()
        members = np.zeros_like(names)
        np.add.at(members, self.senses.topics, self.embeddings[self.senses.rows])
        return unit(unit(members) + names)


@cache
def fitted_hash() -> str:
    files = sorted(FITTED.glob("*.npz"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def is_fitted(deck_id: str) -> bool:
    return deck_id in _fitted_decks()


@cache
def shipped_lexicon(deck_id: str) -> Lexicon:
    return archive.load(Lexicon, FITTED / f"{deck_id}.npz")


@cache
def _fitted_decks() -> set[str]:
    return {path.stem for path in FITTED.glob("*.npz")}
