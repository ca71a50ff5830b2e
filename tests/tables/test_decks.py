"""An operator's own deck plays, and a stored game outlives changes to it."""

import shutil

import pytest

from matchme.decks import Catalog
from matchme.game.errors import UnknownDeck
from matchme.game.options import agree_options
from matchme.tables.service import open_tables
from matchme.tables.storage import schema
from matchme.tables.storage.picks import read_picks
from tests.decks import SODA, SODA_FOLDER
from tests.tables.playing import play

pytestmark = pytest.mark.anyio

KEY = "the secret key of Ann"


async def test_a_game_keeps_its_cards_when_its_deck_is_gone(db_url, roster):
    async with open_tables(db_url, roster, catalog=Catalog([SODA_FOLDER])) as tables:
        for _ in range(2):
            ticket = await tables.create(agree_options(SODA), "Ann", bots=2)
        await play(tables, *ticket, lambda snapshot: snapshot.public.turn == 3)
    async with open_tables(db_url, roster) as tables:
        with pytest.raises(UnknownDeck):
            await tables.create(agree_options(SODA), "Ann", bots=2)
        end = await play(tables, *ticket)
        await play(tables, *await tables.rematch(*ticket))
        assert len(await tables.store.read(lambda db: db.execute(schema.decks.select()).all())) == 1
    assert {*end.public.dealt, *end.public.removed} == set(SODA.card_ids)
    assert not any(reason.fallback for reasons in end.reasons for reason in reasons[1:])
    assert [pick.deck for pick in read_picks(db_url)] == ["7up"] * 10


async def test_a_deck_that_loses_a_card_plays_on_with_those_who_knew_it(
    sqlite_url, roster, tmp_path
):
    async def begin(folder):
        catalog = Catalog([folder])
        async with open_tables(sqlite_url, roster, catalog=catalog) as tables:
            deck = catalog.deck("7up")
            options = agree_options(deck, hand_size=len(deck.cards))
            await play(tables, *await tables.create(options, "Ann", bots=1, player_key=KEY))
            return await tables.create(options, "Ann", bots=1, player_key=KEY)

    edited = shutil.copytree(SODA_FOLDER, tmp_path / "soda")
    lines = (edited / "deck.toml").read_text("utf-8").splitlines(keepends=True)
    lines.remove(next(line for line in lines if "Cola" in line))
    (edited / "deck.toml").write_text("".join(lines), "utf-8")
    tickets = [await begin(SODA_FOLDER), await begin(edited)]
    async with open_tables(sqlite_url, roster, catalog=Catalog([edited])) as tables:
        ends = [await play(tables, *ticket) for ticket in tickets]
    assert [len(end.public.dealt) for end in ends] == [11, 10]
    assert not any(reasons[1].fallback for end in ends for reasons in end.reasons)
