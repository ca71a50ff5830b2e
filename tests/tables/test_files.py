"""`matchme export` and `matchme backup` never lose or damage a file."""

import asyncio
import csv
import io
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import load_workbook
from typer.testing import CliRunner

from matchme.cli.main import app
from matchme.game.options import agree_options
from matchme.tables.picklog import unguard_cell, write_rows
from matchme.tables.service import open_tables
from matchme.tables.state.seats import player_id
from matchme.tables.storage.picks import read_picks
from matchme.teammates.roster import Roster
from tests import needs
from tests.decks import COLOR
from tests.tables.playing import play

DB = "sqlite:///g.db"
KEY = "the secret key of Ann"
AWKWARD = ["=1+1", "x;=1+1;", "007", "http://a.example", "ガラス", "#N/A"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("MATCHME_ENCODER", "off")
    monkeypatch.delenv("MATCHME_DB", raising=False)


def matchme(*args, db=DB):
    return CliRunner().invoke(app, [*args, *(["--db", db] if db else [])], catch_exceptions=False)


def play_a_game(db=DB, meanwhile=lambda: None):
    async def game():
        options = agree_options(COLOR, clue_mode="select", subjects=[[w] for w in AWKWARD * 3])
        async with open_tables(db, Roster()) as tables:
            await play(tables, *await tables.create(options, "Ann", bots=1, player_key=KEY))
            return meanwhile()

    return asyncio.run(game())


def contents():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


@pytest.mark.parametrize("command", ["export", "backup"])
@pytest.mark.parametrize("target", ["g.db", "./g.db-wal", "soft.csv", "hard.csv"])
def test_nothing_takes_the_place_of_the_database(command, target):
    play_a_game()
    Path("soft.csv").symlink_to("g.db")
    os.link("g.db", "hard.csv")
    before = contents()
    done = matchme(command, target, "--force")
    assert done.exit_code == 1 and "database" in done.stderr and contents() == before


@pytest.mark.parametrize("script", ["CREATE TABLE recipes (name)", ""])
@pytest.mark.parametrize("command", ["export", "backup"])
def test_another_programs_database_is_refused_and_untouched(command, script):
    with closing(sqlite3.connect("g.db")) as other:
        other.executescript(script)
    before = contents()
    done = matchme(command, "out.csv")
    assert done.exit_code == 1 and "did not make it" in done.stderr and contents() == before


def test_an_export_replaces_no_other_database_either():
    play_a_game(), play_a_game("sqlite:///other")
    assert "is a database" in matchme("export", "other", "--force").stderr


def test_a_workbook_holds_every_word_as_text():
    play_a_game()
    assert matchme("export", "p.xlsx").exit_code == 0
    cells = [row[1] for row in load_workbook("p.xlsx").active.iter_rows(min_row=2)]
    assert [(c.value, c.data_type) for c in cells] == [(p.word, "s") for p in read_picks(DB)]


@pytest.mark.parametrize("name", ["p.xls", "p.ods", "p.parquet", "p.csv.gz"])
def test_no_file_is_written_under_another_formats_name(name):
    play_a_game()
    assert "Use .csv" in matchme("export", name).stderr and not Path(name).exists()


@pytest.mark.parametrize("name", ["p.csv", "p.tsv", "p.jsonl", "p.xlsx"])
def test_an_export_replaces_an_earlier_one_but_not_another_databases(name):
    for count in (5, 10):
        play_a_game()
        assert f"Wrote {count} picks" in matchme("export", name).stdout
    play_a_game("sqlite:///other.db")
    before = contents()
    assert "--force" in matchme("export", name, db="sqlite:///other.db").stderr
    assert contents() == before


def test_a_player_who_is_forgotten_does_not_stop_the_next_export():
    async def forget():
        async with open_tables(DB, Roster()) as tables:
            await tables.erase_memory(KEY)

    play_a_game()
    matchme("export", "p.csv")
    asyncio.run(forget())
    assert matchme("export", "p.csv").exit_code == 0
    assert player_id(KEY) not in Path("p.csv").read_text("utf-8")


@pytest.mark.parametrize("name", ["p.csv", "p.jsonl"])
@pytest.mark.parametrize(
    "text", ["My diary", "[1]", "7", '{}\n{"a": 1}', "word,pick\na,b,c", "\0\xff"]
)
def test_a_file_that_is_no_export_is_not_replaced(name, text):
    play_a_game()
    Path(name).write_text(text, "latin-1")
    assert "--force" in matchme("export", name).stderr and Path(name).read_text("latin-1") == text


def test_an_export_with_fewer_columns_is_replaced():
    play_a_game()
    with Path("p.csv").open("w", encoding="utf-8") as old:
        write_rows(old, ["deck", "word", "pick"], [p._asdict() for p in read_picks(DB)], False)
    assert matchme("export", "p.csv").exit_code == 0


@given(st.text("=+-@;,'\" x1", min_size=1, max_size=8))
@example("x;=1+1;")
@example('x;"=1+1";')
@example("x;'=1")
def test_no_spreadsheet_finds_a_formula_and_the_word_reads_back(word):
    text = io.StringIO()
    write_rows(text, ["deck", "word", "pick"], [{"deck": "d", "word": word, "pick": "p"}], False)
    line = text.getvalue().splitlines()[1]
    for delimiter in ",;\t":
        [cells] = csv.reader([line], delimiter=delimiter)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert unguard_cell(next(csv.reader([line]))[1]) == word


def test_a_backup_made_while_serving_holds_every_move():
    done = play_a_game(db=None, meanwhile=lambda: matchme("backup", "copy.db", db=None))
    assert "games.db, with 1 game," in done.stdout
    assert list(read_picks("sqlite:///copy.db")) == list(read_picks(None)) != []
    assert "--force" in matchme("backup", "copy.db", db=None).stderr
    assert matchme("backup", "copy.db", "--force", db=None).exit_code == 0
    play_a_game("sqlite:///copy.db")


@pytest.mark.parametrize("db", [None, DB])
def test_no_empty_backup_is_made_of_a_missing_database(db):
    done = matchme("backup", "copy.db", db=db)
    assert done.exit_code == 1 and "no database at" in done.stderr and not contents()


def test_a_backup_of_postgres_can_be_restored(postgres):
    pg_restore = needs.program("pg_restore")
    source, restored = postgres.new_database(), postgres.new_database()
    play_a_game(source)
    assert "with 1 game," in matchme("backup", "games.dump", db=source).stdout
    subprocess.run([pg_restore, "--dbname", restored, "games.dump"], check=True)
    assert list(read_picks(restored)) == list(read_picks(source)) != []
