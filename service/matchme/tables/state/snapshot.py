"""The one place that makes views. Every field is put in by name; nothing is copied and blanked."""

import time
from functools import cached_property, lru_cache
from typing import Any

from pydantic import TypeAdapter

from matchme.game.cards import Deck, Special
from matchme.game.view import PrivateView, PublicView, Result, Said, private_view, public_view
from matchme.tables.errors import BadToken
from matchme.tables.state.events import Configured, Setup
from matchme.tables.state.seats import Seat
from matchme.tables.state.table import Table
from matchme.tables.state.view import (
    CharacterInfo,
    DailyInfo,
    GameResult,
    NextOptions,
    SaidWord,
    SeatInfo,
    TableOptions,
    TurnResult,
    View,
)
from matchme.teammates.bot import ClueNote, Reason
from matchme.teammates.bot.characters import character_named

_Fields = dict[str, Any]

_VIEW = TypeAdapter(View)
_UNDEALT: _Fields = {
    "phase": "lobby",
    "turn": 1,
    **dict.fromkeys(("level", "leader", "subject", "topic", "special", "word", "result")),
    **dict.fromkeys(("names", "dealt", "removed", "said", "face_down"), ()),
}


class Snapshot:
    """One saved version of a game."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.version = table.version
        self._json: dict[str | None, bytes] = {}

    def view(self, token: str | None) -> View:
        """Without a token, a spectator's. Raises `BadToken`."""
        viewer, deadline = self.table.viewer(token), self.table.deadline
        mine = self.private(viewer.seat)
        return View(
            **self._shared,
            seconds_left=deadline and round(max(0.0, deadline - time.time()), 1),
            seat=mine.seat,
            waiting_place=viewer.waiting_place,
            hand=mine.hand,
            played=mine.played,
            choices=mine.choices,
            legal_actions=mine.legal_actions,
        )

    def view_or_spectators(self, token: str | None) -> View:
        """For one who had a seat a moment ago, and may since have left or been removed."""
        try:
            return self.view(token)
        except BadToken:
            return self.view(None)

    def json(self, token: str | None) -> bytes:
        """`view_or_spectators`, written once for the answer to a move and for the seat's stream."""
        if token not in self._json or self.table.deadline:
            self._json[token] = _VIEW.dump_json(self.view_or_spectators(token))
        return self._json[token]

    @cached_property
    def public(self) -> PublicView | None:
        """None in the lobby."""
        return public_view(self.table.game) if self.table.game else None

    def private(self, seat: int | None) -> PrivateView:
        if seat is None or self.table.game is None:
            return PrivateView(seat)
        return private_view(self.table.game, seat)

    @property
    def reasons(self) -> list[list[Reason | None]]:
        """By turn, then seat. Empty until the reveal."""
        table = self.table
        turns = table.game.turns if table.game and table.finished else ()
        return [
            [table.reasons.get((turn.number, seat)) for seat in range(len(table.seats))]
            for turn in turns
        ]

    @cached_property
    def _shared(self) -> _Fields:
        """What is the same for everyone."""
        table, setup, daily = self.table, self.table.setup, self.table.opened.daily
        return {
            "game_id": table.id,
            "table_id": table.opened.table_id,
            "version": table.version,
            **_game_options(setup),
            "options": TableOptions(**_table_options(setup)),
            "next_options": table.next_setup and _next_options(table.next_setup),
            "daily": daily and DailyInfo(daily.date, daily.counts),
            "seats": tuple([_seat_info(seat, setup) for seat in table.seats]),
            "waiting": tuple([seat.name for seat in table.waiting]),
            "host": table.host,
            "rematch": table.rematch,
            **(self._play(self.public) if self.public else _UNDEALT),
        }

    def _play(self, public: PublicView) -> _Fields:
        return {
            "phase": public.phase,
            "turn": public.turn,
            "level": public.level,
            "leader": public.leader,
            "names": public.names,
            "dealt": public.dealt,
            "removed": public.removed,
            "subject": None if self.table.opened.daily else public.subject,
            "topic": public.topic,
            "special": public.special,
            "word": public.word,
            "said": tuple([SaidWord(*self._said(n, s)) for n, s in enumerate(public.said, 1)]),
            "face_down": public.face_down,
            "result": public.result and self._result(public.result),
        }

    def _said(
        self, turn: int, said: Said
    ) -> tuple[int, int, str, Special | None, str, ClueNote | None, bool]:
        clue = self.table.clues.get(turn)
        marks = (clue.note, clue.stand_in) if clue else (None, False)
        return said.leader, said.level, said.topic, said.special, said.word, *marks

    def _result(self, result: Result) -> GameResult:
        people = [n for n, seat in enumerate(self.table.seats) if seat.kind == "person"]
        turns = (
            TurnResult(
                *self._said(number, turn),
                picks=turn.picks,
                matched=turn.matched,
                reasons=tuple(reasons),
                stand_ins=tuple([seat for seat in people if reasons[seat]]),
            )
            for number, (turn, reasons) in enumerate(
                zip(result.turns, self.reasons, strict=True), 1
            )
        )
        return GameResult(result.won, tuple(turns))


def _game_options(setup: Setup) -> _Fields:
    options = setup.options
    return {
        "deck": options.deck,
        "language": options.language,
        "clue_mode": options.clue_mode,
        "turns": options.turns,
    }


def _table_options(setup: Setup) -> _Fields:
    options = setup.options
    return {
        "teammate": setup.teammate,
        "human_like": setup.human_like,
        "characters": setup.characters,
        "side": options.side,
        "level": options.level,
        "hand_size": options.hand_size,
        "own_subjects": len(options.subjects),
        "removed": options.removed,
        "turn_seconds": setup.turn_seconds,
    }


def _next_options(plan: Configured) -> NextOptions:
    return NextOptions(**_table_options(plan.setup), **_game_options(plan.setup), bots=plan.bots)


def _seat_info(seat: Seat, setup: Setup) -> SeatInfo:
    color, character = _looks(seat.name, setup.deck)
    return SeatInfo(
        name=seat.name or None,
        kind=seat.kind,
        teammate=setup.teammate if seat.played_by_bot else None,
        stand_in=seat.stand_in,
        left=seat.left,
        color=color,
        character=character if setup.characters and seat.kind == "bot" else None,
    )


@lru_cache(maxsize=256)
def _looks(name: str, deck: Deck) -> tuple[str | None, CharacterInfo | None]:
    if (character := character_named(name)) is None:
        return None, None
    taste, about = character.liked_cards(deck), character.about(deck.language)
    return character.face, CharacterInfo(character.id, taste, character.interests, about)
