"""A database of schema 1, with the views and the export that its own server gave.

Cy played and asked to be forgotten. Ann and Bö, who has no key, played with two clues that would
now be refused, and a stand-in finished for Bö. Their rematch is under way. Di waits in a lobby.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from pydantic_core import to_jsonable_python
from typer.testing import CliRunner

from matchme.cli.main import app
from matchme.game.text import clean_text
from matchme.tables.service import open_tables
from matchme.tables.state.seats import player_id
from matchme.tables.storage.database import database_url
from matchme.tables.storage.picks import read_picks
from tests.tables.playing import play

OLD = Path(__file__).with_name("schema_1")
SEATS = json.loads((OLD / "views.json").read_text("utf-8"))
TICKETS = {name: (seat["view"]["game_id"], seat["token"]) for name, seat in SEATS.items()}


@pytest.fixture
def old_url(db_url):
    url, dump = database_url(db_url), (OLD / "games.sql").read_text("utf-8")
    with closing(sqlite3.connect(url.database if url.drivername == "sqlite" else "")) as old:
        old.executescript(dump)
        if url.drivername != "sqlite":
            copy_to_postgres(old, url)
    return db_url


def copy_to_postgres(old, url):
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "matchme.tables.storage:migrations")
        command.upgrade(config, "1")
        old.row_factory = sqlite3.Row
        for name in ("games", "events", "records"):
            table = sa.Table(name, sa.MetaData(), autoload_with=connection)
            rows = [dict(row) for row in old.execute(f"SELECT * FROM {name}")]
            unnumbered = [{k: v for k, v in row.items() if k != "serial"} for row in rows]
            connection.execute(table.insert(), unnumbered)


def without_additions(new, old):
    if isinstance(old, dict):
        return {key: without_additions(new[key], value) for key, value in old.items()}
    if isinstance(old, list):
        return [without_additions(*pair) for pair in zip(new, old, strict=True)]
    return new


def rows_of(file):
    with file.open(encoding="utf-8", newline="") as text:
        return list(csv.DictReader(text))


@pytest.mark.anyio
async def test_every_game_looks_as_it_did_and_plays_on(old_url, roster):
    async with open_tables(old_url, roster) as tables:
        for name, (game_id, token) in TICKETS.items():
            view = to_jsonable_python((await tables.look(game_id)).view(token))
            assert without_additions(view, SEATS[name]["view"]) == SEATS[name]["view"]
        again = await tables.find_seat(TICKETS["finished"][0], "the secret key of Ann")
        assert again.game_id == TICKETS["playing"][0]
        await play(tables, *again, lambda snapshot: snapshot.public.turn == 4)
        await play(tables, *TICKETS["playing"])
        await tables.start(*TICKETS["lobby"])
        assert (await play(tables, *TICKETS["lobby"])).table.finished
    anns = [
        pick for pick in read_picks(old_url) if pick.player == player_id("the secret key of Ann")
    ]
    assert len(anns) == 10


def test_every_pick_becomes_a_row(old_url):
    picks, exported = list(read_picks(old_url)), rows_of(OLD / "export.csv")
    assert [(p.deck, p.word, p.pick, "|".join(p.hand), str(p.turn), p.topic) for p in picks] == [
        tuple(row[name] for name in ("deck", "word", "pick", "hand", "turn", "topic"))
        for row in exported
    ]
    assert [pick.keyed for pick in picks] == [True] * 10 + [False] * 3
    assert all(pick.saved_at and (pick.origin, pick.language) == ("game", "en") for pick in picks)
    kept = [
        (p.player == row["player"], p.game == row["game"])
        for p, row in zip(picks, exported, strict=True)
    ]
    assert kept == [(False, False)] * 5 + [(True, True)] * 8


def test_whatever_was_stored_is_exported_fit_to_read(old_url, tmp_path):
    file = shutil.copy(OLD / "export.csv", tmp_path / "picks.csv")
    done = CliRunner().invoke(app, ["export", str(file), "--db", old_url])
    assert "11 picks" in done.stdout
    assert all(clean_text(row["word"]) == row["word"] for row in rows_of(file))
    with sa.create_engine(database_url(old_url), poolclass=sa.NullPool).connect() as connection:
        assert connection.scalar(sa.text("SELECT version_num FROM matchme_version")) == "1"
