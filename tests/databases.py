"""Both databases, for the tests that must hold on each."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest

from tests import needs


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    """A cluster of our own on loopback."""

    def __init__(self, folder):
        installed = [*Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")]
        self._pg_ctl = needs.program("pg_ctl", *map(str, installed))
        self._folder = folder
        self._port = free_port()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._control("initdb", "-o", "-U matchme -A trust -E UTF8 --no-locale --no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k ''"
        self._control("start", "-l", f"{self._folder}/log", "-o", options)

    def stop(self):
        self._control("stop", "-m", "immediate")

    @contextmanager
    def frozen(self):
        """Its sockets stay open, and nothing answers."""
        pid = int(Path(self._folder, "data/postmaster.pid").read_text().split()[0])
        processes = [psutil.Process(pid), *psutil.Process(pid).children()]
        try:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def new_database(self, options=""):
        name, server = f"db{uuid.uuid4().hex}", f"postgresql://matchme@127.0.0.1:{self._port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"{server}/{name}"

    def _control(self, *args):
        command = [self._pg_ctl, "-D", f"{self._folder}/data", "-s", *args]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True)


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        cluster = Postgres(folder)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop()


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as cluster:
        yield cluster


def new_database(kind, request):
    if kind == "postgresql":
        return request.getfixturevalue("postgres").new_database()
    return f"sqlite:///{request.getfixturevalue('tmp_path_factory').mktemp('db')}/games.db"


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request):
    return new_database(request.param, request)


@pytest.fixture
def sqlite_url(request):
    return new_database("sqlite", request)
