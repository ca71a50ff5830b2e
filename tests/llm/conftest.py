import os
import threading
from contextlib import contextmanager

import pytest

from matchme.teammates.roster import Roster
from tests.llm.mock_server import MockServer


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """No test sees the developer's keys or servers, or touches their token count."""
    for name in [name for name in os.environ if name.startswith(("MATCHME_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MATCHME_ENCODER", "off")
    monkeypatch.setenv("MATCHME_LLM_STORE", str(tmp_path / "llm.db"))


@contextmanager
def serving():
    with MockServer() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.released.set()
        mock.shutdown()


@pytest.fixture
def other_server():
    with serving() as mock:
        yield mock


@pytest.fixture
def server(monkeypatch, own_environment):
    with serving() as mock:
        monkeypatch.setenv("MATCHME_LLM_BASE_URL", mock.url)
        monkeypatch.setenv("MATCHME_LLM_METHOD", "card")
        yield mock


@pytest.fixture
async def llm(monkeypatch):
    """Builds a teammate as a fresh process would, with these MATCHME_LLM_* settings."""
    rosters = []

    def build(model="mock", kind="llm", **settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"MATCHME_LLM_{name.upper()}", str(value))
        rosters.append(Roster())
        return rosters[-1].teammate(f"{kind}:{model}")

    yield build
    for roster in rosters:
        await roster.close()
