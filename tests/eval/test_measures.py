"""Every measure, against a case small enough to work out on paper."""

import math

import numpy as np
import pytest
from pytest import approx

from matchme_eval.metrics.estimates import UNIT_INTERVAL, Proportion, over_clusters

HAND = "red|yellow|green|blue"
PICKS = {"apple": "red red red green", "sea": "blue blue green green green green"}
LOG = "deck,word,pick,hand,player\n" + "".join(
    f"color,{word},{card},{HAND},p{n}\n"
    for word, cards in PICKS.items()
    for n, card in enumerate(cards.split())
)
TEAMMATES = """
from matchme.teammates.interface import Guess, Teammate

def pick(word, cards):
    # Pink is in nobody's hand, so only the proportions of the rest count.
    if word == "apple":
        return {"red": 6, "green": 2, "yellow": 1, "blue": 1, "pink": 50}
    return {"blue": 7, "red": 1, "yellow": 1, "green": 1}

def green(word, cards):
    return "green"

def torn(word, cards):
    return {"red": 1, "green": 1}

class GivesUpAtSea(Teammate):
    async def guess(self, deck, cues):
        return [
            Guess({"green": 1}, "llm", tokens=30, fallback="Too slow." if c.word == "sea" else None)
            for c in cues
        ]
"""
T_WITH_ONE_DEGREE = 12.7062


@pytest.fixture
def run(write, figures):
    write("mine.py", TEAMMATES)

    def run(*names, log=LOG):
        specs = [f"--teammate=python:mine:{name}" for name in names]
        return figures("run", write("log.csv", log), *specs)["logs"][0]

    return run


def test_yardsticks(run):
    log = run("pick")
    assert (log["picks"], log["words"], log["players"]) == (10, 2, 6)
    assert log["ceiling"] == approx((3 / 4 + 4 / 6) / 2)
    assert log["chance"] == approx(1 / 4)
    assert log["best_single_card"] == approx((1 / 4 + 4 / 6) / 2)
    assert log["two_people"] == approx((3 / 6 + (1 + 6) / 15) / 2)


def test_the_held_out_ceiling_does_not_see_the_person_it_scores(run):
    log = run("pick", log="deck,word,pick\ncolor,a,red\ncolor,a,red\ncolor,a,blue\n")
    assert log["ceiling"] == approx(2 / 3)
    assert log["held_out_ceiling"] == approx((1 / 2 + 1 / 2 + 0) / 3)


def test_a_teammates_scores(run):
    [score] = run("pick")["teammates"]
    assert score["agreement"] == approx((3 / 4 + 2 / 6) / 2)
    assert score["share_of_ceiling"] == approx(13 / 17)
    # At sea, green ties with two others for the last two places.
    assert score["top3"] == approx((1 + (2 + 4 * 2 / 3) / 6) / 2)
    apple, sea = (3 * math.log(0.6) + math.log(0.2)) / 4, (math.log(0.7) + 2 * math.log(0.1)) / 3
    assert score["log_loss"] == approx(-(apple + sea) / 2)
    assert score["calibration"] == [
        approx({"confidence": 0.6, "agreement": 3 / 4, "share_of_picks": 0.5}),
        approx({"confidence": 0.7, "agreement": 1 / 3, "share_of_picks": 0.5}),
    ]
    assert score["calibration_error"] == approx((0.15 + 0.7 - 1 / 3) / 2)
    assert score["confusion"]["color"]["green"] == approx({"red": 1 / 4, "blue": 4 / 6})
    [miss] = score["worst_misses"]
    assert (miss["word"], miss["teammate_card"], miss["people_card"]) == ("sea", "blue", "green")


def test_a_tie_shares_the_credit(run):
    assert run("torn")["teammates"][0]["agreement"] == approx((1 / 2 + 2 / 6) / 2)


def test_a_card_ruled_out_costs_a_finite_loss(run):
    expected = -math.log(1e-4) * (3 / 4 + 2 / 6) / 2
    assert run("green")["teammates"][0]["log_loss"] == approx(expected)


def test_a_paired_difference_and_its_interval(run):
    [gap] = run("pick", "green")["differences"]
    apple, sea = 3 / 4 - 1 / 4, 2 / 6 - 4 / 6
    middle, error = (apple + sea) / 2, (apple - sea) / 2
    assert gap["agreement"] == approx(middle)
    margin = T_WITH_ONE_DEGREE * error
    assert gap["agreement_interval"] == approx([middle - margin, middle + margin], abs=1e-4)


def test_the_interval_of_a_share_follows_the_delta_method(run):
    share = 13 / 17
    error = abs(3 / 4 - share * 3 / 4) / (17 / 24)
    interval = run("pick")["teammates"][0]["share_of_ceiling_interval"]
    assert interval == approx([0, share + T_WITH_ONE_DEGREE * error], abs=1e-4)


