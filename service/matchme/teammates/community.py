"""The `fitted:FILE` teammate: `default`, moved towards what one community has picked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError, model_validator

from matchme.decks import Catalog, load_deck
from matchme.game.cards import Deck
from matchme.teammates.errors import TeammateUnavailable
from matchme.teammates.interface import Cue, Guess, Teammate
from matchme_embeddings.spelling import forms, key_of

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
    words: dict[str, Evidence]

    def evidence(self, word: str) -> Evidence | None:
        return next((self.words[key] for key in forms(key_of(word)) if key in self.words), None)

    def spread(self, word: str, expected: Floats) -> Floats:
        """`default`'s spread for the word, after the habits and then the word's own picks."""
        spread = expected @ self._habits + 1e-12
        spread /= spread.sum()
        if evidence := self.evidence(word):
            spread = blend(spread, evidence.lexicon_votes, evidence.votes, evidence.chances)
        return np.asarray(spread / spread.sum())

    @cached_property
    def _habits(self) -> Floats:
        return np.array(self.habits)


class Community(BaseModel):
    """The file that `matchme-eval fit` writes. It holds totals, and no player's id."""

    format: Literal["matchme-community-1"]
    fitted_on: list[str]
    """The SHA-256 of each log."""
    decks: dict[str, Tastes]

    @model_validator(mode="after")
    def _fits_the_decks(self) -> Self:
        for deck, tastes in self.decks.items():
            rows = [row for e in tastes.words.values() for row in (e.votes, e.chances)]
            lengths = {len(tastes.habits), *map(len, tastes.habits + rows)}
            if deck not in Catalog().ids or tuple(tastes.cards) != load_deck(deck).card_ids:
                raise ValueError("it was fitted on other cards")
            if lengths != {len(tastes.cards)}:
                raise ValueError("a list has the wrong length")
        return self


def blend(
    prior: Floats, prior_votes: float | Floats, votes: Floats | ByCard, chances: Floats | ByCard
) -> Floats:
    """Votes per chance. A card that nobody held keeps its prior."""
    return np.asarray((prior_votes * prior + votes) / np.add(prior_votes, chances))


class CommunityTeammate(Teammate):
    def __init__(self, community: Community, default: Teammate) -> None:
        self.community, self._default = community, default

    async def guess(self, deck: Deck, cues: Sequence[Cue]) -> list[Guess]:
        guesses = await self._default.guess(deck, cues)
        if (tastes := self.community.decks.get(deck.id)) is None:
            return guesses
        return [_moved(guess, cue.word, tastes) for guess, cue in zip(guesses, cues, strict=True)]


def _moved(guess: Guess, word: str, tastes: Tastes) -> Guess:
    spread = tastes.spread(word, np.array([guess.probabilities[card] for card in tastes.cards]))
    return replace(
        guess,
        probabilities=dict(zip(tastes.cards, spread.tolist(), strict=True)),
        source="community" if tastes.evidence(word) else guess.source,
    )


def read_community(path: Path) -> Community:
    try:
        return Community.model_validate_json(path.read_bytes())
    except OSError as error:
        raise TeammateUnavailable(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise TeammateUnavailable(
            f"{path} is not a teammate made by matchme-eval fit ({error.errors()[0]['msg']})."
        ) from None


def load_community(path: str, default: Teammate) -> Teammate:
    return CommunityTeammate(read_community(Path(path).expanduser()), default)
