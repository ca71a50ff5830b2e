"""The commands, run as a user runs them."""

import csv
import json
import re
import subprocess
import sys

import pytest

from matchme.languages import FOLDER, shipped_languages
from tests.decks import SODA_FOLDER
from tests.servers import MATCHME, environment

# Whoever leads, the line "1" is an answer: a card, a subject or a clue.
ONES = "1\n" * 12
# Own topics are drawn first, and these outlast any game, so the deal cannot bring a special card.
FRUIT = ["--topic", "Fruit"] * 16


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def matchme(*args, typed="", **settings):
    return subprocess.run(
        [*MATCHME, *map(str, args)],
        input=typed,
        env=environment({"COLUMNS": 200, **settings}),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def test_pick_as_json():
    run = matchme("pick", "banana", "snow", "--hand", "Yellow, white,red", "--json")
    banana, snow = json.loads(run.stdout)["suggestions"]
    assert (banana["word"], banana["pick"], snow["pick"]) == ("banana", "yellow", "white")
    assert set(banana["probabilities"]) == {"yellow", "white", "red"}
    assert sum(banana["probabilities"].values()) == pytest.approx(1)


def test_pick_shows_markup_as_text():
    run = matchme("pick", "[/bold]love :smile:", "--deck", "shape")
    assert "[/bold]love :smile:" in run.stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["pick", "sun", "--deck", "tarot"], "no deck 'tarot'"),
        (["pick", "sun", "--hand", "red,mauve"], "no card 'mauve'"),
        (["pick", "sun", "--hand", ""], "at least one card"),
        (["pick", " "], "empty"),
        (["pick", "a" * 10_000], "too long"),
        (["pick", "sun", "--teammate", "oracle"], "no teammate 'oracle'"),
        (["pick", "sun", "--language", "tlh"], "no language 'tlh'"),
        (["pick", "sun", "--teammate", "default?blend=1"], "no option 'blend'"),
        (["clue", "Fruit", "--count", "0"], "1 to 50 clues"),
        (["pick", "sol", "--language", "es", "--teammate", "random?x=1"], "no option 'x'"),
        (["clue", " "], "topic is empty"),
        (["play", "--bots", "6"], "2 to 6 seats"),
        (["play", "--level", "9"], "levels 1 to 4"),
        (["play", "--teammate", "oracle"], "no teammate 'oracle'"),
        (["play", "--db", "nonsense"], "Error: "),
    ],
)
def test_bad_input_gets_one_line(args, message):
    run = matchme(*args)
    assert run.returncode == 1
    assert message in run.stderr
    assert len(run.stderr.splitlines()) == 1


@pytest.mark.parametrize("deck", ["color", "shape"])
def test_a_terminal_game_reaches_the_reveal_and_can_be_exported(tmp_path, deck):
    db = f"sqlite:///{tmp_path}/games.db"
    typed = f"\n{'x' * 10_000}\n{ONES}"
    run = matchme("play", "--deck", deck, "--name", "[red]Jo", "--db", db, *FRUIT, typed=typed)
    assert run.returncode == 0, run.stderr
    assert "of 5 turns matched" in run.stdout
    assert "[red]Jo" in run.stdout
    assert "% sure" not in run.stdout.partition("The reveal")[0]
    assert matchme("export", tmp_path / "picks.csv", "--db", db).returncode == 0
    with (tmp_path / "picks.csv").open(encoding="utf-8-sig") as file:
        assert [row["deck"] for row in csv.DictReader(file)] == [deck] * 5


def test_leaving_in_mid_game_is_quiet(tmp_path):
    run = matchme("play", "--db", f"sqlite:///{tmp_path}/games.db", typed="1\n/quit\n")
    assert (run.returncode, run.stderr) == (0, "")
    assert "The reveal" not in run.stdout


def test_help_imports_nothing_heavy():
    code = "import sys, matchme.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not {"torch", "openai", "numpy", "fastapi", "sqlalchemy"} & set(loaded.split())


