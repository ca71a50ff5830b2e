"""`evaluate` and `compare`, and what they publish."""

import asyncio
import csv
import io
import math
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from pytest import approx

import matchme
from matchme.game.errors import Refusal
from matchme.teammates.interface import Guess, Teammate
from matchme_eval import EvaluationWarning, compare, evaluate
from tests.decks import COLOR

CARDS = {"apple": "red red red green", "sea": "blue green", "=a|b_[c]&%": "red"}
PICKS = [
    {"deck": "color", "word": word, "pick": card, "hand": ["red", "green", "blue"], "player": n}
    for word, cards in CARDS.items()
    for n, card in enumerate(cards.split())
]


def red(word, cards):
    return "red"


class Chatty(Teammate):
    async def guess(self, deck, cues):
        why = {"sea": "Too deep."}
        reply = '=1+1;=2,"\r\n\ud800 ' + "x" * 200_000
        return [
            Guess({"red": 3, "green": 1}, "llm", fallback=why.get(cue.word), reply=reply, tokens=9)
            for cue in cues
        ]


def test_importing_loads_nothing_heavy():
    code = "import sys, matchme_eval; assert not {'numpy', 'pydantic', 'matchme'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_paths_records_and_data_frames_give_the_same_figures():
    frame = pd.DataFrame(PICKS).assign(weight=[1.0, *[math.nan] * 6], topic=pd.NA)
    frame.assign(hand="red|green|blue").to_csv("picks.csv", index=False)
    frame.to_json("picks.jsonl", orient="records", lines=True)
    forms = [iter(PICKS), frame, "picks.csv", [Path("picks.jsonl")], {"picks": frame}]
    expected = evaluate(PICKS, red).scores()
    assert expected[0]["agreement"] == approx((3 / 4 + 0 + 1) / 3)
    assert [evaluate(form, red).scores() for form in forms] == [expected] * len(forms)


def test_it_works_inside_a_running_loop_and_drops_into_pandas():
    async def cell():
        return evaluate(PICKS, [red, lambda word: "blue", lambda word: "green", Chatty, "r=random"])

    run = asyncio.run(cell())
    names = ["red", "lambda", "lambda 2", "Chatty", "r"]
    assert pd.DataFrame(run.scores())["teammate"].tolist() == names
    assert [len(pd.DataFrame(rows)) for rows in (run.differences(), run.words())] == [10, 15]
    rows = pd.json_normalize(run.rows())
    assert len(rows) == 35 and rows["probabilities.red"][0] == 1 and rows["tokens"].sum() == 27
    assert "Chatty" in repr(run) and "<table" in run._repr_html_()


def test_warnings_reach_whoever_looks_only_at_the_figures():
    with pytest.warns(EvaluationWarning) as told:
        run = evaluate(PICKS, Chatty())
    assert [str(warning.message) for warning in told] == run.warnings
    assert told[0].filename == __file__


@pytest.mark.parametrize(
    ("logs", "teammates", "cause"),
    [
        ([], "random", "no logs"),
        (PICKS, [], "at least one"),
        (PICKS, 7, "neither a function"),
        (PICKS, ["a=random", "a=default"], "Two teammates"),
        (PICKS[0], "random", "list of dicts"),
        ([{"word": "a", "pick": "red"}], "random", "--deck"),
        ([PICKS[0], PICKS[0] | {"pick": "gold"}], "random", "picks:2: The pick, gold"),
        ([PICKS[0], 5], "random", "picks:2: Expected"),
        ([1, 2], "random", "path"),
        ({"Word": ["sea"], "Pick": ["red"]}, "random", "list of dicts"),
        (pd.DataFrame(PICKS).set_index("word"), "random", "index is not read"),
        (pd.DataFrame(PICKS)[["deck", "word", "pick", "word"]], "random", "Two columns"),
        ([PICKS[0] | {"hand": "['red', 'blue']"}], "random", "Join the cards"),
        ([PICKS[0] | {"deck": "ours"}], "random", "its folder with --deck"),
    ],
)
def test_bad_input_gets_a_sentence(logs, teammates, cause):
    with pytest.raises(Refusal, match=cause):
        evaluate(logs, teammates)


def test_objects_in_place_of_files_get_a_sentence():
    with pytest.raises(Refusal, match="save_rows"):
        compare([evaluate(PICKS, red, deck=None, hand=None, by=None)])
    with pytest.raises(Refusal, match="name or its folder"):
        evaluate(PICKS, red, deck=COLOR)


def test_a_hand_may_come_from_a_data_frame():
    picks = pd.DataFrame(PICKS).drop(columns="hand")
    run = evaluate(picks, "random", hand=picks["pick"].unique())
    assert run.scores()[0]["agreement"] == approx(1 / 3)
    assert '"green"' in run.to_json()


