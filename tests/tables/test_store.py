import asyncio
import threading

import psycopg
import pytest
import sqlalchemy as sa
from prometheus_client import REGISTRY

from matchme.game.actions import Play
from matchme.game.errors import Refusal
from matchme.tables.errors import StorageUnavailable, TableFull, TooManyGames, UnknownGame
from matchme.tables.live import cache, upkeep
from matchme.tables.live.hall import TableLimits
from matchme.tables.service import open_tables
from matchme.tables.state import lobby
from matchme.tables.storage import games, schema
from matchme.tables.storage.picks import read_picks
from tests.tables.playing import PLAIN, first_action, play, until

pytestmark = pytest.mark.anyio


async def table_of_people(tables, seats):
    """A game whose first word has been said."""
    game_id, token = await tables.create(PLAIN, "Ann", bots=0, open_seats=seats - 1)
    tokens = [token] + [(await tables.join(game_id, "Bo")).token for _ in range(seats - 1)]
    snapshot = await tables.look(game_id)
    leader = snapshot.public.leader
    return (
        game_id,
        tokens,
        await tables.act(game_id, tokens[leader], first_action(snapshot, leader)),
    )


async def until_none_is_in_memory(tables):
    async with asyncio.timeout(30):
        while tables.hall.cache.tables:  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@pytest.fixture
async def pair(db_url, roster):
    """Two sets of tables on one database, as two processes would have."""
    async with open_tables(db_url, roster) as one, open_tables(db_url, roster) as other:
        yield one, other


async def test_six_picks_at_once_all_count(pair):
    game_id, tokens, before = await table_of_people(pair[0], 6)
    await asyncio.gather(
        *(pair[n % 2].act(game_id, t, first_action(before, n)) for n, t in enumerate(tokens))
    )
    for tables in pair:
        after = await tables.look(game_id)
        assert (after.version, after.public.face_down) == (before.version + 6, (1,) * 6)


async def test_of_two_cards_from_one_seat_one_counts(pair):
    game_id, tokens, before = await table_of_people(pair[0], 2)
    await pair[1].look(game_id)
    cards = before.public.dealt[:2]
    outcomes = await asyncio.gather(
        *(t.act(game_id, tokens[0], Play(1, card)) for t, card in zip(pair, cards, strict=True)),
        return_exceptions=True,
    )
    [accepted] = [c for c, o in zip(cards, outcomes, strict=True) if not isinstance(o, Refusal)]
    assert (await pair[0].look(game_id)).private(0).played == (accepted,)


async def test_friends_who_join_at_once_get_a_seat_each(pair):
    game_id, _ = await pair[0].create(PLAIN, "Ann", bots=0, open_seats=3)
    joins = [pair[n % 2].join(game_id, "Bo") for n in range(8)]
    outcomes = await asyncio.gather(*joins, return_exceptions=True)
    snapshot = await pair[1].look(game_id)
    assert sorted(snapshot.table.seat_of(o.token) for o in outcomes if isinstance(o, tuple)) == [
        1,
        2,
        3,
    ]
    assert sum(isinstance(outcome, TableFull) for outcome in outcomes) == 5
    assert snapshot.public.names == ("Ann", "Bo", "Bo 2", "Bo 3")


async def test_a_listener_hears_of_a_move_made_elsewhere(pair):
    game_id, tokens, before = await table_of_people(pair[0], 2)
    waiting = asyncio.create_task(
        pair[1].wait(game_id, before.version, upkeep.HEARTBEAT_SECONDS / 2)
    )
    await asyncio.sleep(0.3)
    await pair[0].act(game_id, tokens[0], first_action(before, 0))
    assert (await waiting).public.face_down == (1, 0)


async def test_wake_ups_arrive_through_a_url_with_options(postgres, roster):
    url = f"{postgres.new_database()}?options=-c%20search_path%3Dpublic"
    async with open_tables(url, roster) as one, open_tables(url, roster) as other:
        await test_a_listener_hears_of_a_move_made_elsewhere((one, other))


async def test_wake_ups_do_not_need_the_async_driver(postgres, roster, monkeypatch):
    """On Windows it refuses the default event loop."""
    monkeypatch.delattr(psycopg, "AsyncConnection")
    await test_wake_ups_arrive_through_a_url_with_options(postgres, roster)


async def test_racing_rematches_open_one_game(pair):
    ticket = await pair[0].create(PLAIN, "Ann", bots=1)
    await play(pair[0], *ticket)
    assert len(set(await asyncio.gather(*(tables.rematch(*ticket) for tables in pair * 2)))) == 1
    assert len(await pair[0].store.run(lambda db: db.execute(schema.games.select()).all())) == 2


async def test_nobody_sees_a_move_until_it_is_saved(sqlite_url, roster, monkeypatch):
    save, saving, may_save = games._save_all, threading.Event(), threading.Event()
    async with open_tables(sqlite_url, roster) as tables:
        game_id, tokens, before = await table_of_people(tables, 2)
        watching = asyncio.create_task(tables.wait(game_id, before.version))
        await tables.look(game_id)
        monkeypatch.setattr(
            games, "_save_all", lambda *a: (saving.set(), may_save.wait(), save(*a))[2]
        )
        acting = asyncio.create_task(tables.act(game_id, tokens[0], first_action(before, 0)))
        await asyncio.to_thread(saving.wait)
        # A read does not queue behind the write.
        meanwhile = await tables.look(game_id)
        done, _ = await asyncio.wait([watching, acting], timeout=0.2)
        may_save.set()
        assert not done and meanwhile.version == before.version
        assert (await watching).version == (await acting).version == before.version + 1


