import csv
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import matchme
from tests.decks import COLOR, SODA_FOLDER
from tests.needs import program

MATCHME_EVAL = [sys.executable, "-c", "from matchme_eval.cli import app; app()"]
KNOWN = "deck,word,pick\n" + "color,banana,yellow\ncolor,grass,green\n" * 5


@pytest.fixture
def log(write):
    return write("log.csv", KNOWN)


def test_the_default_teammate_is_scored_and_the_run_recorded(figures, log):
    run = figures("run", log)
    [score] = run["logs"][0]["teammates"]
    assert (score["teammate"], score["agreement"]) == ("default", 1)
    assert score["cost"]["sources"] == {"lexicon": 2}
    assert run["record"]["sha256"]["log"] == hashlib.sha256(KNOWN.encode()).hexdigest()
    assert "matchme" in run["record"]["versions"]
    assert not any("encoder" in warning or "too few" in warning for warning in run["warnings"])


def test_a_missing_encoder_and_a_thin_log_are_told_in_every_output(cli, figures, write):
    log = write("log.csv", "deck,word,pick\ncolor,qzxv wobble,red\n")
    table = cli("run", log, "--report=r.html").stdout
    for output in (table, Path("r.html").read_text(), str(figures("run", log)["warnings"])):
        assert "without the encoder" in output and "too few picks per word" in output
    assert "encoder" in cli("run", log, "--json").stderr
    assert "the encoder" not in cli("run", log, "--teammate=random").output


def test_fail_under(cli, log):
    assert cli("run", log, "--fail-under=1").exit_code == 0
    result = cli("run", log, "--teammate=default", "--teammate=random", "--fail-under=0.5")
    assert result.exit_code == 3
    assert "random" in result.stderr and "default" not in result.stderr


def test_fail_under_counts_a_fallback_as_a_missed_word_however_few_its_picks(cli, write):
    write(
        "mine.py",
        "from matchme.teammates.interface import Guess, Teammate\n"
        "class Shy(Teammate):\n"
        "    async def guess(self, deck, cues):\n"
        "        why = {'banana': None, 'lemon': 'Too slow.'}\n"
        "        return [Guess({'yellow': 1}, 'python', fallback=why[c.word]) for c in cues]\n",
    )
    log = write("log.csv", "deck,word,pick\ncolor,lemon,yellow\n" + "color,banana,yellow\n" * 19)
    result = cli("run", log, "--teammate=python:mine:Shy", "--fail-under=0.9")
    assert result.exit_code == 3
    assert "0.5000 of the ceiling" in result.stderr


def test_a_player_in_the_rows_is_never_a_formula(cli, write):
    log = write("log.csv", "deck,word,pick,player\ncolor,ash,red,=1+1\ncolor,ash,red,12\n")
    cli("run", log, "--teammate=random", "--rows=rows.csv")
    rows = csv.DictReader(Path("rows.csv").read_text().splitlines())
    assert [row["player"] for row in rows] == ["'=1+1", "12"]


def test_a_row_for_each_pick_and_teammate(cli, write):
    log = write("log.csv", "deck,word,pick,hand\n\ncolor,=1+1,red,red|blue\ncolor,banana,red,\n")
    cli("run", log, "--teammate=random", "--teammate=default", "--rows=rows.csv")
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    shown = [[row[name] for name in ("line", "word", "teammate_pick", "agreement")] for row in rows]
    assert len(shown) == 4
    assert (shown[0], shown[3]) == (
        ["3", "'=1+1", "red|blue", "0.5"],
        ["4", "banana", "yellow", "0.0"],
    )


@pytest.mark.parametrize("option", ["--rows", "--report"])
def test_an_output_replaces_only_its_own_kind(cli, log, write, option):
    other = write("other.csv", KNOWN)
    for target in (log, other, "no/such/folder"):
        assert cli("run", log, option, target).exit_code == 1
    assert log.read_text() == other.read_text() == KNOWN
    assert [cli("run", log, option, "out").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "matchme-eval fetch"),
        (["absent.csv"], "absent.csv"),
        (["."], "directory"),
        (["log.csv", "--teammate=oracle"], "no teammate 'oracle'"),
        (["log.csv", "--teammate=fitted:log.csv"], "not a teammate made by"),
        (["log.csv", "--teammate=fitted:absent.json"], "Cannot read"),
        (["log.csv", "--teammate=python:mine"], "python:MODULE:NAME"),
        (["log.csv", "--teammate=python:absent:pick"], "No module named 'absent'"),
    ],
)
def test_bad_arguments_get_a_sentence(cli, log, args, cause):
    result = cli("run", *args)
    assert result.exit_code == 1 and cause in result.stderr


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("1 / 0", "at line 2. ZeroDivisionError"),
        ("'teal'", "no card 'teal'"),
        ("None", "expected a card"),
        ("{'red': -1}", "from 0 up"),
        ("{'red': float('nan')}", "from 0 up"),
    ],
)
def test_a_faulty_plugin_is_explained_to_the_operator_alone(cli, log, write, caplog, answer, cause):
    write("mine.py", f"def pick(word, cards):\n    return {answer}\n")
    result = cli("run", log, "--teammate=python:mine:pick")
    assert result.exit_code == 1 and cause in caplog.text and cause not in result.stderr


