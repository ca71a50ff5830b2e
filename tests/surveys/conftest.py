import pytest

from tests.api.clients import Client
from tests.databases import db_url, new_database, postgres, sqlite_url  # noqa: F401
from tests.servers import running_server
from tests.surveys.researcher import Researcher


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def survey_server(request):
    url = new_database(request.param, request)
    with running_server(url) as running:
        yield url, running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def researcher(survey_server, tmp_path):
    url, server = survey_server
    with Client(server) as client:
        yield Researcher(url, tmp_path, client)
