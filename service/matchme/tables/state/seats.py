"""Who sits at a table, and the secrets by which they are known. Only hashes are kept."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain, count
from typing import Literal, NamedTuple

from matchme.game.language import Language
from matchme.game.text import MAX_NAME_LENGTH, skeleton
from matchme.languages import shipped_languages
from matchme.teammates.bot.characters import bot_names

SeatKind = Literal["person", "bot", "open"]

DEFAULT_NAME = "Guest"
_TOKEN_BYTES = 24


class Ticket(NamedTuple):
    game_id: str
    token: str


@dataclass(frozen=True, slots=True)
class SeatLink:
    """Moves a seat to another device, once."""

    code_hash: str
    expires_at: float


@dataclass(frozen=True, slots=True)
class Seat:
    kind: SeatKind
    name: str = ""
    token_hashes: tuple[str, ...] = ()
    key: str | None = None
    """Stands for a returning player at this table alone; see `Visitor.seat_key`."""
    stand_in: bool = False
    left: bool = False
    """Gone for good. A bot finishes this game, and the next has no such seat."""
    forgotten: bool = False
    """Asked to be forgotten during this game, so its picks are not recorded."""
    link: SeatLink | None = None

    @property
    def played_by_bot(self) -> bool:
        return self.kind == "bot" or self.stand_in

    @property
    def is_member(self) -> bool:
        """A person who belongs to the table, whether or not they are away just now."""
        return self.kind == "person" and not self.left


class Visitor:
    """Someone who asks for a seat. With a player key, a table knows them when they ask again."""

    def __init__(self, player_key: str | None) -> None:
        self.player = player_id(player_key) if player_key else None
        self._secret = player_key or new_token()

    def token(self, table_id: str) -> str:
        """The same whenever they ask, so that a lost reply or a second tab costs no seat."""
        return _sha256(f"seat token:{table_id}:{self._secret}")[: 2 * _TOKEN_BYTES]

    def seat_key(self, table_id: str) -> str | None:
        """Stored beside their name in place of `player`, which would link all their games."""
        return digest("seat", f"{table_id}:{self.player}") if self.player else None

    def seat(self, table_id: str, name: str) -> Seat:
        token_hash = digest("token", self.token(table_id))
        return Seat("person", name, (token_hash,), self.seat_key(table_id))


def new_game_id() -> str:
    return secrets.token_hex(12)


def new_token() -> str:
    return secrets.token_hex(_TOKEN_BYTES)


def player_id(player_key: str) -> str:
    """Stands for a returning player in picks and exports."""
    return digest("player", player_key)


def digest(purpose: Literal["token", "player", "seat", "game", "link"], secret: str) -> str:
    """Digests for different purposes cannot be linked to one another."""
    return _sha256(f"{purpose}:{secret}")[:32]


def distinct_name(name: str, others: Iterable[Seat]) -> str:
    """With a number, if it looks like another seat's name or like a page's word for "you"."""
    you = [word for language in shipped_languages().values() for word in language.you]
    taken = {skeleton(text) for text in (*you, *(seat.name for seat in others))}
    numbered = (f"{name[: MAX_NAME_LENGTH - 2].rstrip()} {number}" for number in count(2))
    return next(option for option in chain([name], numbered) if skeleton(option) not in taken)


def with_bots(seats: Sequence[Seat], language: Language, bots: int | None = None) -> list[Seat]:
    """The seats with every bot named, and with this many bots if a number is given."""
    places = [number for number, seat in enumerate(seats) if seat.kind == "bot"]
    wanted = len(places) if bots is None else bots
    kept = [seat for number, seat in enumerate(seats) if number not in places[wanted:]]
    taken = {skeleton(seat.name) for seat in seats if seat.kind == "person"}
    names = (name for name in bot_names(language) if skeleton(name) not in taken)
    return [
        replace(seat, name=next(names)) if seat.kind == "bot" else seat
        for seat in [*kept, *[Seat("bot")] * (wanted - len(places))]
    ]


def _sha256(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