def test_each_question_is_asked_once_and_only_a_few_at_a_time(figures, write):
    write(
        "mine.py",
        "import asyncio\nwaiting, seen = set(), []\n"
        "async def pick(word, cards):\n"
        "    waiting.add(word); seen.append(len(waiting))\n"
        "    await asyncio.sleep(0.02)\n"
        "    waiting.remove(word)\n"
        "    return cards[0]\n",
    )
    log = write(
        "log.csv", "deck,word,pick\n" + "".join(f"color,w{n % 12},red\n" for n in range(48))
    )
    figures("run", log, "--teammate=python:mine:pick", "--concurrency=3")
    seen = sys.modules["mine"].seen
    assert (len(seen), max(seen)) == (12, 3)


def test_names_stay_text_in_the_terminal(cli, write):
    log = write("[bold]x:smile:\x1b.csv", KNOWN)
    assert "[bold]x:smile:\ufffd" in cli("run", log, "--slices").stdout


def test_the_report_stands_alone_in_a_browser(cli, write):
    word = "<img src=x onerror=alert(1)>"
    log = write("log.csv", f"{KNOWN}color,{word},gold\nshape,ball,trapezoid\n")
    cli("run", log, "--teammate=random", "--teammate=default", "--report=r.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser")
        )
        page, requests, errors = browser.new_page(viewport={"width": 360, "height": 700}), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(url := Path("r.html").resolve().as_uri())
        assert [request for request in requests if not request.startswith("data:")] == [url]
        assert not errors
        assert page.locator(".board tbody td:first-child").all_inner_texts() == [
            "default",
            "random",
        ]
        assert page.get_by_text(word).first.is_visible() and not page.locator("img").count()
        for card in ("Gold", "Trapezoid"):
            picture = page.get_by_role("img", name=card).first
            assert "svg" in picture.evaluate("card => getComputedStyle(card).backgroundImage")
        assert page.locator(".plot .dot").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_cards_that_never_occur_are_pointed_out_until_the_hand_is_given(figures, write):
    offered = COLOR.card_ids[:11]
    log = write("log.csv", "deck,word,pick\n" + "".join(f"color,ash,{card}\n" for card in offered))
    [warning] = [note for note in figures("run", log)["warnings"] if "never occur" in note]
    assert "4 of the 15" in warning and "hand column" in warning
    run = figures("run", log, *warning.split()[-2:])
    assert run["logs"][0]["chance"] == pytest.approx(1 / 11)
    assert not any("never occur" in note for note in run["warnings"])


def test_a_piped_log_is_hashed_as_it_was_read_and_any_code_page_will_do():
    text = "deck,word,pick\ncolor,香蕉,yellow\n".encode()

    def run(*options):
        command = [*MATCHME_EVAL, "run", "/dev/stdin", "--teammate=random", *options]
        env = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, input=text, env=env, capture_output=True, check=True).stdout

    assert (
        json.loads(run("--json"))["record"]["sha256"]["stdin"] == hashlib.sha256(text).hexdigest()
    )
    assert "香蕉" in run("--by-word").decode()


def test_the_version(cli):
    assert cli("--version").stdout == f"matchme {matchme.__version__}\n"


def test_slices_by_any_column(cli, figures, write):
    rows = [f"color,banana,{'yellow' if n < 10 else 'green'},{n}" for n in range(25)]
    log = write("log.csv", "\n".join(["deck,word,pick,Age Group", *rows]))
    run = figures("run", log, "--by", "age group")
    found = [(part["name"], part["teammates"][0]["agreement"]) for part in run["logs"][0]["slices"]]
    assert found == [(str(n), int(n < 10)) for n in range(25)]
    assert not any("no use" in note for note in run["warnings"])
    assert "age group: 24" in cli("run", log, "--by", "Age Group").stdout
    result = cli("run", log, "--by", "age")
    assert result.exit_code == 1 and "The columns are age group, deck" in result.stderr


def test_an_own_deck_beside_a_shipped_one(cli, figures, write):
    log = write("log.csv", "deck,word,pick\n7up,lemon,7up\n7up,cow,Milk\ncolor,ash,gray\n")
    assert "no deck '7up'" in cli("run", log).stderr
    options = ["--deck", SODA_FOLDER, "--teammate=random", "--report=r.html", "--figures=out"]
    [result] = figures("run", log, *options)["logs"]
    assert result["decks"] == ["7up", "color"]
    assert result["teammates"][0]["agreement"] == pytest.approx((2 / 11 + 1 / 15) / 3)
    assert "Milk" in Path("out/confusion-log-random-7up.svg").read_text()
