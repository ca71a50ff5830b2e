"""An LLM teammate as the commands show it."""

import json

from typer.testing import CliRunner

from matchme.cli.main import app
from matchme_eval.cli import app as eval_app
from tests.llm.mock_server import fails, plays, says


def test_pick_shows_the_reason_and_marks_a_fallback(server):
    server.script = [lambda r: plays("red", "Ripe.") if '"cherry"' in str(r) else says("Hm")]
    result = CliRunner().invoke(app, ["pick", "cherry", "banana", "--teammate", "llm:mock"])
    assert result.exit_code == 0
    assert "Ripe." in result.stdout and result.stdout.count("fell back") == 1


def test_pick_reports_a_wrong_key_in_one_line(server):
    server.script = [fails(401)]
    result = CliRunner().invoke(app, ["pick", "cherry", "--teammate", "llm:mock"])
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1 and "MATCHME_LLM_API_KEY" in result.stderr


def test_the_benchmark_never_scores_a_fallback_as_the_models(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MATCHME_LLM_API_KEY", "hunter2")
    log = tmp_path / "picks.csv"
    log.write_text("deck,word,pick\ncolor,cherry,red\ncolor,banana,yellow\n")
    server.script = [lambda r: plays("blue") if '"cherry"' in str(r) else says("Hm")]
    result = CliRunner().invoke(eval_app, ["run", str(log), "--teammate", "llm:mock", "--json"])
    [score] = json.loads(result.stdout)["logs"][0]["teammates"]
    assert (score["agreement"], score["cost"]["fallbacks"], score["cost"]["tokens"]) == (0, 1, 200)
    assert "hunter2" not in result.output
