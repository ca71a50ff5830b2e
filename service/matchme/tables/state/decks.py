"""A deck as it is stored, so that a game outlives any change to the deck's folder."""

import json
from functools import lru_cache
from hashlib import sha256

from pydantic import TypeAdapter

from matchme.game.cards import Deck
from matchme.languages import language_named

_FORMAT = TypeAdapter(Deck)


def write_deck(deck: Deck) -> str:
    """With only the id of its language: grammar may improve under a stored game."""
    fields = _FORMAT.dump_python(deck, mode="json", exclude={"language"})
    return json.dumps({**fields, "language": deck.language.id}, sort_keys=True)


def read_deck(text: str) -> Deck:
    fields = json.loads(text)
    return _FORMAT.validate_python({**fields, "language": language_named(fields["language"])})


@lru_cache(maxsize=256)
def deck_hash(deck: Deck) -> str:
    return sha256(write_deck(deck).encode()).hexdigest()
