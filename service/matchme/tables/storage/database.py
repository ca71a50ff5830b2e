"""Opening SQLite or PostgreSQL, and bringing its schema up to date."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from platformdirs import user_data_path
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from matchme.tables.errors import BadDatabase
from matchme.tables.storage import schema

WAIT_SECONDS = 5
"""How long to wait for a lock, a connection or a statement."""

_FORMS = "Use sqlite:///games.db or postgresql://user:password@host/database."
_NOT_A_URL = f"That is not a database URL. {_FORMS}"
_MIGRATION_LOCK = 0x6D61746368


def database_url(text: str | None) -> sa.URL:
    if text is None:
        return sa.URL.create("sqlite", database=str(user_data_path("matchme") / "games.db"))
    try:
        url = sa.make_url(text)
    except (ArgumentError, ValueError):
        raise BadDatabase(_NOT_A_URL) from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.host:
        raise BadDatabase(f"{url} is not a database that matchme can use. {_FORMS}")
    if (file := sqlite_file(url)) is None:
        return sa.URL.create("sqlite")
    return sa.URL.create("sqlite", database=str(file.expanduser()))


def sqlite_file(url: sa.URL) -> Path | None:
    on_disk = url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:")
    return Path(str(url.database)) if on_disk else None


def shown_name(url: sa.URL) -> str:
    """Without its password."""
    return str(sqlite_file(url) or url.set(drivername=url.get_backend_name(), query={}))


def open_database(text: str | None) -> sa.Engine:
    """The database at today's schema, made if it is new. Raises `BadDatabase`."""
    url = database_url(text)
    file = sqlite_file(url)
    if file and text is None:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if file and not file.parent.is_dir():
        raise BadDatabase(f"Cannot open the database {file}: there is no folder {file.parent}.")
    engine = _engine(url)
    try:
        with _explained(url, "open"), engine.connect() as connection:
            _check_encoding(connection)
            _upgrade(connection)
            connection.commit()
            if file:
                _use_write_ahead_log(connection)
    except BadDatabase:
        engine.dispose()
        raise
    return engine


@contextmanager
def reading_database(text: str | None, upgraded: bool = True) -> Iterator[sa.Connection]:
    """A database that matchme made, which is left exactly as it is. Raises `BadDatabase`.

    An older one is `upgraded` in a transaction that is then rolled back.
    """
    url = database_url(text)
    if (file := sqlite_file(url)) and not file.exists():
        raise BadDatabase(f"There is no database at {file}.")
    engine = _engine(url)
    try:
        with _explained(url, "read"), engine.connect() as connection:
            if _revision(connection) is None:
                raise BadDatabase("matchme did not make it.")
            if upgraded:
                _upgrade(connection)
            yield connection
    finally:
        engine.dispose()


def insert_into(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can say what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def cause_of(error: BaseException) -> str:
    """The driver's own words, without the statement or its values."""
    cause = getattr(error, "orig", None) or error
    return str(cause).strip().partition("\n")[0] or type(cause).__name__


def migrate(connection: sa.Connection) -> None:
    # Alembic takes half a second to import, so only an upgrade pays for it.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "matchme.tables.storage:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError:
        raise BadDatabase("a newer version of matchme made it. Upgrade matchme.") from None


@contextmanager
def _explained(url: sa.URL, verb: str) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, BadDatabase) as error:
        where = shown_name(url)
        raise BadDatabase(f"Cannot {verb} the database {where}: {cause_of(error)}") from None


def _engine(url: sa.URL) -> sa.Engine:
    return _sqlite_engine(url) if url.drivername == "sqlite" else _postgres_engine(url)


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(
        url,
        connect_args={"timeout": WAIT_SECONDS, "check_same_thread": False},
        hide_parameters=True,
        poolclass=sa.QueuePool,
        # Each connection to memory would be a database of its own.
        pool_size=5 if url.database else 1,
        max_overflow=5 if url.database else 0,
    )

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA synchronous = FULL")
        # Without this, macOS leaves a commit in the disk's own cache.
        connection.execute("PRAGMA fullfsync = ON")
        # What a player has had forgotten must not linger in the file's free space.
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    # Without these, a network that goes silent would be waited on for hours.
    timeouts = {
        "connect_timeout": str(WAIT_SECONDS),
        "tcp_user_timeout": str(2000 * WAIT_SECONDS),
        "keepalives_idle": "30",
    }
    try:
        query = {**timeouts, **url.query, "client_encoding": "utf8"}
        engine = sa.create_engine(url.set(query=query), hide_parameters=True, pool_pre_ping=True)
    except ArgumentError:
        raise BadDatabase(_NOT_A_URL) from None
    except ImportError:
        raise BadDatabase("PostgreSQL needs a driver: install matchme[postgres].") from None

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        # A replica that vanishes in mid-commit must not keep its locks.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{2 * WAIT_SECONDS}s'")
        connection.commit()

    return engine


def _check_encoding(connection: sa.Connection) -> None:
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise BadDatabase(
                f"its encoding is {encoding}, and clues need UTF8. "
                "Make one with: createdb --encoding UTF8 --template template0 NAME"
            )


def _upgrade(connection: sa.Connection) -> None:
    """Leaves its transaction open."""
    if _revision(connection) == schema.REVISION:
        return
    is_sqlite = connection.dialect.name == "sqlite"
    # Processes that start together take turns.
    if is_sqlite:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    revision = _revision(connection)
    if revision is None:
        # A PostgreSQL database can be shared with other programs. A file is one program's.
        present = set(sa.inspect(connection).get_table_names())
        if present if is_sqlite else present & set(schema.metadata.tables):
            raise BadDatabase("it holds another program's tables.")
        schema.metadata.create_all(connection)
        connection.execute(schema.version.insert().values(version_num=schema.REVISION))
    elif revision != schema.REVISION:
        migrate(connection)


def _revision(connection: sa.Connection) -> str | None:
    if schema.version.name not in sa.inspect(connection).get_table_names():
        return None
    return next(iter(connection.scalars(sa.select(schema.version.c.version_num))), None)


def _use_write_ahead_log(connection: sa.Connection) -> None:
    # SQLite does not wait for this lock by itself, as it does for others.
    give_up = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
            return
        except OperationalError as error:
            if "locked" not in cause_of(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.05)
