"""A view as one flat JSON object, joined from parts that are each written once."""

from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from matchme.game.rules import Game
from matchme.game.view import PrivateView, PublicView, RevealedTurn
from matchme.tables.state.table import Table
from matchme.tables.state.views import Seating, Snapshot

_PUBLIC = TypeAdapter(PublicView).serializer
_PRIVATE = TypeAdapter(PrivateView).serializer
_SEATING = TypeAdapter(Seating).serializer
_REVEALED = TypeAdapter(RevealedTurn).serializer


class JsonSnapshot(Snapshot):
    def __init__(self, table: Table, before: "JsonSnapshot | None" = None) -> None:
        """Parts that have not changed since the snapshot `before` are taken over from it."""
        super().__init__(table)
        self._public = self._seating = b""
        self._private: dict[int | None, bytes] = {}
        if before is not None:
            old = before.table
            if old.seats is table.seats and old.rematched == table.rematched:
                self._seating = before._seating
            for seat in _undisturbed(old.game, table.game):
                self._private[seat] = before._private.get(seat, b"")

    def json(self, seat: int | None) -> bytes:
        self._seating = self._seating or _members(_SEATING.to_json(self.seating))
        self._public = self._public or _members(self._game())
        private = self._private.get(seat) or _members(_PRIVATE.to_json(self.private(seat)))
        self._private[seat] = private
        return b'{"version":%d,%b,%b,%b}' % (self.version, self._seating, self._public, private)

    def _game(self) -> bytes:
        public = self.public
        if public is None:
            return to_json(self._lobby())
        if public.result is None:
            return _PUBLIC.to_json(public)
        turns = [
            {**_REVEALED.to_python(turn), "reasons": reasons}
            for turn, reasons in zip(public.result.turns, self.reasons, strict=True)
        ]
        result = {"won": public.result.won, "turns": turns}
        return to_json({**_PUBLIC.to_python(public, exclude={"result"}), "result": result})

    def _lobby(self) -> dict[str, Any]:
        options = self.table.opened.options
        return {
            "deck": options.deck,
            "clue_mode": options.clue_mode,
            "phase": "lobby",
            "turn": 1,
            "turns": options.turns,
            **dict.fromkeys(("level", "leader", "subject", "topic", "special", "word", "result")),
            **dict.fromkeys(("names", "dealt", "removed", "said", "face_down"), ()),
        }


def _undisturbed(old: Game | None, new: Game | None) -> list[int]:
    """The seats that have only seen others play cards, which changes nothing private."""
    if not (old and new and old.turn.word and old.turn.number == new.turn.number):
        return []
    return [seat for seat, pick in enumerate(old.turn.picks) if pick == new.turn.picks[seat]]


def _members(json_object: bytes) -> bytes:
    return json_object[1:-1]
