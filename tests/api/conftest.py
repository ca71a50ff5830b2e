import pytest

from tests.api.clients import Client
from tests.databases import db_url, new_database, postgres, sqlite_url  # noqa: F401
from tests.servers import running_server


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def server(request):
    """One server on each database, with the default settings."""
    with running_server(new_database(request.param, request)) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def client(server):
    with Client(server) as connected:
        yield connected
