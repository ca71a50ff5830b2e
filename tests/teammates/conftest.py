import pytest

from matchme.teammates.roster import Roster


@pytest.fixture
def roster(monkeypatch):
    monkeypatch.setenv("MATCHME_ENCODER", "off")
    return Roster()
