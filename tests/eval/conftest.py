import json
import sys

import pytest
from typer.testing import CliRunner

from matchme_eval.cli import app


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MATCHME_ENCODER", "off")
    monkeypatch.setenv("MATCHME_STUDIES", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("mine", None)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def cli():
    return lambda *args: CliRunner().invoke(app, [*map(str, args)], catch_exceptions=False)


@pytest.fixture
def figures(cli):
    def figures(*args):
        result = cli(*args, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return figures


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.filterwarnings("ignore::matchme_eval.errors.EvaluationWarning"))
