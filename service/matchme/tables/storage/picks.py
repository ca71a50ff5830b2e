"""The cards that people chose, in games, daily games and surveys."""

from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple

import sqlalchemy as sa

from matchme.game.cards import Deck, Special
from matchme.game.text import fold
from matchme.tables.picklog import HAND_SEPARATOR
from matchme.tables.storage.database import database_url, reading_database, sqlite_file
from matchme.tables.storage.schema import picks

Origin = Literal["game", "daily", "survey"]

_ADD_PICKS = picks.insert()


class Pick(NamedTuple):
    origin: Origin
    deck: str
    language: str
    word: str
    pick: str
    hand: tuple[str, ...]
    """What the person could choose from."""
    player: str
    keyed: bool
    """Whether `player` is the same in this person's other games."""
    game: str
    """A digest of the game's id, or a survey's id."""
    saved_at: float | None
    """Unknown only for a game that had expired before times were kept."""
    turn: int | None = None
    level: int | None = None
    topic: str | None = None
    special: Special | None = None
    seconds: float | None = None
    """How long the person took to answer."""


def add_picks(connection: sa.Connection, new: Iterable[Pick]) -> None:
    rows = [
        {**pick._asdict(), "hand": HAND_SEPARATOR.join(pick.hand), "word_key": fold(pick.word)}
        for pick in new
    ]
    if rows:
        connection.execute(_ADD_PICKS, rows)


def read_picks(
    db_url: str | None, origins: Collection[Origin] = ("game", "daily"), game: str | None = None
) -> Iterator[Pick]:
    """Oldest first. Safe while a server is running, and changes nothing. Raises `BadDatabase`."""
    if db_url is None and (file := sqlite_file(database_url(None))) and not file.exists():
        return
    wanted = sa.select(*picks.c[Pick._fields]).where(picks.c.origin.in_(origins))
    if game is not None:
        wanted = wanted.where(picks.c.game == game)
    with reading_database(db_url) as connection:
        rows = connection.execute(wanted.order_by(picks.c.serial).execution_options(yield_per=1000))
        for origin, deck, language, word, card, hand, *rest in rows:
            yield Pick(origin, deck, language, word, card, tuple(hand.split(HAND_SEPARATOR)), *rest)


def picks_by_word(connection: sa.Connection, deck: Deck) -> dict[str, int]:
    """How many picks there are for each folded word."""
    counts = (
        sa.select(picks.c.word_key, sa.func.count())
        .where(picks.c.deck == deck.id, picks.c.language == deck.language.id)
        .group_by(picks.c.word_key)
    )
    return dict(connection.execute(counts).all())
