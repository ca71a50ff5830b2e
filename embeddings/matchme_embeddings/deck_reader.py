"""Everything that the lexicon and the encoder can say about words, for one deck."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from matchme.game.cards import Deck
from matchme.languages import DEFAULT_LANGUAGE, language_named
from matchme_embeddings.arrays import Floats
from matchme_embeddings.associations import Association, Associations, Source, look_up
from matchme_embeddings.candidates import Candidates
from matchme_embeddings.lexicon.lexicon import Lexicon, is_fitted
from matchme_embeddings.own_decks import LENDER, Transfer, transfer_to

_OWN_NAME_SHARE = 0.9
_OBSCURITY = 0.1
"""What the last example of a topic loses against the first, which is the best known."""
_LISTED_ONCE = 0.7
"""The familiarity of a word that stands under one topic only, as "Ube" does."""
_ENOUGH_EXAMPLES = 24
_REMEMBERED_TOPICS = 1024


class Reading(NamedTuple):
    probabilities: Floats
    """In the order of the deck's cards."""
    source: Source
    leaned_on: tuple[str, ...]


class DeckReader:
    def __init__(
        self, deck: Deck, associations: Associations, lexicon_for: Callable[[str], Lexicon]
    ) -> None:
        self._deck, self._language, self._associations = deck, deck.language, associations
        labelled = is_fitted(deck.id) and tuple(lexicon_for(deck.id).cards) == deck.card_ids
        self._lexicon = lexicon_for(deck.id if labelled else LENDER)
        self._transfer = None if labelled else self._transfer_with({})
        self._has_read_names = labelled
        self._examples: dict[str, Candidates | None] = {}

    async def read(
        self, words: Sequence[tuple[str, str | None]], timeout: float | None
    ) -> list[Reading]:
        """One for each (word, topic). After `timeout` seconds, the encoder is done without."""
        await self._read_names(timeout)
        found = await self._associations.of(self._lexicon, self._language, words, timeout)
        return [self._reading(word, one) for (word, _), one in zip(words, found, strict=True)]

    def known(self, word: str) -> Reading | None:
        found = look_up(self._lexicon, self._language, word, None)
        return found and self._reading(word, found)

    async def neighbours(
        self, word: str, count: int, skip: Collection[str], timeout: float | None
    ) -> Candidates:
        """The entries nearest to the word, nearest first, without any form of a word in `skip`."""
        lexicon, language = self._lexicon, self._language
        embedding = await self._associations.embedding(lexicon, language, word, timeout)
        skipped = {row for text in skip for row in lexicon.index.rows_of_forms(text, language)}
        if embedding is None:
            return self._entries([])
        return self._entries(lexicon.nearest(lexicon.cosines(embedding), count, language, skipped))

    async def examples_of(self, topic: str, timeout: float | None) -> Candidates | None:
        """Only true examples of the topic. None if it is not one that we have listed."""
        if topic in self._examples:
            return self._examples[topic]
        topics, language = self._lexicon.topics, self._language
        found = topics.meant_by(topic, language)
        is_final = True
        if not found:
            vector = (await self._associations.vectors([topic], timeout)).get(topic)
            is_final = vector is not None
            if vector is not None:
                found = topics.synonymous(self._lexicon.projection(vector), language)
        familiarity: dict[str, float] = {}
        for number in found:
            if len(familiarity) < _ENOUGH_EXAMPLES:
                members = topics.members_of(number)
                ranks = np.linspace(1, 1 - _OBSCURITY, len(members)).tolist()
                familiarity = dict(zip(members, ranks, strict=True)) | familiarity
        readings = await self.read([(word, topic) for word in familiarity], timeout)
        read = {
            word: reading.probabilities
            for word, reading in zip(familiarity, readings, strict=True)
            if reading.source != "unsure"
        }
        examples = None
        if read:
            known = np.array([familiarity[word] for word in read], np.float32)
            examples = Candidates(list(read), np.array(list(read.values())), known)
        is_final &= all(reading.source in ("lexicon", "encoder") for reading in readings)
        if is_final and self._has_read_names:
            if len(self._examples) >= _REMEMBERED_TOPICS:
                self._examples.clear()
            self._examples[topic] = examples
        return examples

    @cached_property
    def vocabulary(self) -> Candidates:
        """The words that stand under a topic, which are well known and suit a family."""
        span, rows = self._lexicon.index.rows_in(self._language), self._lexicon.senses.rows
        if not (own := rows[(span.start <= rows) & (rows < span.stop)]).size:
            own = rows
        listed = Counter(r for r in own.tolist() if any(map(str.isalpha, self._lexicon.words[r])))
        known = [1 if topics > 1 else _LISTED_ONCE for topics in listed.values()]
        return replace(self._entries(list(listed)), familiarity=np.array(known, np.float32))

    def affinity(self, words: Sequence[str], interest: str) -> Floats:
        """Each word's cosine to an English interest such as "animals"; 0 for an unknown word."""
        lexicon = self._lexicon
        wanted = lexicon.known_embedding(interest, language_named(DEFAULT_LANGUAGE))
        found = (lexicon.known_embedding(word, self._language) for word in words)
        cosines = [0 if one is None or wanted is None else one @ wanted for one in found]
        return np.array(cosines, np.float32)

    def _entries(self, rows: list[int]) -> Candidates:
        probabilities = self._lexicon.probabilities[rows]
        if self._transfer:
            probabilities = self._transfer(probabilities, self._lexicon.embeddings[rows])
        return Candidates([self._lexicon.words[row] for row in rows], probabilities, 1.0)

    def _reading(self, word: str, found: Association) -> Reading:
        lexicon, probabilities, source = self._lexicon, found.probabilities, found.source
        if self._transfer:
            embedding = lexicon.embeddings[found.leaned_on].sum(0) / max(len(found.leaned_on), 1)
            if found.vector is not None:
                embedding = lexicon.projection(found.vector)
            probabilities = self._transfer(probabilities, embedding)
        card = self._deck.find_card(word)
        if card and card.id != self._deck.card_ids[probabilities.argmax()]:
            named = np.equal(self._deck.card_ids, card.id) * np.float32(_OWN_NAME_SHARE)
            return Reading(named + (1 - _OWN_NAME_SHARE) * probabilities, "lexicon", (card.name,))
        return Reading(probabilities, source, tuple(lexicon.words[row] for row in found.leaned_on))

    async def _read_names(self, timeout: float | None) -> None:
        """An own deck's cards are known by their names, which may need the encoder."""
        if not self._has_read_names:
            vectors = await self._associations.vectors(self._card_texts, timeout)
            if vectors.keys() >= set(self._card_texts):
                self._transfer, self._has_read_names = self._transfer_with(vectors), True
                vars(self).pop("vocabulary", None)

    @cached_property
    def _card_texts(self) -> list[str]:
        return [card.looks for card in self._deck.cards]

    def _transfer_with(self, vectors: dict[str, Floats]) -> Transfer:
        lexicon = self._lexicon
        names = np.zeros((len(self._card_texts), lexicon.stored_embeddings.shape[1]), np.float32)
        for name, text in zip(names, self._card_texts, strict=True):
            if text in vectors:
                name[:] = lexicon.projection(vectors[text])
            elif (known := lexicon.known_embedding(text, self._language)) is not None:
                name[:] = known
        return transfer_to(self._deck, lexicon, names)
