"""The daily game: the same hand and five words for everyone, and afterwards how all have picked."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from random import Random
from typing import Literal

import sqlalchemy as sa

from matchme.game.cards import Deck
from matchme.game.errors import InvalidOptions
from matchme.game.options import TURNS, agree_options
from matchme.game.text import fold
from matchme.tables.errors import NotDaily, NotFinished
from matchme.tables.live.hall import Hall
from matchme.tables.state import lobby
from matchme.tables.state.events import DailyAttempt, Opened, Setup
from matchme.tables.state.seats import Ticket, Visitor, new_game_id
from matchme.tables.state.table import Table
from matchme.tables.state.view import documented
from matchme.tables.storage import daily as stored
from matchme.tables.storage.daily import Day, Puzzle
from matchme.tables.storage.picks import picks_by_word
from matchme.tables.storage.players import player_at
from matchme.teammates.bot.daily import daily_words
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import GAME_TIMEOUT, Cue

ENOUGH_PLAYERS = 10
"""Until this many have picked for a word, the bots' estimate is shown in their place."""

_AS_IF_PICKED = 1000
"""What a recent day's word counts for, since its picks may be yet to come."""
_MARKS = {True: "✅", False: "❌"}


@documented
@dataclass(frozen=True, slots=True)
class DailyStatus:
    date: date
    state: Literal["new", "playing", "finished"]
    streak: int
    """The days in a row on which this player has finished a daily game."""
    game_id: str | None
    """The player's first attempt."""
    token: str | None


@documented
@dataclass(frozen=True, slots=True)
class DailyTurn:
    word: str
    pick: str
    """Yours."""
    matched: bool
    """Whether everyone at your table played that card."""
    source: Literal["players", "bots"]
    """Whether `probabilities` is how people picked, or still the bots' estimate."""
    players: int
    probabilities: dict[str, float]
    """For each card that was dealt, likeliest first."""


@documented
@dataclass(frozen=True, slots=True)
class DailyResult:
    date: date
    counts: bool
    """Whether this was a known player's first attempt."""
    streak: int
    players: int
    share: str
    """A result to pass on, with no word and no card in it."""
    turns: tuple[DailyTurn, ...]


def read_date(text: str) -> date:
    """A player's calendar date, as YYYY-MM-DD or "today" for this machine's."""
    try:
        return date.today() if text == "today" else datetime.strptime(text, "%Y-%m-%d").date()
    except ValueError:
        sentence = 'Give the date of a daily game as YYYY-MM-DD, or "today".'
        raise InvalidOptions(sentence, reason="daily_format") from None


