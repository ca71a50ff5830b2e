import asyncio
from datetime import date, timedelta

import pytest
import sqlalchemy as sa

from matchme.decks import load_deck
from matchme.game.errors import InvalidOptions
from matchme.game.text import fold
from matchme.tables import daily
from matchme.tables.errors import NotDaily, NotFinished
from matchme.tables.service import open_tables
from matchme.tables.storage.picks import Pick, add_picks, read_picks
from tests.databases import new_database
from tests.decks import COLOR, SHAPE
from tests.tables.playing import PLAIN, play, until

pytestmark = pytest.mark.anyio

TODAY = date(2027, 3, 28)
ANN, BO = "the secret key of Ann", "the secret key of Bo"


@pytest.fixture(autouse=True)
def calendar(monkeypatch):
    def set_date(day):
        monkeypatch.setattr(daily, "_utc_date", lambda: day)

    set_date(TODAY)
    return set_date


async def play_daily(tables, key, day=TODAY, deck=COLOR):
    ticket = await tables.daily.play(deck, day, "Ann", player_key=key)
    return await play(tables, *ticket), await tables.daily.result(*ticket)


def puzzle(snapshot):
    return snapshot.public.dealt, [said.word for said in snapshot.public.said]


@pytest.mark.parametrize(
    "deck", [COLOR, SHAPE, load_deck("color", "es")], ids=["color", "shape", "es"]
)
async def test_everyone_gets_the_same_hand_and_words_from_the_bots(db_url, roster, deck):
    async with open_tables(db_url, roster) as one, open_tables(db_url, roster) as other:
        ends = await asyncio.gather(
            play_daily(one, ANN, deck=deck), play_daily(other, BO, deck=deck)
        )
    async with open_tables(db_url, roster) as restarted:
        ends.append(await play_daily(restarted, None, deck=deck))
        tomorrow, _ = await play_daily(restarted, ANN, TODAY + timedelta(1), deck)
    hand, words = puzzle(ends[0][0])
    assert all(puzzle(end) == (hand, words) for end, _ in ends)
    assert len(set(words)) == 5 and not set(words) & set(puzzle(tomorrow)[1])
    assert all(said.leader != 0 for said in tomorrow.public.said)


async def test_later_words_and_the_crowd_stay_hidden_until_their_time(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        _, words = puzzle((await play_daily(tables, BO))[0])
        ticket = await tables.daily.play(COLOR, TODAY, "Ann", player_key=ANN)
        view = (await tables.look(ticket.game_id)).view(ticket.token)
        assert [repr(word) in repr(view) for word in words] == [True, False, False, False, False]
        with pytest.raises(NotFinished):
            await tables.daily.result(*ticket)
        with pytest.raises(NotDaily):
            await tables.daily.result(*await tables.create(PLAIN, "Ann", bots=1))


async def test_only_a_known_players_first_attempt_counts(db_url, roster):
    async with open_tables(db_url, roster) as one, open_tables(db_url, roster) as other:
        assert (await one.daily.status(COLOR, TODAY, ANN)).state == "new"
        tabs = [t.daily.play(COLOR, TODAY, "Ann", player_key=ANN) for t in (one, other) * 2]
        [ticket] = set(await asyncio.gather(*tabs))
        await play(one, *ticket, lambda snapshot: snapshot.public.turn == 3)
        status = await other.daily.status(COLOR, TODAY, ANN)
        assert (status.state, status.game_id, status.token) == ("playing", *ticket)
        results = [(await play_daily(other, key))[1] for key in (ANN, ANN, None)]
        assert (await one.daily.status(COLOR, TODAY, ANN)).game_id == ticket.game_id
    assert [(r.counts, r.players) for r in results] == [(True, 1), (False, 1), (False, 1)]
    picks = [(pick.origin, pick.keyed) for pick in read_picks(db_url)]
    assert picks == [("daily", True)] * 5 + [("daily", False)] * 5


async def test_the_bots_estimate_stands_in_until_enough_have_played(db_url, roster, monkeypatch):
    monkeypatch.setattr(daily, "ENOUGH_PLAYERS", 3)
    async with open_tables(db_url, roster) as tables:
        for number, source in enumerate(["bots", "bots", "players"]):
            end, result = await play_daily(tables, f"the secret key of player {number}")
            for turn in result.turns:
                assert (turn.source, turn.players) == (source, number + 1)
                assert set(turn.probabilities) == set(end.public.dealt)
                assert sum(turn.probabilities.values()) == pytest.approx(1)
    assert [turn.probabilities[turn.pick] for turn in result.turns] == [1] * 5
    assert result.share.startswith("Match Me! 2027-03-28") and len(result.share.split("\n")[1]) == 5
    assert not any(turn.word in result.share or turn.pick in result.share for turn in result.turns)


async def test_a_stand_ins_picks_are_not_the_players(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        ticket = await tables.daily.play(COLOR, TODAY, "Ann", player_key=ANN)
        await play(tables, *ticket, lambda snapshot: snapshot.private(0).played)
        await tables.set_stand_in(*ticket, 0, True)
        await until(tables, ticket.game_id, lambda snapshot: snapshot.table.finished)
        result = await tables.daily.result(*ticket)
    assert [turn.players for turn in result.turns] == [1, 0, 0, 0, 0]


async def test_a_streak_goes_by_the_date_that_a_game_began_on(sqlite_url, roster, calendar):
    async def streak_on(days):
        calendar(TODAY + timedelta(days))
        return (await tables.daily.status(COLOR, TODAY + timedelta(days), ANN)).streak

    async with open_tables(sqlite_url, roster) as tables:
        before_midnight = await tables.daily.play(COLOR, TODAY, "Ann", player_key=ANN)
        assert await streak_on(1) == 0
        await play(tables, *before_midnight)
        assert await streak_on(1) == 1
        _, result = await play_daily(tables, ANN, TODAY + timedelta(1), SHAPE)
        assert (result.counts, result.streak) == (True, 2)
        assert [await streak_on(2), await streak_on(3)] == [2, 0]
        await tables.erase_memory(ANN)
        assert await streak_on(1) == 0


@pytest.mark.parametrize("days", [-2, 2])
async def test_a_date_that_it_is_nowhere_is_refused(sqlite_url, roster, days):
    async with open_tables(sqlite_url, roster) as tables:
        with pytest.raises(InvalidOptions, match="anywhere"):
            await tables.daily.play(COLOR, TODAY + timedelta(days), "Ann")


async def test_words_that_have_picks_already_give_way(request, roster):
    words = []
    for _ in range(2):
        async with open_tables(new_database("sqlite", request), roster) as tables:
            picked = [
                Pick("game", "color", "en", w.upper(), "red", ("red",), "p", True, "g", 0)
                for w in words
            ]
            await tables.store.run(add_picks, picked)
            words += puzzle((await play_daily(tables, None))[0])[1]
    assert len(set(map(fold, words))) == 10


async def test_a_days_figures_do_not_read_its_picks(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        ticket = await tables.daily.play(COLOR, TODAY, "Ann", player_key=ANN)
        await play(tables, *ticket)
        before = await tables.daily.result(*ticket)
        await tables.store.run(sa.Connection.execute, sa.text("DROP TABLE picks"))
        assert await tables.daily.result(*ticket) == before


async def test_a_daily_game_is_followed_by_an_ordinary_one(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        ticket = await tables.daily.play(SHAPE, TODAY, "Ann")
        await play(tables, *ticket)
        view = (await play(tables, *await tables.rematch(*ticket))).view(None)
    assert (view.daily, view.clue_mode, view.options.removed) == (None, "select", None)