async def test_a_commit_whose_answer_was_lost_is_not_doubled(db_url, roster, monkeypatch):
    save = games._save_all

    def save_then_fail(*args):
        save(*args)
        raise sa.exc.OperationalError("", None, OSError("connection lost"))

    async with open_tables(db_url, roster) as tables:
        game_id, tokens, before = await table_of_people(tables, 2)
        with monkeypatch.context() as patch, pytest.raises(StorageUnavailable):
            patch.setattr(games, "_save_all", save_then_fail)
            await tables.act(game_id, tokens[0], first_action(before, 0))
        again = await tables.act(game_id, tokens[0], first_action(before, 0))
        assert again.version == before.version + 1


async def test_idle_games_expire_and_their_picks_stay(db_url, roster):
    async with open_tables(db_url, roster) as tables:
        finished = await tables.create(PLAIN, "Ann", bots=1)
        await play(tables, *finished)
        empty_room, slow_game = [
            await tables.create(PLAIN, "Ann", bots=0, open_seats=2) for _ in "ab"
        ]
        for column in (schema.games.c.opened_at, schema.events.c.saved_at):
            age = column.table.update().values({column: column - 31 * 86_400})
            await tables.store.run(sa.Connection.execute, age)
        await tables.join(slow_game.game_id, "Bo")
        async with open_tables(db_url, roster, upkeep=True) as keeper:
            for gone in (finished, empty_room):
                with pytest.raises(UnknownGame):
                    await until(keeper, gone.game_id, lambda _: False)
        with pytest.raises(UnknownGame):
            await tables.join(empty_room.game_id, "Bo")
        assert (await tables.start(*slow_game)).public.names == ("Ann", "Bo", "Ada")
    assert len(list(read_picks(db_url))) == 5


async def test_finished_and_idle_games_make_room_for_new_ones(sqlite_url, roster, monkeypatch):
    async with open_tables(sqlite_url, roster, limits=TableLimits(live_games=1)) as tables:
        await play(tables, *await tables.create(PLAIN, "Ann", bots=1))
        await until_none_is_in_memory(tables)
        idle = await tables.create(PLAIN, "Ann", bots=0, open_seats=1)
        with pytest.raises(TooManyGames):
            await tables.create(PLAIN, "Ann", bots=1)
        monkeypatch.setattr(cache, "CROWDED_IDLE_SECONDS", 0)
        await until_none_is_in_memory(tables)
        await tables.create(PLAIN, "Ann", bots=1)
        await tables.start(*idle)
        assert (await play(tables, *idle)).table.finished


@pytest.mark.parametrize(("setting", "held"), [("IDLE_SECONDS", 0), ("CROWDED_IDLE_SECONDS", 1)])
async def test_with_room_to_spare_a_game_stays_in_memory_until_long_idle(
    sqlite_url, roster, monkeypatch, setting, held
):
    monkeypatch.setattr(cache, setting, 0)
    async with open_tables(sqlite_url, roster) as tables:
        await tables.create(PLAIN, "Ann", bots=0, open_seats=1)
        tables.hall.cache.drop_idle()
        assert REGISTRY.get_sample_value("matchme_live_games") == held


async def test_a_burst_of_new_games_cannot_pass_the_cap(sqlite_url, roster):
    async with open_tables(sqlite_url, roster, limits=TableLimits(live_games=3)) as tables:
        burst = [tables.create(PLAIN, "Ann", bots=0, open_seats=1) for _ in range(10)]
        outcomes = await asyncio.gather(*burst, return_exceptions=True)
    assert sum(isinstance(outcome, TooManyGames) for outcome in outcomes) == 7


async def test_a_database_in_memory_plays(roster):
    async with open_tables("sqlite:///:memory:", roster) as tables:
        ticket = await tables.create(PLAIN, "Ann", bots=1, player_key="k" * 16)
        assert (await play(tables, *ticket)).table.finished


async def test_a_game_cannot_grow_without_end(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        game_id, token = await tables.create(PLAIN, "Ann", bots=0, open_seats=1)
        with pytest.raises(Refusal, match="too often"):
            for change in range(1000):
                await tables.set_stand_in(game_id, token, 0, change % 2 == 0)
        assert not (await tables.start(game_id, token)).table.seats[0].stand_in
        assert (await play(tables, game_id, token)).table.finished


async def test_a_seat_link_expires(sqlite_url, roster, monkeypatch):
    monkeypatch.setattr(lobby, "SEAT_LINK_SECONDS", -1)
    async with open_tables(sqlite_url, roster) as tables:
        link = await tables.offer_seat_link(*await tables.create(PLAIN, "Ann", bots=1))
        with pytest.raises(Refusal, match="expired"):
            await tables.claim_seat_link(*link)


async def test_a_turn_timer_runs_on_after_a_restart(db_url, roster):
    async with open_tables(db_url, roster) as tables:
        game_id, _ = await tables.create(PLAIN, "Ann", bots=1, turn_seconds=1)
    async with open_tables(db_url, roster) as tables:
        await until(tables, game_id, lambda snapshot: snapshot.public.face_down[0])


async def test_whoever_asks_for_a_seat_during_a_rematch_is_not_lost(pair):
    ticket = await pair[0].create(PLAIN, "Ann", bots=1)
    await play(pair[0], *ticket)
    again, bo = await asyncio.gather(
        pair[0].rematch(*ticket), pair[1].join(ticket.game_id, "Bo", wait=True)
    )
    view = (await pair[1].look(again.game_id)).view(bo.token)
    assert (view.seat, view.waiting_place) in [(1, None), (None, 0)]