def test_pick_imports_only_what_it_needs():
    code = (
        "import sys, atexit; from matchme.cli.main import app;"
        "atexit.register(lambda: print(*sys.modules)); app(['pick', 'banana', '--json'])"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, env=environment())
    heavy = {"openai", "fastapi", "sqlalchemy", "onnxruntime", "huggingface_hub", "rich"}
    assert not heavy & set(loaded.split())


def test_version():
    assert re.fullmatch(r"matchme \d+\.\d+\.\d+\n", matchme("--version").stdout)


def test_output_that_windows_redirected_holds_any_word(tmp_path):
    run = matchme("pick", "香蕉", PYTHONIOENCODING="cp1252")
    assert "香蕉" in run.stdout
    db = f"sqlite:///{tmp_path}/games.db"
    run = matchme("play", "--db", db, *FRUIT, typed=ONES, PYTHONIOENCODING="cp1252")
    assert re.search("[✓✗]", run.stdout)


def test_clue_gives_examples_for_the_hand():
    run = matchme("clue", "fruits", "--hand", "yellow,black", "--count", "2", "--json")
    clues = json.loads(run.stdout)["clues"]
    assert [clue["card"] for clue in clues] == ["yellow", "yellow"]
    assert clues[0]["confidence"] >= clues[1]["confidence"]
    assert "No example" in matchme("clue", "zxqv wqpl").stdout


@pytest.mark.parametrize("language", shipped_languages())
def test_the_terminal_has_every_message_with_no_unknown_parameter(language):
    english, own = (
        json.loads((FOLDER / each / "terminal.json").read_text("utf-8"))
        for each in ("en", language)
    )
    assert own.keys() == english.keys()
    for key, sentence in own.items():
        assert set(re.findall(r"{\w+}", sentence)) <= set(re.findall(r"{\w+}", english[key]))


@pytest.mark.parametrize(
    ("language", "topic", "refused", "reveal"),
    [("ja", "くだもの", "赤ワイン", "答え合わせ"), ("es", "Fruta", "vino blanco", "boca arriba")],
)
def test_a_game_in_another_language_has_no_english(language, topic, refused, reveal):
    typed = f"{refused}\n/zzz\n1\n" * 12
    run = matchme("play", "--language", language, *["--topic", topic] * 16, typed=typed)
    assert reveal in run.stdout, run.stderr
    english = r"\b(the|your?|turn|word|card|sure|match(?! Me)|names?|type|play|level|topic)\b"
    assert not re.search(english, run.stdout, re.IGNORECASE)


def test_a_refusal_is_worded_in_the_language():
    run = matchme("pick", "りんご", "--language", "ja", "--hand", "赤、ふじ色")
    assert run.returncode == 1 and "ふじ色" in run.stderr and "no card" not in run.stderr


def test_an_own_deck_is_asked_and_played():
    deck = ("--deck", SODA_FOLDER)
    assert json.loads(matchme("pick", "milk", *deck, "--json").stdout)["suggestions"][0]["pick"]
    assert matchme("clue", "Fruit", *deck).returncode == 0
    assert "of 5 turns matched" in matchme("play", *deck, *FRUIT, typed=ONES).stdout


def test_the_daily_game_counts_once_for_each_name():
    first, again, sister = (
        matchme("play", "--daily", "--name", name, typed=ONES).stdout for name in ("Jo", "jo", "Al")
    )
    before, _, after = first.partition("The reveal")
    assert "estimate" not in before and "the bots' estimate" in after
    assert "Days in a row: 1" in after
    assert ["practice" in each for each in (first, again, sister)] == [False, True, False]
    assert "no variant" in matchme("play", "--daily", "--turns", "6").stderr


def test_bots_remember_a_player_until_asked_to_forget():
    def is_remembered(*options):
        select = ["--clue-mode", "select", "--hand-size", "15", *["--topic", "Banana"] * 16]
        return "remembered" in matchme("play", *select, *options, typed=ONES).stdout

    assert [is_remembered(), is_remembered("--guest"), is_remembered()] == [False, False, True]
    assert "forgotten" in matchme("play", "--forget-me").stdout
    assert not is_remembered()
