"""People's picks: what is recorded, what bots recall of it, and what forgetting leaves."""

import asyncio
import time
from dataclasses import replace

import pytest

from matchme.decks import load_deck
from matchme.game.cards import Subject, Topic
from matchme.game.options import agree_options
from matchme.tables.errors import BadDatabase
from matchme.tables.service import open_tables
from matchme.tables.state.seats import digest
from matchme.tables.storage import players, schema
from matchme.tables.storage.picks import read_picks
from tests.decks import SHAPE
from tests.tables.playing import PLAIN, play, word_is_said

pytestmark = pytest.mark.anyio

KEY = "a secret of Ann's own"
PLAYERS_CARDS = replace(
    PLAIN, subjects=tuple(Subject(n, "", (Topic("A player", "player"),), True) for n in range(16))
)


@pytest.fixture
def told(roster, monkeypatch):
    """What the bot that moved last was told of the people at its table."""
    bot, last = roster.bot, {}

    def spy(*args, **history):
        last.update(history)
        return bot(*args, **history)

    monkeypatch.setattr(roster, "bot", spy)
    return last


async def everything_stored(tables):
    def rows(connection):
        every = schema.metadata.tables.values()
        return [
            repr(row) for table in every for row in map(tuple, connection.execute(table.select()))
        ]

    return await tables.store.read(rows)


async def test_only_finished_games_are_recorded_with_the_hand_of_the_time(db_url, roster):
    began = time.time()
    async with open_tables(db_url, roster) as tables:
        game_id, token = await tables.create(PLAIN, "Ann", bots=2, player_key=KEY)
        await play(tables, game_id, token, lambda snapshot: snapshot.public.turn == 5)
        assert not list(read_picks(db_url))
        end = await play(tables, game_id, token)
        await play(tables, *await tables.rematch(game_id, token))
        picks = list(read_picks(db_url))
    turns = end.public.result.turns
    assert [(p.word, p.pick) for p in picks[:5]] == [(t.word, t.picks[0]) for t in turns]
    assert [p.hand for p in picks[:5]] == [end.public.dealt[n:] for n in range(5)]
    assert (len(picks), len({p.player for p in picks}), len({p.game for p in picks})) == (10, 1, 2)
    assert {(p.origin, p.language, p.keyed, p.saved_at > began) for p in picks} == {
        ("game", "en", True, True)
    }
    for secret in ("Ann", game_id, token, digest("token", token), KEY):
        assert secret not in repr(picks)


async def test_a_player_without_a_key_is_marked_and_new_in_each_game(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        ticket = await tables.create(PLAIN, "Ann", bots=1)
        await play(tables, *ticket)
        await play(tables, *await tables.rematch(*ticket))
    picks = list(read_picks(sqlite_url))
    assert len({pick.player for pick in picks}) == 2 and not any(pick.keyed for pick in picks)


async def test_bots_remember_a_person_at_their_own_table_until_erased(db_url, roster, told):
    async def remembered(key, options=PLAIN):
        await play(tables, *await tables.create(options, "Ann", bots=1, player_key=key))
        [memory] = told["memories"]
        return len(memory)

    async with open_tables(db_url, roster) as tables:
        assert [await remembered(KEY) for _ in range(3)] == [0, 5, 10]
        assert await remembered("somebody else's key") == 0
        assert await remembered(None) == 0
        assert await remembered(KEY, agree_options(SHAPE)) == 0
        assert await remembered(KEY, agree_options(load_deck("color", "es"))) == 0
        await tables.erase_memory(KEY)
        assert await remembered(KEY) == 0
        assert await remembered("somebody else's key") == 5


async def test_bots_know_the_clues_of_a_players_last_games(sqlite_url, roster, told, monkeypatch):
    monkeypatch.setattr(players, "GAMES_HEARD", 2)
    words = []
    async with open_tables(sqlite_url, roster) as tables:
        for _ in range(4):
            end = await play(tables, *await tables.create(PLAIN, "Ann", bots=1, player_key=KEY))
            assert told["heard"] == words[-10:]
            words += [said.word for said in end.public.said]


async def test_nothing_ties_a_name_or_later_games_to_forgotten_picks(db_url, roster):
    async with open_tables(db_url, roster) as tables:
        for options in (PLAIN, PLAYERS_CARDS):
            first = await tables.create(options, "Zelda", bots=1, player_key=KEY)
            await play(tables, *first)
        end = await play(tables, *await tables.rematch(*first))
        before = list(read_picks(db_url))
        await tables.erase_memory(KEY)
        stored = "\n".join(await everything_stored(tables))
        after = list(read_picks(db_url))
        assert (await tables.look(end.table.id)).view(first.token).played == end.private(0).played
        await play(tables, *await tables.create(PLAIN, "Zelda", bots=1, player_key=KEY))
    assert [(p.word, p.pick) for p in after] == [(p.word, p.pick) for p in before]
    for tie in ("Zelda", before[0].player, end.table.seats[0].key, *(p.game for p in before)):
        assert tie not in stored
    later = list(read_picks(db_url))[len(after) :]
    assert later and not {pick.player for pick in later} & {pick.player for pick in after}


async def test_forgetting_on_turn_five_forgets_turn_one(db_url, roster, told):
    async with open_tables(db_url, roster) as here, open_tables(db_url, roster) as there:
        ticket = await here.create(PLAIN, "Zelda", bots=1, player_key=KEY)
        await play(here, *ticket, lambda snapshot: snapshot.public.turn == 5)
        await there.erase_memory(KEY)
        assert await here.find_seat(ticket.game_id, KEY) == ticket
        assert (await here.look(ticket.game_id)).public.names[0] == "Zelda"
        await play(here, *ticket)
        assert not list(read_picks(db_url))
        assert "Zelda" not in "".join(await everything_stored(here))
        await play(here, *await here.create(PLAIN, "Ann", bots=1, player_key=KEY))
    assert told["memories"] == [[]]


async def test_forgetting_one_player_leaves_the_others_as_they_were(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        ann = await tables.create(PLAIN, "Ann", bots=0, open_seats=1, player_key=KEY)
        bo = await tables.join(ann.game_id, "Bo", "the secret key of Bo")
        await asyncio.gather(play(tables, *ann), play(tables, *bo))
        before = list(read_picks(sqlite_url))
        await tables.erase_memory(KEY)
        assert (await tables.look(ann.game_id)).public.names == ("Guest", "Bo")
    assert list(read_picks(sqlite_url))[5:] == before[5:]


async def test_the_players_card_leaves_no_name_behind(sqlite_url, roster):
    async with open_tables(sqlite_url, roster) as tables:
        ticket = await tables.create(PLAYERS_CARDS, "Zelda", bots=1)
        assert (await play(tables, *ticket, word_is_said)).public.word in ("Zelda", "Ada")
        await play(tables, *ticket)
    assert [pick.word for pick in read_picks(sqlite_url)] == ["(a player)"] * 5


def test_reading_a_missing_database_does_not_make_one(tmp_path):
    with pytest.raises(BadDatabase, match="no database at"):
        list(read_picks(f"sqlite:///{tmp_path}/typo.db"))
    assert not list(tmp_path.iterdir())