def test_a_function_may_give_a_series_or_a_suggestion():
    teammates = {
        "red": red,
        "series": lambda word: pd.Series({"red": 3, "blue": 1}),
        "default": "default",
        "suggestion": lambda word: matchme.pick(word),
    }
    agreements = [score["agreement"] for score in evaluate(PICKS[:6], teammates).scores()]
    assert agreements[1::2] == approx(agreements[::2])


def test_distances_between_whole_distributions():
    run = evaluate(PICKS[:6], {"even": lambda word: {"red": 3, "green": 1}, "red": red})
    apple, apple_red, _, sea_red = run.words()
    assert (apple["js_distance"], apple["total_variation"]) == approx((0, 0), abs=1e-6)
    assert (sea_red["js_distance"], sea_red["total_variation"]) == approx((1, 1))
    divergence = (0.75 * math.log2(6 / 7) + 0.25 + math.log2(8 / 7)) / 2
    assert (apple_red["js_distance"], apple_red["total_variation"]) == approx(
        (divergence**0.5, 0.25)
    )
    even, only_red = run.scores()
    assert run.differences()[0]["js_distance"] == approx(
        even["js_distance"] - only_red["js_distance"]
    )


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_saved_runs_compare_as_one_run_would(suffix):
    evaluate(PICKS, Chatty).save_rows(f"a.{suffix}")
    evaluate({"renamed": PICKS[::-1]}, [red, "random"]).save_rows(f"b.{suffix}")
    saved, fresh = compare([f"a.{suffix}", f"b.{suffix}"]), evaluate(PICKS, [Chatty, red, "random"])
    for table in ("scores", "differences", "words"):
        assert saved.table(table, "csv") == fresh.table(table, "csv")
    assert saved.logs[0].teammates[0].cost.tokens == 27
    assert saved.rows()[0]["reply"] == fresh.rows()[0]["reply"]


def test_saved_runs_are_compared_on_the_picks_that_they_share(cli, figures, write):
    evaluate(PICKS, red).save_rows("before.csv")
    evaluate(PICKS[2:], {"red": lambda word: "green"}).save_rows("after.csv")
    run = figures("compare", "before.csv", "after.csv")
    [gap] = run["logs"][0]["differences"]
    assert (gap["teammate"], gap["versus"]) == ("before: red", "after: red")
    assert gap["agreement"] == approx((0 - 1 / 2 + 1) / 3)
    assert "2 picks are left out" in run["warnings"][0]
    evaluate([PICKS[0] | {"word": "other"}], red).save_rows("other.csv")
    write("log.csv", "deck,word,pick\ncolor,a,red")
    write("run.json", evaluate(PICKS, red).to_json())
    write("damaged.csv", Path("after.csv").read_text().replace("1.0,", "x,").replace(",x,", ",1,"))
    for name, cause in {
        "other.csv": "share no picks",
        "log.csv": "not a saved run",
        "run.json": "not a saved run",
        "damaged.csv": "not as it was saved",
    }.items():
        result = cli("compare", "before.csv", name)
        assert result.exit_code == 1 and cause in result.stderr


def test_a_word_stays_text_in_every_format():
    run = evaluate(PICKS, {"<b>&": red})
    assert r"| =a\|b\_\[c\]\&% | Red | \<b\>\& | Red | 1 | 1.000 |" in run.table("words")
    assert r"=a\textbar{}b\_{[}c{]}\&\% & Red &" in run.table("words", "latex")
    assert next(csv.DictReader(io.StringIO(run.table("words", "csv"))))["word"] == "'=a|b_[c]&%"
    files = run.save_figures("figures")
    assert len(files) == 6
    for path in files:
        if path.suffix == ".svg":
            assert ElementTree.parse(path).getroot().tag.endswith("svg")
        else:
            assert path.read_bytes().startswith(b"\x89PNG")
    assert "<b>&" in "".join(ElementTree.parse("figures/leaderboard.svg").getroot().itertext())


def test_tables_replace_only_those_of_an_earlier_run(cli, write):
    log = write("words.csv", "deck,word,pick\ncolor,ash,gray\n")
    result = cli("run", log, "--tables=.")
    assert result.exit_code == 1 and log.read_text().endswith("gray\n")
    cli("run", log, "--teammate=random", "--teammate=default", "--tables=paper/tables")
    assert Path("paper/tables/differences.tex").exists()
    assert cli("run", log, "--tables=paper/tables").exit_code == 0
    assert not Path("paper/tables/differences.tex").exists()


def test_printed_tables_hold_nothing_else(cli, write):
    log = write("log.csv", "deck,word,pick\ncolor,banana,yellow\n")
    [row] = csv.DictReader(io.StringIO(cli("run", log, "--format=csv").stdout))
    assert (row["teammate"], row["agreement"]) == ("default", "1.0")
    result = cli("run", log, "--format=latex")
    assert result.stdout.endswith("\\end{table}\n") and "Warning" in result.stderr
