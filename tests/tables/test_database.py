import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from matchme.tables.errors import BadDatabase
from matchme.tables.storage import schema
from matchme.tables.storage.database import database_url, migrate, open_database
from tests.databases import free_port

FIRST_SCHEMA = Path(__file__).with_name("schema_1") / "games.sql"


def run_sql(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)
    return f"sqlite:///{file}"


def test_the_migrations_arrive_at_todays_schema(db_url):
    engine = sa.create_engine(database_url(db_url), poolclass=sa.NullPool)
    with engine.begin() as connection:
        migrate(connection)
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.version.name}
        )
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_processes_that_start_together_make_one_schema(db_url):
    with ThreadPoolExecutor(4) as threads:
        engines = list(threads.map(open_database, [db_url] * 4))
    with engines[0].connect() as connection:
        assert connection.execute(schema.version.select()).all() == [(schema.REVISION,)]
    for engine in engines:
        engine.dispose()


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("CREATE TABLE games (score)", "another program's tables"),
        ("CREATE TABLE recipes (name)", "another program's tables"),
        (FIRST_SCHEMA, "newer version"),
        (None, "not a database"),
    ],
    ids=["foreign", "unrelated", "newer", "text"],
)
def test_a_file_that_is_not_ours_is_left_as_it_was(tmp_path, script, why):
    file = tmp_path / "theirs.db"
    if script is None:
        file.write_text("My diary\n" * 100)
    elif script is FIRST_SCHEMA:
        run_sql(
            file, f"{script.read_text('utf-8')} UPDATE matchme_version SET version_num = 'next'"
        )
    else:
        run_sql(file, script)
    before = file.read_bytes()
    with pytest.raises(BadDatabase, match=why):
        open_database(f"sqlite:///{file}")
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("url", "why"),
    [
        ("games.db", "not a database URL"),
        ("postgresql:///games?host={folder}&port=x", "not a database URL"),
        ("sqlite://games.db", "sqlite:///games.db"),
        ("mysql://ann:hunter2@127.0.0.1/games", "not a database that matchme can use"),
        ("sqlite:///{folder}/missing/games.db", "no folder"),
        ("sqlite:///{folder}", "unable to open"),
        ("postgres://ann:hunter2@127.0.0.1:{port}/games", "refused"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(tmp_path, url, why):
    with pytest.raises(BadDatabase, match=why) as refusal:
        open_database(url.format(folder=tmp_path, port=free_port()))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_every_clue_is_refused(postgres, encoding):
    url = postgres.new_database(f"ENCODING '{encoding}' TEMPLATE template0")
    with pytest.raises(BadDatabase, match=f"its encoding is {encoding}"):
        open_database(url)


def test_a_commit_is_flushed_to_the_disk_itself(sqlite_url):
    engine = open_database(sqlite_url)
    with engine.connect() as connection:
        pragmas = ("synchronous", "fullfsync", "journal_mode")
        found = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in pragmas]
    engine.dispose()
    assert found == [2, 1, "wal"]
