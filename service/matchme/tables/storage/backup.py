"""Copying the database to a file, and keeping other files from taking its place."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from matchme.tables.errors import BadDatabase, WouldLoseData
from matchme.tables.picklog import replacing_path
from matchme.tables.storage.database import (
    database_url,
    reading_database,
    shown_name,
    sqlite_file,
)
from matchme.tables.storage.schema import games

_SQLITE_HEADER = b"SQLite format 3\0"
_SIDE_FILES = ("-wal", "-shm", "-journal")


def back_up(db_url: str | None, file: Path, force: bool) -> tuple[str, int]:
    """Returns where the database is, and how many games it has. Its schema stays as it is."""
    url = database_url(db_url)
    _check_not_in_use(file, db_url)
    if file.exists() and not force:
        raise WouldLoseData(f"{file} exists. Choose another name, or add --force to replace it.")
    with reading_database(db_url, upgraded=False) as connection, replacing_path(file) as draft:
        # It holds players' names and picks.
        draft.chmod(0o600)
        count = connection.scalar(sa.select(sa.func.count()).select_from(games)) or 0
        if url.drivername == "sqlite":
            _copy_sqlite(connection, draft)
        else:
            connection.rollback()
            _dump_postgres(url, draft)
    return shown_name(url), count


def check_not_a_database(file: Path, db_url: str | None) -> None:
    """No export takes the place of a database, whether or not it is the one being read."""
    _check_not_in_use(file, db_url)
    if file.is_file():
        with file.open("rb") as opened:
            if opened.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise WouldLoseData(f"{file} is a database. Choose another name.")


def _check_not_in_use(file: Path, db_url: str | None) -> None:
    target = file.resolve()
    # SQLite keeps a database's newest moves in a file beside it, for as long as it is open.
    owners = [
        Path(str(target).removesuffix(end)) for end in _SIDE_FILES if target.name.endswith(end)
    ]
    is_in_use = Path(f"{target}-wal").exists() or any(owner.exists() for owner in owners)
    for database in filter(None, (sqlite_file(database_url(url)) for url in (db_url, None))):
        is_in_use |= target.exists() and database.exists() and target.samefile(database)
    if is_in_use:
        raise WouldLoseData(f"{file} is a database in use, or part of one. Choose another name.")


def _copy_sqlite(connection: sa.Connection, draft: Path) -> None:
    # One consistent snapshot, with the moves that are still in the write-ahead log.
    connection.exec_driver_sql("VACUUM INTO ?", (str(draft),))
    with closing(sqlite3.connect(draft)) as copy:
        [(verdict,), *_] = copy.execute("PRAGMA integrity_check")
    if verdict != "ok":
        raise BadDatabase(f"the copy is damaged: {verdict}")


def _dump_postgres(url: sa.URL, draft: Path) -> None:
    from psycopg.conninfo import make_conninfo

    _, where = url.get_dialect()().create_connect_args(url)
    # Other users can read a command line, so the password goes by the environment.
    password = {"PGPASSWORD": where.pop("password")} if "password" in where else {}
    source = make_conninfo(**{name: value for name, value in where.items() if name != "context"})
    _run(["pg_dump", "--format=custom", "--no-password", f"--file={draft}", source], password)
    # Turning the archive into SQL reads every row of it.
    _run(["pg_restore", f"--file={os.devnull}", str(draft)], {})


def _run(command: list[str], variables: dict[str, str]) -> None:
    if shutil.which(command[0]) is None:
        raise BadDatabase(f"a backup of PostgreSQL needs {command[0]}, which is not installed.")
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, errors="replace"
    )
    if done.returncode:
        raise BadDatabase(done.stderr.strip() or f"{command[0]} failed.")