class DailyGames:
    def __init__(self, hall: Hall, default: DefaultTeammate) -> None:
        self._hall = hall
        self._store = hall.store
        self._default = default

    async def play(
        self,
        deck: Deck,
        day: date,
        name: str,
        *,
        bots: int = 2,
        teammate: str = "default",
        human_like: bool = False,
        characters: bool = True,
        player_key: str | None = None,
    ) -> Ticket:
        """A known player's first attempt until it is finished; otherwise a practice game."""
        key = _day(deck, day)
        puzzle = await self._puzzle(deck, key)
        removed = [card for card in deck.card_ids if card not in puzzle.hand]
        options = agree_options(deck, clue_mode="think", removed=removed)
        setup, visitor = Setup(deck, options, teammate, human_like, characters), Visitor(player_key)

        def opening(game_id: str, counts: bool) -> Opened:
            seats = lobby.first_seats(game_id, setup, visitor, name, bots, open_seats=0)
            return Opened(setup, seats, game_id, daily=DailyAttempt(day, puzzle.words, counts))

        opened = opening(new_game_id(), counts=False)
        if visitor.player:
            first = await self._store.run(
                stored.begin_attempt, key, visitor.player, opened.table_id
            )
            if not first.finished:
                opened = opening(first.game_id, counts=True)
        return await self._hall.open(opened, visitor)

    async def status(self, deck: Deck, day: date, player_key: str | None) -> DailyStatus:
        key, visitor = _day(deck, day), Visitor(player_key)
        if visitor.player is None:
            return DailyStatus(day, "new", 0, None, None)
        first = await self._store.read(stored.find_attempt, key, visitor.player)
        streak = await self._store.read(stored.streak, visitor.player, day)
        if first is None:
            return DailyStatus(day, "new", streak, None, None)
        state: Literal["playing", "finished"] = "finished" if first.finished else "playing"
        return DailyStatus(day, state, streak, first.game_id, visitor.token(first.game_id))

    async def result(self, game_id: str, token: str) -> DailyResult:
        """Only for the player, and only after the reveal."""
        table = (await self._hall.look(game_id)).table
        seat = table.seat_of(token)
        if table.opened.daily is None:
            raise NotDaily("This is not a daily game.")
        if not table.finished:
            raise NotFinished("Finish the game to see how everyone picked.", reason="daily")
        return await self._store.read(_result, table, seat)

    async def _puzzle(self, deck: Deck, day: Day) -> Puzzle:
        if puzzle := await self._store.read(stored.find_puzzle, day):
            return puzzle
        picks = Counter(await self._store.read(picks_by_word, deck))
        for word in await self._store.read(stored.recent_words, day):
            picks[fold(word)] += _AS_IF_PICKED
        rng = Random(f"{day.deck} {day.language} {day.date}")
        hand = deck.hand(rng.sample(deck.card_ids, agree_options(deck).hand_size))
        if len(self._default.vocabulary(deck).words) < TURNS:
            raise InvalidOptions("This deck has no daily game.", reason="daily_deck")
        words = [clue.word for clue in daily_words(self._default, deck, hand, rng, picks, TURNS)]
        cues = [Cue(word, hand=hand, timeout=GAME_TIMEOUT, in_game=True) for word in words]
        estimates = [guess.within(hand) for guess in await self._default.guess(deck, cues)]
        puzzle = Puzzle(hand, tuple(words), tuple(estimates))
        return await self._store.run(stored.settle_puzzle, day, puzzle)


def _utc_date() -> date:
    return datetime.now(UTC).date()


def _day(deck: Deck, day: date) -> Day:
    # Every time zone's date is within a day of UTC's.
    if abs((day - _utc_date()).days) > 1:
        sentence = f"It is not {day} anywhere. Check the date on your device."
        raise InvalidOptions(sentence, reason="daily_date", date=str(day))
    return Day(deck.id, deck.language.id, day)


def _result(connection: sa.Connection, table: Table, seat: int) -> DailyResult:
    day, game, attempt = stored.day_of(table), table.game, table.opened.daily
    puzzle, counts = stored.find_puzzle(connection, day), stored.counts_by_turn(connection, day)
    assert game and attempt and puzzle
    turns = []
    for turn, word, estimate in zip(game.turns, puzzle.words, puzzle.estimates, strict=True):
        picked = Counter(dict.fromkeys(puzzle.hand, 0) | counts.get(turn.number, {}))
        players = picked.total()
        shown = DailyTurn(word, turn.picks[seat] or "", turn.matched, "bots", players, estimate)
        if players >= ENOUGH_PLAYERS:
            probabilities = {card: count / players for card, count in picked.most_common()}
            shown = replace(shown, source="players", probabilities=probabilities)
        turns.append(shown)
    player = player_at(connection, table.seats[seat].key)
    matched = [turn.matched for turn in turns]
    marks = "".join(_MARKS[mark] for mark in matched)
    return DailyResult(
        date=day.date,
        counts=attempt.counts,
        streak=stored.streak(connection, player, day.date) if player else 0,
        players=max(turn.players for turn in turns),
        share=f"Match Me! {day.date} ({table.deck.noun}) {sum(matched)}/{len(matched)}\n{marks}",
        turns=tuple(turns),
    )
