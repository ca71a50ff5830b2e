import pytest

from matchme.teammates.roster import Roster
from tests.databases import db_url, postgres, sqlite_url  # noqa: F401


@pytest.fixture
async def roster(monkeypatch):
    monkeypatch.setenv("MATCHME_ENCODER", "off")
    roster = Roster()
    yield roster
    await roster.close()
