import asyncio

import pytest

from matchme.game.actions import Say
from matchme.game.view import SeatView
from matchme.tables.bots import turns as bots
from matchme.tables.live.hall import TableLimits
from matchme.tables.service import open_tables
from matchme.tables.storage.history import human_picks
from matchme.teammates.bot import Bot
from matchme.teammates.chance import RandomTeammate
from tests.tables.playing import PLAIN, Scripted, enlist, play, until, word_is_said

pytestmark = pytest.mark.anyio


async def hang():
    await asyncio.Event().wait()


async def fail(*_):
    raise RuntimeError("a secret of the model's")


async def solo_game(url, roster, teammate, limits=None, bots=1):
    async with open_tables(url, roster, enlist(roster, teammate), limits) as tables:
        return await play(
            tables, *await tables.create(PLAIN, "Ann", bots=bots, teammate="scripted")
        )


@pytest.mark.parametrize(("fault", "why"), [(hang, "It took too long."), (fail, "It failed.")])
async def test_default_plays_for_a_broken_teammate_and_says_so(sqlite_url, roster, fault, why):
    end = await solo_game(sqlite_url, roster, Scripted(fault), TableLimits(bot_seconds=0.1))
    assert [reasons[1].fallback for reasons in end.reasons] == [why] * 5
    assert b"secret" not in end.json(0)


async def test_an_illegal_lead_does_not_stall_the_game(sqlite_url, roster):
    class OutOfTurn(RandomTeammate):
        async def lead(self, view, rng):
            return Say(99, "red")

    assert (await solo_game(sqlite_url, roster, OutOfTurn())).table.finished


async def test_the_game_ends_even_if_default_is_broken(sqlite_url, roster, monkeypatch):
    monkeypatch.setattr(roster.default, "guess", fail)
    end = await solo_game(sqlite_url, roster, Scripted(fail))
    assert {reasons[1].source for reasons in end.reasons} == {"chance"}


async def test_all_bots_think_side_by_side(sqlite_url, roster):
    end = await solo_game(sqlite_url, roster, Scripted(asyncio.Barrier(5).wait), bots=5)
    assert {reason.fallback for reasons in end.reasons for reason in reasons[1:]} == {None}


async def test_a_bot_gets_its_own_view_and_nothing_else(sqlite_url, roster, monkeypatch):
    move, given = Bot.move, []

    async def spy(bot, view, rng, memories):
        given.append((view, memories))
        return await move(bot, view, rng, memories)

    monkeypatch.setattr(Bot, "move", spy)
    end = await solo_game(sqlite_url, roster, RandomTeammate(), bots=2)
    assert {view.mine.seat for view, _ in given} == {1, 2}
    for view, memories in given:
        own = [turn.picks[view.mine.seat] for turn in end.public.result.turns]
        assert type(view) is SeatView and view.table.result is None and memories == [()]
        assert list(view.mine.played) == own[: view.table.turn - 1]


async def test_a_late_stand_in_does_not_play_for_one_who_is_back(sqlite_url, roster):
    gate = asyncio.Event()
    async with open_tables(sqlite_url, roster, enlist(roster, Scripted(gate.wait))) as tables:
        game_id, token = await tables.create(PLAIN, "Ann", bots=1, teammate="scripted")
        await play(tables, game_id, token, word_is_said)
        await tables.set_stand_in(game_id, token, 0, True)
        await tables.set_stand_in(game_id, token, 0, False)
        gate.set()
        end = await play(tables, game_id, token)
    assert [reasons[0] for reasons in end.reasons] == [None] * 5


async def test_bots_finish_an_unwatched_game_after_a_restart(db_url, roster, monkeypatch):
    monkeypatch.setattr(bots, "_TAKE_OVER_SECONDS", 0)
    async with open_tables(db_url, roster, enlist(roster, Scripted(hang))) as tables:
        game_id, token = await tables.create(PLAIN, "Ann", bots=1, teammate="scripted")
        await play(tables, game_id, token, lambda snapshot: snapshot.private(0).played)
        await tables.set_stand_in(game_id, token, 0, True)
    async with open_tables(db_url, roster, upkeep=True) as tables, asyncio.timeout(30):
        while not list(human_picks(db_url)):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        end = await tables.look(game_id)
    assert end.reasons[4][1].fallback == "It is not enabled on this server."
    assert [pick.turn for pick in human_picks(db_url)] == [1]


async def test_a_slow_bot_is_asked_once_though_two_processes_hold_its_table(db_url, roster):
    slow = Scripted(lambda: asyncio.sleep(2 * bots._TAKE_OVER_SECONDS))
    offered = enlist(roster, slow)
    async with (
        open_tables(db_url, roster, offered) as here,
        open_tables(db_url, roster, offered) as there,
    ):
        game_id, token = await here.create(PLAIN, "Ann", bots=1, teammate="scripted")
        await play(here, game_id, token, word_is_said)
        await until(there, game_id, lambda snapshot: snapshot.public.face_down[1])
    assert slow.calls == 1
