"""Returning players: recording their picks, and recalling them for the bots at their table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from matchme.game.cards import Deck
from matchme.tables.picklog import HAND_SEPARATOR
from matchme.tables.state.draft import Draft
from matchme.tables.state.seats import digest
from matchme.tables.storage.database import insert_into
from matchme.tables.storage.picks import Pick, add_picks
from matchme.tables.storage.schema import picks, seat_keys
from matchme.teammates.memory import PICKS_REMEMBERED, Memory, PastPick

GAMES_HEARD = 20
"""Bots avoid the clues of this many of each player's last games."""

_IN_PLACE_OF_A_NAME = "(a player)"

_PLAYER = sa.select(seat_keys.c.player).where(seat_keys.c.key == sa.bindparam("key"))
_NEWEST_PICKS = (
    sa.select(*picks.c["serial", "game", "word", "pick", "hand"])
    .where(
        picks.c.player == _PLAYER.scalar_subquery(),
        picks.c.deck == sa.bindparam("deck"),
        picks.c.language == sa.bindparam("language"),
        picks.c.special.is_distinct_from("player"),
    )
    .order_by(picks.c.serial.desc())
    .limit(PICKS_REMEMBERED)
)


@dataclass(frozen=True, slots=True)
class History:
    """What the people at a table did before, with this deck in this language."""

    memories: list[Memory]
    heard: list[str]
    """The clues of their last games, oldest first."""


def add_newcomers(connection: sa.Connection, drafts: Sequence[Draft]) -> None:
    rows = [
        {"key": visitor.seat_key(table_id), "table_id": table_id, "player": visitor.player}
        for draft in drafts
        for table_id in [draft.table.opened.table_id]
        for visitor in draft.newcomers
        if visitor.player
    ]
    if rows:
        connection.execute(insert_into(connection, seat_keys).on_conflict_do_nothing(), rows)


def player_at(connection: sa.Connection, seat_key: str | None) -> str | None:
    return connection.scalar(_PLAYER, {"key": seat_key}) if seat_key else None


def record_picks(connection: sa.Connection, ended: Sequence[Draft]) -> None:
    """Keep people's own picks from games that have just finished."""
    keys = {seat.key for draft in ended for seat in draft.table.seats}
    players = {key: player_at(connection, key) for key in keys}
    add_picks(connection, [pick for draft in ended for pick in _own_picks(draft, players)])


def recall(connection: sa.Connection, deck: Deck, keys: Sequence[str | None]) -> History:
    """With one memory for each seat key; an empty one for None."""
    memories: list[Memory] = []
    heard: list[tuple[int, str]] = []
    cards = set(deck.card_ids)
    for key in keys:
        asked = {"key": key, "deck": deck.id, "language": deck.language.id}
        rows = connection.execute(_NEWEST_PICKS, asked).all() if key else ()
        recent = list(dict.fromkeys(game for _, game, *_ in rows))[:GAMES_HEARD]
        heard += [(serial, word) for serial, game, word, *_ in rows if game in recent]
        past = [
            PastPick(word, card, tuple(hand.split(HAND_SEPARATOR)))
            for *_, word, card, hand in reversed(rows)
        ]
        # An operator's own deck may have lost cards since.
        memories.append([pick for pick in past if pick.card in cards])
    return History(memories, [word for _, word in sorted(heard)])


def _own_picks(draft: Draft, players: Mapping[str | None, str | None]) -> Iterator[Pick]:
    table, game, daily = draft.table, draft.table.game, draft.table.opened.daily
    assert game
    game_digest = digest("game", table.id)
    for number, seat in enumerate(table.seats):
        player = players[seat.key]
        # Whoever plays a day again has seen how everyone picked.
        is_practice = daily and player and not daily.counts
        if seat.kind != "person" or seat.forgotten or is_practice:
            continue
        stranger = digest("player", f"{table.id}:{number}")
        for turn in game.turns:
            topic, card = turn.topic, turn.picks[number]
            assert topic and turn.word and card
            if (turn.number, number) not in table.reasons:
                yield Pick(
                    origin="daily" if daily else "game",
                    deck=table.deck.id,
                    language=table.deck.language.id,
                    word=_IN_PLACE_OF_A_NAME if topic.special == "player" else turn.word,
                    pick=card,
                    hand=game.hand(number, before_turn=turn.number),
                    player=player or stranger,
                    keyed=player is not None,
                    game=game_digest,
                    saved_at=draft.now,
                    turn=turn.number,
                    level=None if daily else turn.level,
                    topic=topic.text or None,
                    special=topic.special,
                )
