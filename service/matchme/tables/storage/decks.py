"""The decks that stored games were played with."""

import sqlalchemy as sa

from matchme.decks import Catalog
from matchme.game.cards import Deck
from matchme.tables.state.decks import deck_hash, read_deck, write_deck
from matchme.tables.storage.database import insert_into
from matchme.tables.storage.schema import decks
from matchme.tables.storage.store import Store


class DeckShelf:
    """Each deck is written once and read once, and all its games share that one object."""

    def __init__(self, store: Store, catalog: Catalog) -> None:
        self._store = store
        self._catalog = catalog
        self._stored: dict[str, Deck] = {}

    async def keep(self, deck: Deck) -> None:
        """Store the deck, before any event names it."""
        if deck_hash(deck) not in self._stored:
            await self._store.run(_add, deck)
            self._stored[deck_hash(deck)] = deck

    def find(self, connection: sa.Connection, stored_hash: str) -> Deck:
        if stored_hash not in self._stored:
            body = connection.scalars(sa.select(decks.c.body).where(decks.c.hash == stored_hash))
            self._stored[stored_hash] = self._as_offered(read_deck(body.one()), stored_hash)
        return self._stored[stored_hash]

    def _as_offered(self, deck: Deck, stored_hash: str) -> Deck:
        """Teammates keep what they work out about a deck by its object, so share the catalog's."""
        if deck.id in self._catalog.ids:
            offered = self._catalog.deck(deck.id, deck.language.id)
            if deck_hash(offered) == stored_hash:
                return offered
        return deck


def _add(connection: sa.Connection, deck: Deck) -> None:
    insert = insert_into(connection, decks).values(hash=deck_hash(deck), body=write_deck(deck))
    connection.execute(insert.on_conflict_do_nothing())
