"""Runs with a language model, on a scripted server."""

import json
import threading
from pathlib import Path

import pytest

from matchme.teammates.interface import Cue, Guess
from matchme_eval.benchmark.asking import FailureWatch
from matchme_eval.errors import TeammateFailing
from tests.llm.mock_server import MockServer, plays, says

WORDS = "deck,word,pick\n" + "".join(f"color,zq{n}x,red\ncolor,banana,yellow\n" for n in range(60))


@pytest.fixture
def server(monkeypatch):
    with MockServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = {"BASE_URL": server.url, "API_KEY": "hush", "STORE": "llm.db", "METHOD": "card"}
        for name, value in settings.items():
            monkeypatch.setenv(f"MATCHME_LLM_{name}", value)
        yield server
        server.shutdown()


def test_a_run_resumes_from_the_cache_and_records_no_secret(server, figures, write):
    server.script = [plays("yellow")]
    figures("run", write("half.csv", "deck,word,pick\ncolor,banana,red"), "--teammate=llm:mock")
    log = write("log.csv", "deck,word,pick\ncolor,banana,yellow\ncolor,grass,green")
    run = figures("run", log, "--teammate=llm:mock")
    cost = run["logs"][0]["teammates"][0]["cost"]
    assert (cost["asked"], cost["free"], cost["tokens"], cost["fallbacks"]) == (2, 1, 100, 0)
    assert any("cost no tokens" in warning for warning in run["warnings"])
    assert run["record"]["settings"]["MATCHME_LLM_METHOD"] == "card"
    assert run["record"]["teammates"]["llm:mock"]["sha256"]
    assert "hush" not in str(run)


def test_whatever_helps_a_model_is_in_its_name_everywhere(server, cli, figures, write):
    log = write("log.csv", "deck,word,pick\ncolor,banana,yellow")
    specs = ["llm:mock", "mixed=llm:mock?blend=0.9", "h=hybrid:mock"]
    labels = ["llm:mock", "mixed + default blend 0.9", "h + lexicon"]
    options = [*(f"--teammate={spec}" for spec in specs), "--rows=rows.jsonl", "--report=r.html"]
    run = figures("run", log, *options, "--tables=out", "--figures=out")
    scores = run["logs"][0]["teammates"]
    assert [(s["teammate"], s["agreement"]) for s in scores] == [
        *zip(labels, (0, 1, 1), strict=True)
    ]
    assert run["record"]["settings"]["teammates"] == labels
    files = ["rows.jsonl", "r.html", "out/scores.tex", "out/words.csv", "out/leaderboard.svg"]
    for text in [cli("run", log, *options).stdout, *(Path(name).read_text() for name in files)]:
        assert all(label in text for label in labels)
    row = json.loads(Path("rows.jsonl").read_text().splitlines()[0])
    assert json.loads(row["reply"])["card"] == "purple"
    assert len(row["probabilities"]) == 15 and sum(row["probabilities"].values()) == pytest.approx(
        1
    )


@pytest.mark.parametrize("spec", ["llm:mock", "hybrid:mock"])
def test_a_model_that_never_gives_json_stops_the_run(server, cli, write, spec):
    server.script = [says("I would rather talk about the weather.")]
    result = cli("run", write("log.csv", WORDS), f"--teammate={spec}")
    assert result.exit_code == 1 and not result.stdout
    assert result.stderr.count("talk about the weather") == 1 and len(server.requests) < 20


def test_so_does_one_that_breaks_down_later(server, cli, write):
    server.script = [*[plays("red")] * 5, says("Zzz")]
    result = cli("run", write("log.csv", WORDS), "--teammate=llm:mock")
    assert result.exit_code == 1 and "20 questions in a row" in result.stderr


def test_two_long_silences_stop_a_run_and_two_bad_replies_do_not():
    watch = FailureWatch("m")
    for reply in ("Hm.", "Er.", None):
        watch.note(Cue("a"), Guess({}, "lexicon", fallback="No.", reply=reply), seconds=60)
    with pytest.raises(TeammateFailing):
        watch.note(Cue("a"), Guess({}, "lexicon", fallback="Too slow."), seconds=60)
