"""The `fitted:FILE` teammate: `default`, moved towards what one community has picked."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from matchme.game.cards import Deck
from matchme.game.language import Language
from matchme.game.text import unaccented
from matchme.languages import language_named
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.errors import TeammateUnavailable
from matchme.teammates.interface import Cue, Guess, Teammate

Floats = NDArray[np.float64]
ByCard = list[Annotated[float, Field(ge=0, le=1e15)]]


class Evidence(BaseModel):
    """A word's picks, in the order of the deck's cards. Each person has one vote."""

    votes: ByCard
    chances: ByCard
    """How often each card could have been picked, allowing for what else was in hand."""
    lexicon_votes: float = Field(gt=0, le=1e6)
    """How many people the lexicon counts as."""


class Tastes(BaseModel):
    """What a community does with one deck."""

    cards: list[str]
    habits: list[ByCard]
    """For each card that `default` expects, the cards that these people play."""
    languages: dict[str, dict[str, Evidence]] = {}
    """By language, and then by `Language.key`."""
    words: dict[str, Evidence] = {}
    """The first format's, which knew no languages. They hold in all."""

    @model_validator(mode="after")
    def _has_a_number_for_each_card(self) -> Self:
        found = [e for words in (self.words, *self.languages.values()) for e in words.values()]
        rows = [*self.habits, *(row for e in found for row in (e.votes, e.chances))]
        if {len(self.habits), *map(len, rows)} != {len(self.cards)}:
            raise ValueError("a list has the wrong length")
        return self

    def evidence(self, language: Language, word: str) -> Evidence | None:
        """For the word, or else for another of its forms."""
        if self.words:
            key, words = _first_format_key(word), self.words
            keys = [key, *language_named("en").forms(key)]
        else:
            keys, words = [*language.forms(word)], self.languages.get(language.id, {})
        return next((words[key] for key in keys if key in words), None)

    def respelled(self, language: Language, word: str) -> str | None:
        """A word with picks that differs from this one in its accents alone."""
        return self._by_unaccented.get((language.id, unaccented(language.key(word))))

    def adjusted(self, expected: Floats, evidence: Evidence | None) -> Floats:
        """`default`'s probabilities, after the habits and then the word's own picks."""
        probabilities = expected @ self._habits + 1e-12
        probabilities /= probabilities.sum()
        if evidence:
            probabilities = blend(
                probabilities, evidence.lexicon_votes, evidence.votes, evidence.chances
            )
        return np.asarray(probabilities / probabilities.sum())

    @cached_property
    def _habits(self) -> Floats:
        return np.array(self.habits)

    @cached_property
    def _by_unaccented(self) -> dict[tuple[str, str], str]:
        return {
            (language, unaccented(key)): key
            for language, words in self.languages.items()
            for key in words
        }


class FittedPicks(BaseModel):
    """Fingerprints of one log's picks, by which the benchmark knows them again."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    by_game_and_player: bytes = b""
    by_game: bytes
    by_player: bytes
    by_content: bytes
    anonymous: int
    """How many had neither a game nor a player."""


class Community(BaseModel):
    """The file that `matchme-eval fit` writes. It holds totals, and no player's id."""

    format: Literal["matchme-community-1", "matchme-community-2"]
    fitted_on: list[str]
    """The SHA-256 of each log."""
    decks: dict[str, Tastes]
    picks: list[FittedPicks] = []


def blend(
    prior: Floats, prior_votes: float | Floats, votes: Floats | ByCard, chances: Floats | ByCard
) -> Floats:
    """Votes per chance. A card that nobody held keeps its prior."""
    return np.asarray((prior_votes * prior + votes) / np.add(prior_votes, chances))


def _first_format_key(word: str) -> str:
    """As `matchme-community-1` filed a word: with no marks, article, spaces or punctuation."""
    letters = unicodedata.normalize("NFKD", word).casefold()
    plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).strip()
    words = re.sub(r"^(?:the|an?)\s+(?=\w)", "", plain).replace("&", "and")
    key = re.sub(r"(?!(?<=\d)[-+*/.:]\d)[\W_]", "", words)
    if not key or word.strip() == "&":
        return "".join(word.split()).replace("\ufe0f", "")
    return key + "".join(re.findall(r"[+#]|^[<:;]", words)) if len(key) == 1 else key


class CommunityTeammate(Teammate):
    def __init__(
        self, community: Community, default: DefaultTeammate, sha256: Mapping[str, str]
    ) -> None:
        self.community, self._default, self._sha256 = community, default, sha256

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        guesses = await self._default.guess(deck, cues)
        if (tastes := self.community.decks.get(deck.id)) is None:
            return guesses
        if set(tastes.cards) != set(deck.card_ids):
            return [replace(guess, fallback="It was fitted on other cards.") for guess in guesses]
        return [
            _moved(guess, tastes, self._evidence(deck, tastes, cue.word))
            for guess, cue in zip(guesses, cues, strict=True)
        ]

    def provenance(self) -> Mapping[str, object]:
        return {"sha256": self._sha256, "fitted_on": self.community.fitted_on}

    def _evidence(self, deck: Deck, tastes: Tastes, word: str) -> Evidence | None:
        if evidence := tastes.evidence(deck.language, word):
            return evidence
        # "cafe" may stand for "café", but the lexicon knows that "papa" is not "papá".
        other = tastes.respelled(deck.language, word)
        if other and self._default.known(deck, word) in (None, self._default.known(deck, other)):
            return tastes.evidence(deck.language, other)
        return None


def _moved(guess: Guess, tastes: Tastes, evidence: Evidence | None) -> Guess:
    expected = np.array([guess.probabilities[card] for card in tastes.cards])
    probabilities = tastes.adjusted(expected, evidence).tolist()
    return replace(
        guess,
        probabilities=dict(zip(tastes.cards, probabilities, strict=True)),
        source="community" if evidence else guess.source,
    )


def load_community(path: str, default: DefaultTeammate) -> CommunityTeammate:
    try:
        data = Path(path).expanduser().read_bytes()
        community = Community.model_validate_json(data)
    except OSError as error:
        raise TeammateUnavailable(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise TeammateUnavailable(
            f"{path} is not a teammate made by matchme-eval fit ({error.errors()[0]['msg']})."
        ) from None
    return CommunityTeammate(community, default, {path: hashlib.sha256(data).hexdigest()})
