"""A view as one flat JSON object, joined from parts that are each written once."""

from functools import cached_property
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from matchme.game.view import PrivateView, PublicView, RevealedTurn
from matchme.tables.views import Seating, Snapshot

_PUBLIC = TypeAdapter(PublicView).serializer
_PRIVATE = TypeAdapter(PrivateView).serializer
_SEATING = TypeAdapter(Seating).serializer
_REVEALED = TypeAdapter(RevealedTurn).serializer


class JsonSnapshot(Snapshot):
    def json(self, seat: int | None) -> bytes:
        private = _members(_PRIVATE.to_json(self.private(seat)))
        return b'{"version":%d,%b,%b}' % (self.version, self._shared, private)

    @cached_property
    def _shared(self) -> bytes:
        return b"%b,%b" % (_members(_SEATING.to_json(self.seating)), _members(self._game()))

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


def _members(json_object: bytes) -> bytes:
    return json_object[1:-1]
