"""An LLM teammate as the commands show it."""

import json
import os

import httpx
from typer.testing import CliRunner

from matchme.cli.main import app
from matchme_eval.cli import app as eval_app
from tests.llm.mock_server import fails, plays, says
from tests.servers import running_server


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


def test_a_served_game_reveals_reasons_and_fallbacks(server, tmp_path):
    def first_card(request):
        schema = request["response_format"]["json_schema"]["schema"]["properties"]
        return plays(schema["card"]["enum"][0], "My own.") if "card" in schema else says("Hm")

    server.script = [says("{}"), first_card]
    db = f"sqlite:///{tmp_path / 'games.db'}"
    env = {name: value for name, value in os.environ.items() if name.startswith("MATCHME_LLM_")}
    with (
        running_server(db, "--teammate", "llm:mock", env=env) as served,
        httpx.Client(base_url=f"{served.url}/v1", timeout=60) as http,
    ):
        asking = {"deck": "color", "words": ["sun"], "teammate": "llm:mock"}
        assert http.post("suggestions", json=asking).json()["suggestions"][0]["pick"] == "red"
        assert http.post("suggestions", json=asking | {"teammate": "llm:other"}).is_client_error

        server.script = [first_card] * 4 + [fails(402)]
        table = {"deck": "shape", "name": "Ann", "bots": 1, "teammate": "llm:mock"}
        opened = http.post("games", json=table).json()
        game = f"games/{opened['game_id']}"
        http.headers["authorization"] = f"Bearer {opened['token']}"
        view = http.get(game).json()
        while view["phase"] != "finished":
            assert "My own." not in str(view)
            if view["legal_actions"]:
                action = view["legal_actions"][0]
                body = action | {"word": "tune"} if action.get("word") == "" else action
                view = http.post(f"{game}/actions", json=body).json()
            else:
                view = http.get(game, params={"after": view["version"]}).json()
    first, *_, last = (turn["reasons"][1] for turn in view["result"]["turns"])
    assert (first["text"], first["fallback"]) == ("My own.", None)
    assert "out of credit" in last["fallback"]
