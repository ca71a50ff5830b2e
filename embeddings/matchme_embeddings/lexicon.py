"""A deck's fitted lexicon: what is known of each word without the encoder."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from matchme_embeddings import spelling
from matchme_embeddings.network import Floats, Network, sharpened

FITTED = Path(__file__).with_name("fitted")
_RELATED_TOPIC = 0.35
"""The cosine above which a topic counts as another name for one of ours."""
NAMED_TOPIC = 0.875
"""The likeness of "Things in the kitchen" to our topic Kitchen."""
_FILLERS = {"a", "an", "the", "of", "in", "on", "at", "to", "for", "and", "or", "my", "thing"}

Rows = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A word is a row. A sense is a word under a topic; topics list their best known first."""

    source_hash: str
    cards: list[str]
    words: list[str]
    keys: list[str]
    topics: list[str]
    spreads: Floats
    fame: Floats
    """Zipf frequency; 0 for a symbol or emoji, which a bot says only under its own topic."""
    places: NDArray[np.int8]
    """Each word's vector, reduced by `projection`, at length 127."""
    projection: Floats
    centre: Floats
    sense_words: list[str]
    sense_rows: Rows
    sense_topics: Rows
    sense_spreads: Floats
    network: Network

    def save(self, path: Path) -> None:
        parts = {f.name: getattr(self, f.name) for f in fields(self)}
        parts |= vars(parts.pop("network"))
        arrays: dict[str, Any] = {
            name: part.astype(np.float16) if part.dtype == np.float32 else part
            for name, part in parts.items()
            if isinstance(part, np.ndarray)
        }
        text = json.dumps({name: part for name, part in parts.items() if name not in arrays})
        np.savez_compressed(path, text=np.frombuffer(text.encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            parts = {
                n: a.astype(np.float32) if a.dtype == np.float16 else a for n, a in stored.items()
            }
        parts |= json.loads(parts.pop("text").tobytes())
        network = Network(**{f.name: parts.pop(f.name) for f in fields(Network)})
        return cls(**parts, network=network)

    def find(self, text: str) -> int | None:
        """The word's row, whatever its case, article, accents or number, and past a typo."""
        row = self.find_spelled(text)
        if row is not None:
            return row
        slips = spelling.one_slip_away(spelling.key_of(text), self._rows)
        rows = sorted((self._rows[key] for key in slips), key=lambda row: (-self.fame[row], row))
        return rows[0] if rows and spelling.is_typo_of(text, self.words[rows[0]]) else None

    def keys_for(self, text: str) -> set[str]:
        """The keys of the word's forms, and of the entry that it finds."""
        row = self.find(text)
        return spelling.variants(text) | (
            set() if row is None else spelling.variants(self.words[row])
        )

    def rows_of(self, keys: Collection[str]) -> list[int]:
        return [self._rows[key] for key in keys if key in self._rows]

    def spread(self, row: int, topic: str | None) -> Floats:
        """The word's spread: in the topic's sense, if it has one under that or a related topic."""
        senses = self._senses_of.get(row)
        if senses and topic:
            likeness = self.topic_likeness(topic)[self.sense_topics[senses]]
            if likeness.max() > _RELATED_TOPIC:
                return np.asarray(self.sense_spreads[senses[likeness.argmax()]])
        return np.asarray(self.spreads[row])

    def parts(self, text: str) -> list[int]:
        """The rows of a phrase's known words."""
        words = re.findall(r"\w\w+", spelling.plain(text))
        rows = (self.find_spelled(word) for word in words if word.rstrip("s") not in _FILLERS)
        return list(dict.fromkeys(row for row in rows if row is not None))

    def blend(self, rows: list[int]) -> Floats:
        """A phrase's spread from its words', in which the surest counts most."""
        spreads = self.spreads[rows]
        return sharpened((spreads * spreads.max(1, keepdims=True) ** 2).sum(0), 0.8)

    @cached_property
    def unsure(self) -> Floats:
        """Nearly flat, yet with an order, so that bots still agree with each other."""
        return sharpened(self.spreads.mean(0), 0.5)

    def place(self, vectors: Floats) -> Floats:
        """Encoder vectors in the space of `places`."""
        return unit((vectors - self.centre) @ self.projection)

    def known_place(self, text: str) -> Floats | None:
        """Where the text lies, going by its entry or else by its words'."""
        row = self.find_spelled(text)
        rows = self.parts(text) if row is None else [row]
        return unit(self._places[rows].sum(0)) if rows else None

    def likeness(self, place: Floats) -> Floats:
        """The cosine to every word."""
        return self._places @ place

    def nearest(self, place: Floats, count: int, skip: Collection[str] = ()) -> list[int]:
        """The closest rows, closest first, but for those with a key in `skip`."""
        distance = -self.likeness(place)
        distance[self.rows_of(skip)] = np.inf
        rows = np.argpartition(distance, count)[:count]
        return [int(row) for row in rows[distance[rows].argsort()]]

    def topic_number(self, topic: str) -> int | None:
        numbers = self._topic_numbers
        key = spelling.key_of(topic)
        return next((numbers[k] for k in (key, *spelling.singulars(key)) if k in numbers), None)

    def topic_likeness(self, topic: str, place: Floats | None = None) -> Floats:
        """The cosine to each of our topics, or more for one that it names."""
        if place is None:
            place = self.known_place(topic)
        likeness = self._topic_places @ (0 * self._places[0] if place is None else place)
        named = [(phrase, NAMED_TOPIC) for phrase in spelling.phrases_in(topic)]
        for name, closeness in (*named, (topic, 1.0)):
            if (number := self.topic_number(name)) is not None:
                likeness[number] = closeness
        return likeness

    def find_spelled(self, text: str) -> int | None:
        """Like `find`, but without the search for typos."""
        forms, rows = spelling.forms(spelling.key_of(text)), self._rows
        return next((rows[form] for form in forms if form in rows), None)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def _places(self) -> Floats:
        return unit(self.places.astype(np.float32))

    @cached_property
    def _senses_of(self) -> dict[int, list[int]]:
        senses = defaultdict(list)
        for sense, row in enumerate(self.sense_rows.tolist()):
            senses[row].append(sense)
        return dict(senses)

    @cached_property
    def _topic_numbers(self) -> dict[str, int]:
        return {spelling.key_of(topic): number for number, topic in enumerate(self.topics)}

    @cached_property
    def _topic_places(self) -> Floats:
        """A topic lies between its name and the words listed under it."""
        members = np.zeros((len(self.topics), self._places.shape[1]), np.float32)
        np.add.at(members, self.sense_topics, self._places[self.sense_rows])
        members = unit(members)
        for number, topic in enumerate(self.topics):
            if (place := self.known_place(topic)) is not None:
                members[number] += place
        return unit(members)


def unit(vectors: Floats) -> Floats:
    return np.asarray(
        vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32
    )


@cache
def shipped_lexicon(deck: str) -> Lexicon:
    return Lexicon.load(FITTED / f"{deck}.npz")
