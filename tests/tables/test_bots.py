import asyncio

import pytest

from matchme.game.actions import Say
from matchme.game.errors import ClueNamesCard
from matchme.game.options import agree_options
from matchme.game.view import SeatView
from matchme.tables.bots import turns as bots
from matchme.tables.bots.thinking import Thinker
from matchme.tables.errors import BotsNotReady
from matchme.tables.live.hall import TableLimits
from matchme.tables.service import open_tables
from matchme.tables.storage.picks import read_picks
from matchme.teammates.bot import Bot
from matchme.teammates.chance import RandomTeammate
from matchme_prompts.clients import current_client
from tests.decks import COLOR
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
    # Only the broken teammate has this timeout: `default` may take as long as it needs.
    limits = TableLimits(bot_seconds=0.01) if fault is hang else None
    end = await solo_game(sqlite_url, roster, Scripted(fault), limits)
    played = {(reasons[1].fallback, reasons[1].source == "chance") for reasons in end.reasons}
    assert played == {(why, False)}
    assert "secret" not in repr(end.view(None))


async def test_a_clue_that_fell_back_is_marked(sqlite_url, roster):
    class Speechless(RandomTeammate):
        lead = fail

    view = (await solo_game(sqlite_url, roster, Speechless())).view(None)
    for turns in (view.said, view.result.turns):
        assert {(turn.leader, turn.note) for turn in turns} == {(0, None), (1, "fallback")}


async def test_a_hung_teammate_is_waited_for_in_full_only_once(sqlite_url, roster, monkeypatch):
    timeouts = []

    async def ask(thinker, spec, table, seat, history, timeout):
        if spec == "default":
            return await really_ask(thinker, spec, table, seat, history, timeout)
        timeouts.append(timeout)
        raise TimeoutError

    really_ask = Thinker._ask
    monkeypatch.setattr(Thinker, "_ask", ask)
    await solo_game(sqlite_url, roster, RandomTeammate())
    assert timeouts[0] == 45 and set(timeouts[1:]) == {5}


async def test_bots_think_on_behalf_of_the_client_that_moved(sqlite_url, roster):
    clients = set()

    async def note_the_client():
        clients.add(current_client.get())

    async def as_a_visitor(tables):
        current_client.set("a visitor")
        await play(tables, *await tables.create(PLAIN, "Ann", bots=1, teammate="scripted"))

    async with open_tables(sqlite_url, roster, enlist(roster, Scripted(note_the_client))) as tables:
        await asyncio.create_task(as_a_visitor(tables))
    assert clients == {"a visitor"}


@pytest.mark.parametrize("characters", [True, False])
async def test_named_bots_have_characters_unless_switched_off(
    sqlite_url, roster, monkeypatch, characters
):
    move, played_as = Bot.move, set()

    async def spy(bot, view, rng):
        played_as.add(bot.character and bot.character.id)
        return await move(bot, view, rng)

    monkeypatch.setattr(Bot, "move", spy)
    async with open_tables(sqlite_url, roster) as tables:
        end = await play(tables, *await tables.create(PLAIN, "Ann", bots=2, characters=characters))
    [ann, *seats] = end.view(None).seats
    assert played_as == {seat.character and seat.character.id for seat in seats}
    assert played_as == ({"ada", "bruno"} if characters else {None})
    assert ann.color is None and all(seat.color for seat in seats)


async def test_a_clue_that_bots_cannot_read_yet_is_refused_once(sqlite_url, roster, monkeypatch):
    monkeypatch.setattr(roster.encoder, "downloaded", 40)
    monkeypatch.setattr(roster.default, "can_read", lambda deck, word: word == "banana")
    options = agree_options(COLOR, subjects=[["Fruit"]] * 10)
    async with open_tables(sqlite_url, roster) as tables:
        ticket = await tables.create(options, "Ann", bots=1)
        before = await play(tables, *ticket, lambda s: s.public.leader == 0 and not s.public.word)
        turn = before.public.turn
        with pytest.raises(ClueNamesCard):
            await tables.act(*ticket, Say(turn, "red tape"))
        with pytest.raises(BotsNotReady):
            await tables.act(*ticket, Say(turn, "zzxq"))
        assert (await tables.look(ticket.game_id)).version == before.version
        assert (await tables.act(*ticket, Say(turn, "zzxq"))).public.word == "zzxq"
        assert (await play(tables, *ticket)).table.finished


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

    async def spy(bot, view, rng):
        given.append(view)
        return await move(bot, view, rng)

    monkeypatch.setattr(Bot, "move", spy)
    end = await solo_game(sqlite_url, roster, RandomTeammate(), bots=2)
    assert {view.mine.seat for view in given} == {1, 2}
    for view in given:
        own = [turn.picks[view.mine.seat] for turn in end.public.result.turns]
        assert type(view) is SeatView and view.table.result is None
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
        while not list(read_picks(db_url)):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        end = await tables.look(game_id)
    assert end.reasons[4][1].fallback == "It is not enabled on this server."
    assert [pick.turn for pick in read_picks(db_url)] == [1]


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
