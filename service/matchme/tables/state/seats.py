"""Who sits at a table, and the secrets by which they are known. Only hashes are kept."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, count
from typing import Literal

from matchme.game.text import MAX_NAME_LENGTH, clean_text, skeleton

_BOT_NAMES = ("Ada", "Bruno", "Chika", "Dev", "Elif", "Femi")


@dataclass(frozen=True, slots=True)
class Seat:
    kind: Literal["person", "bot", "open"]
    name: str = ""
    token_hash: str | None = None
    player: str | None = None
    """Stands for a returning person in exports."""
    memory: str | None = None
    """Finds a returning person's earlier picks."""
    stand_in: bool = False

    @property
    def played_by_bot(self) -> bool:
        return self.kind == "bot" or self.stand_in


def new_game_id() -> str:
    return secrets.token_hex(12)


def new_token() -> str:
    return secrets.token_hex(24)


def digest(purpose: Literal["token", "player", "memory", "game"], secret: str) -> str:
    """Digests for different purposes cannot be linked to one another."""
    return sha256(f"{purpose}:{secret}".encode(errors="replace")).hexdigest()[:32]


def person_seat(name: str, token: str, player_key: str | None, others: Sequence[Seat]) -> Seat:
    name = clean_text(name, "name", MAX_NAME_LENGTH)
    numbered = (f"{name[: MAX_NAME_LENGTH - 2]} {number}" for number in count(2))
    taken = _names(others)
    return Seat(
        "person",
        next(option for option in chain([name], numbered) if skeleton(option) not in taken),
        digest("token", token),
        digest("player", player_key) if player_key else None,
        digest("memory", player_key) if player_key else None,
    )


def bot_seat(others: Sequence[Seat]) -> Seat:
    taken = _names(others)
    return Seat("bot", next(name for name in _BOT_NAMES if skeleton(name) not in taken))


def _names(seats: Sequence[Seat]) -> set[str]:
    return {skeleton(seat.name) for seat in seats}
