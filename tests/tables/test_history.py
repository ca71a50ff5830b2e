from dataclasses import replace

import pytest

from matchme.game.cards import Subject, Topic
from matchme.game.options import agree_options
from matchme.tables.errors import BadDatabase
from matchme.tables.service import open_tables
from matchme.tables.state.seats import digest
from matchme.tables.storage import history
from matchme.tables.storage.history import human_picks
from matchme.teammates.bot import Bot
from tests.decks import SHAPE
from tests.tables.playing import PLAIN, play, word_is_said

pytestmark = pytest.mark.anyio

KEY = "a secret of Ann's own"


async def test_only_finished_games_are_exported_with_the_hand_of_the_time(db_url, roster):
    async with open_tables(db_url, roster) as tables:
        game_id, token = await tables.create(PLAIN, "Ann", bots=2, player_key=KEY)
        await play(tables, game_id, token, lambda snapshot: snapshot.public.turn == 5)
        assert not list(human_picks(db_url))
        end = await play(tables, game_id, token)
        await play(tables, *await tables.rematch(game_id, token))
        picks = list(human_picks(db_url))
    turns = end.public.result.turns
    assert [(p.word, p.pick) for p in picks[:5]] == [(t.word, t.picks[0]) for t in turns]
    assert [p.hand for p in picks[:5]] == [end.public.dealt[n:] for n in range(5)]
    assert (len(picks), len({p.player for p in picks}), len({p.game for p in picks})) == (10, 1, 2)
    for secret in ("Ann", game_id, token, digest("token", token), digest("memory", KEY)):
        assert secret not in repr(picks)


async def test_bots_remember_a_person_at_their_own_table_until_erased(db_url, roster, monkeypatch):
    move, heard = Bot.move, []

    async def spy(bot, view, rng, memories):
        heard[:] = memories
        return await move(bot, view, rng, memories)

    async def remembered(key, options=PLAIN):
        await play(tables, *await tables.create(options, "Ann", bots=1, player_key=key))
        [memory] = heard
        return len(memory)

    monkeypatch.setattr(Bot, "move", spy)
    monkeypatch.setattr(history, "GAMES_REMEMBERED", 2)
    async with open_tables(db_url, roster) as tables:
        assert [await remembered(KEY) for _ in range(4)] == [0, 5, 10, 10]
        assert await remembered("somebody else's key") == 0
        assert await remembered(None) == 0
        assert await remembered(KEY, agree_options(SHAPE)) == 0
        await tables.erase_memory(KEY)
        assert await remembered(KEY) == 0
        assert await remembered("somebody else's key") == 5


async def test_the_players_card_leaves_no_name_behind(sqlite_url, roster):
    cards = tuple(Subject(n, "", (Topic("A player", "player"),), own=True) for n in range(16))
    async with open_tables(sqlite_url, roster) as tables:
        ticket = await tables.create(replace(PLAIN, subjects=cards), "Zelda", bots=1)
        assert (await play(tables, *ticket, word_is_said)).public.word in ("Zelda", "Ada")
        await play(tables, *ticket)
    assert [pick.word for pick in human_picks(sqlite_url)] == ["(a player)"] * 5


def test_reading_a_missing_database_does_not_make_one(tmp_path):
    with pytest.raises(BadDatabase, match="no database at"):
        list(human_picks(f"sqlite:///{tmp_path}/typo.db"))
    assert not list(tmp_path.iterdir())
