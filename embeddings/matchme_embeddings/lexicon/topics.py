"""The topics of which examples are known, and which of them a table's topic means."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from matchme.game.language import Language
from matchme.game.text import fold, unaccented
from matchme.languages import language_named
from matchme_embeddings.arrays import Floats, Rows, unit

_SAME_MEANING = 0.9
"""The cosine above which two names are taken for one topic."""


@dataclass(frozen=True, eq=False)
class Topics:
    """A topic is a number. Those with labels of their own come before the categories."""

    languages: list[str]
    members: list[str]
    """Each topic's examples, the best known first, joined by newlines."""
    labelled: int
    """How many topics have labels of their own."""
    names: list[str]
    """A topic may have several."""
    topic_of_name: Rows
    name_embeddings: NDArray[np.int8]
    plain_words: dict[str, dict[str, str]]
    """By language, what a word in a topic comes to: "stuff" to "thing", and "famous" to nothing."""

    def members_of(self, topic: int) -> list[str]:
        return self.members[topic].split("\n")

    def meant_by(self, text: str, language: Language) -> list[int]:
        """The topics whose members are examples of this one, going by its words."""
        ways = (self.named, self.reworded, self._joined, self._before_aside)
        return next(filter(None, (way(text, language) for way in ways)), [])

    def named(self, text: str, language: Language) -> list[int]:
        """The topics that have this name, in any of its forms. The likeliest is first."""
        by_key = self._by_key
        found = (by_key.get((language.id, unaccented(form)), ()) for form in language.forms(text))
        return list(dict.fromkeys(topic for topics in found for topic in topics))

    def reworded(self, text: str, language: Language) -> list[int]:
        """The topics with a name of the same words: "Breeds of dogs" for "Dog breed"."""
        words = self._words(text, language)
        holders = [
            {
                name
                for form in language.forms(word)
                for name in self._holding(language).get(form, ())
            }
            for word in words
        ]
        names = sorted(set.intersection(*holders)) if holders else []
        same = [n for n in names if len(self._words(self.names[n], language)) == len(words)]
        return list(dict.fromkeys(self.topic_of_name[same].tolist()))

    def _before_aside(self, text: str, language: Language) -> list[int]:
        """For "Books we never finished", any book: only the players know which are meant."""
        [head, *aside] = self._split_at("aside", text, language)
        is_anything = self._words(head, language) <= {"thing"}
        return self.reworded(head, language) if aside and not is_anything else []

    def _split_at(self, meaning: str, text: str, language: Language) -> list[str]:
        marks = [w for w, to in self.plain_words.get(language.id, {}).items() if to == meaning]
        return re.split(rf" (?:{'|'.join(map(re.escape, marks))}) ", fold(text).replace("’", "'"))

    def _joined(self, text: str, language: Language) -> list[int]:
        """For "Cakes and pastries", the topics of both halves."""
        halves = self._split_at("and", text, language)
        # In "cat and dog breeds", a cat is no example.
        if len(halves) != 2 or " " in halves[1]:
            return []
        found = [self.named(half, language)[:1] for half in halves]
        return [topic for [topic] in found] if all(found) else []

    def synonymous(self, embedding: Floats, language: Language) -> list[int]:
        """The topic whose name the encoder can hardly tell from this one, if there is any."""
        in_language = (np.array(self.languages) == language.id)[self.topic_of_name]
        cosines = self._embeddings @ embedding * in_language
        return [int(self.topic_of_name[cosines.argmax()])] if cosines.max() > _SAME_MEANING else []

    def first_name_embeddings(self) -> Floats:
        _, first = np.unique(self.topic_of_name, return_index=True)
        return self._embeddings[first[: self.labelled]]

    def _words(self, text: str, language: Language) -> set[str]:
        """Those that tell the topic, with one word for all its synonyms."""
        plain = self.plain_words.get(language.id, {})
        typed = re.findall(r"\w+(?:'\w+)?", unaccented(fold(text)).replace("’", "'"))
        stripped = (plain.get(word, word).partition("'")[0] for word in typed)
        return {plain.get(word, word) for word in stripped} - {"", "aside"}

    def _holding(self, language: Language) -> dict[str, list[int]]:
        """For each form of a word, the names that hold it."""
        if language.id not in self._holders:
            holding = self._holders[language.id] = defaultdict(list)
            for name, topic in enumerate(self.topic_of_name.tolist()):
                if self.languages[topic] == language.id:
                    for word in self._words(self.names[name], language):
                        holding[word].append(name)
        return self._holders[language.id]

    @cached_property
    def _holders(self) -> dict[str, dict[str, list[int]]]:
        return {}

    @cached_property
    def _embeddings(self) -> Floats:
        return unit(self.name_embeddings.astype(np.float32))

    @cached_property
    def _by_key(self) -> dict[tuple[str, str], list[int]]:
        by_key, languages = defaultdict(list), {n: language_named(n) for n in set(self.languages)}
        for name, topic in zip(self.names, self.topic_of_name.tolist(), strict=True):
            language = languages[self.languages[topic]]
            by_key[language.id, unaccented(language.key(name))].append(topic)
        return dict(by_key)
