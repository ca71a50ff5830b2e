"""What monitors and operators see when the database goes away."""

from contextlib import contextmanager, suppress

import psutil
import psycopg

from tests.api.clients import Client, ok
from tests.databases import running_postgres
from tests.servers import eventually, running_server


@contextmanager
def frozen(url):
    """The test's own cluster keeps its sockets open, and answers nothing."""
    with psycopg.connect(url) as connection:
        postmaster = psutil.Process(connection.info.backend_pid).parent()
    postmaster.suspend()
    processes = [postmaster, *postmaster.children()]
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def test_readiness_follows_the_database_and_a_frozen_one_does_not_hold_up_a_stop():
    with running_postgres() as cluster:
        url = cluster.new_database()
        with running_server(url) as server, Client(server) as client:

            def becomes(status):
                eventually(lambda: client.get("/readyz").status_code == status)

            assert ok(client.get("/readyz"))["database"] == "ok"
            cluster.stop()
            becomes(503)
            assert client.get("/readyz").json()["database"] == "failing"
            ok(client.get("/healthz"))
            cluster.start()
            becomes(200)
            with frozen(url):
                becomes(503)
                server.process.terminate()
                assert server.process.wait(30) == 0
            assert "Traceback" not in server.log.read_text()