def test_fallbacks_are_counted_apart_and_never_scored(run):
    log = run("GivesUpAtSea", "pick")
    score = log["teammates"][0]
    assert (score["agreement"], score["share_of_ceiling"]) == approx((1 / 4, 1 / 3))
    assert score["calibration"] == [{"confidence": 1, "agreement": 0.25, "share_of_picks": 1}]
    cost = score["cost"]
    assert (cost["asked"], cost["fallbacks"], cost["unscored_picks"]) == (2, 1, 6)
    assert (cost["fallback_reasons"], cost["tokens_per_pick"]) == ({"Too slow.": 1}, 30)
    assert log["differences"][0]["agreement"] == approx(1 / 4 - 3 / 4)


def test_a_teammate_that_only_falls_back_in_one_log_has_no_figures_there(run, cli, figures, write):
    logs = write("sea.csv", "deck,word,pick\ncolor,sea,green\n"), write("log.csv", LOG)
    [score] = figures("run", *logs, "--teammate=python:mine:GivesUpAtSea")["logs"][0]["teammates"]
    assert score["agreement"] is score["share_of_ceiling"] is score["log_loss"] is None
    options = ["--teammate=python:mine:GivesUpAtSea", "--report=r.html", "--rows=r.csv"]
    result = cli("run", *logs, *options, "--figures=out", "--tables=out", "--fail-under=0.1")
    assert result.exit_code == 3 and "Too slow." in result.stdout


def test_each_person_is_matched_within_their_own_hand(run):
    log = run(
        "pick",
        log="deck,word,pick,hand\ncolor,apple,red,\ncolor,apple,red,\ncolor,apple,green,green|blue\n",
    )
    assert log["ceiling"] == 1
    assert log["chance"] == approx((1 / 15 + 1 / 15 + 1 / 2) / 3)
    assert log["teammates"][0]["agreement"] == approx(1 / 3)  # pink, pink, green


def test_a_weight_with_no_player_is_that_many_people(run):
    weighted = f"deck,word,pick,hand,weight\ncolor,apple,red,{HAND},3\ncolor,Apple,green,{HAND},1\n"
    log = run("pick", log=weighted)
    assert (log["words"], log["ceiling"], log["two_people"]) == (1, 3 / 4, 1 / 2)


def test_nobody_agrees_with_themselves(run):
    log = run("pick", log="deck,word,pick,player\ncolor,a,red,x\ncolor,a,red,x\ncolor,a,blue,y\n")
    assert log["two_people"] == 0


def test_slices(figures, write):
    rows = ["color,banana,yellow,1,en"] * 5 + ["color,qzxv,red,2,es", "color,qzxv,blue,2,es"] * 3
    log = write(
        "log.csv", "\n".join(["deck,word,pick,level,language", *rows, "shape,qzxv,star,2,"])
    )
    [result] = figures("run", log, "--teammate=random")["logs"]
    found = {(s["by"], s["name"]): (s["picks"], s["ceiling"]) for s in result["slices"]}
    assert found == {
        ("deck", "color"): (11, 0.75),
        ("deck", "shape"): (1, 1),
        ("level", "1"): (5, 1),
        ("level", "2"): (7, 0.75),
        ("language", "en"): (6, 1),
        ("language", "es"): (6, 0.5),
        ("consensus", "clear"): (5, 1),
        ("consensus", "divided"): (6, 0.5),
        ("consensus", "too few people"): (1, 1),
        ("lexicon", "in"): (5, 1),
        ("lexicon", "out"): (7, 0.75),
    }
    assert result["slices"][1]["teammates"][0]["agreement"] == 1 / 16


def test_a_copy_of_a_log_does_not_narrow_the_interval_of_the_mean(figures, write):
    rows = [f"color,w{n},{card}" for n in range(30) for card in ["red"] * (1 + n % 4) + ["blue"]]
    text = "\n".join(["deck,word,pick", *rows])
    run = figures("run", write("a.csv", text), write("b.csv", text), "--teammate=random")
    assert run["means"][0]["ceiling_interval"] == approx(run["logs"][0]["ceiling_interval"])


def test_each_log_counts_equally_in_a_mean(figures, write):
    logs = [
        write(f"{name}.csv", f"deck,word,pick,hand,language\n{rows}")
        for name, rows in {
            "a": "color,x,red,red|blue,en\ncolor,y,red,red|blue,en",
            "b": f"color,x,red,{HAND},en",
            "c": "color,x,red,red,es",
        }.items()
    ]
    everything, english = figures("run", *logs, "--teammate=random")["means"]
    assert everything["teammates"][0]["agreement"] == approx((1 / 2 + 1 / 4 + 1) / 3)
    assert english["logs"] == ["a", "b"]
    assert english["teammates"][0]["agreement"] == approx(3 / 8)


def test_intervals_cover_the_truth_95_times_in_100():
    rng, hits = np.random.default_rng(0), 0
    for _ in range(1000):
        ceiling = rng.uniform(0.4, 1, 60)
        agreement = ceiling * (rng.random(60) < 0.7)
        got, possible = (over_clusters(range(60), m, UNIT_INTERVAL) for m in (agreement, ceiling))
        low, high = (got / possible).interval
        hits += low <= 0.7 <= high
    assert 925 <= hits <= 970


def test_a_rate_with_no_success_still_has_an_interval():
    assert Proportion(0, 100).interval == approx((0, 0.037), abs=1e-4)
    assert Proportion(81, 263).interval == approx((0.2553, 0.3662), abs=1e-4)
