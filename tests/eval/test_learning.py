import asyncio
from pathlib import Path
from random import Random
from statistics import median

import pytest
from pytest import approx

from matchme.teammates.community import read_community
from matchme.teammates.interface import Cue
from matchme.teammates.roster import Roster
from matchme_embeddings.lexicon import shipped_lexicon
from matchme_eval.fitting import capped_by_player
from matchme_eval.reading import read_picks
from tests.decks import COLOR, SHAPE

HEADER = "deck,word,pick,player,hand,weight\n"


def spread(word, spec="fitted:community.json", deck=COLOR):
    [guess] = asyncio.run(Roster().teammate(spec).guess(deck, [Cue(word)]))
    return guess.within(deck.card_ids)


def likeliest(word):
    return next(iter(spread(word)))


def words_for(card, count):
    lexicon = shipped_lexicon("color")
    rows = (-lexicon.spreads[:, lexicon.cards.index(card)]).argsort()[:count]
    return [lexicon.words[row] for row in rows if lexicon.words[row].isalpha()]


@pytest.fixture
def fit(write, figures):
    return lambda rows: figures("fit", write("log.csv", HEADER + "\n".join(rows)))


def test_a_community_teaches_new_words_and_new_meanings(fit):
    rows = [f"color,{row},ann{n}" for n in range(10) for row in ("Banana,green", "zorblat,pink")]
    players = fit(rows)["checks"][0]
    assert (players["held_out"], players["fitted_agreement"]) == ("players", 1)
    assert players["gain"] == approx(1 - players["default_agreement"]) and players["gain"] > 0
    assert [likeliest(word) for word in ("bananas", "Zorblat", "blood")] == ["green", "pink", "red"]
    assert spread("ball", deck=SHAPE) == spread("ball", "default", SHAPE)
    assert "ann" not in Path("community.json").read_text()


def test_a_habit_carries_over_to_words_that_were_held_out(fit):
    rows = [f"color,{word},gold,p{n}" for word in words_for("yellow", 120) for n in range(3)]
    words = fit(rows)["checks"][1]
    assert words["held_out"] == "words" and words["gain"] > 0.8


def test_noise_gains_nothing_on_what_is_held_out(fit):
    rng = Random(0)
    rows = [f"color,w{w}x,{rng.choice(COLOR.card_ids)},p{n}" for w in range(150) for n in range(6)]
    for check in fit(rows)["checks"]:
        assert check["fitted_agreement"] == approx(1 / 15, abs=0.035)


def test_the_lexicon_stands_firm_where_people_bear_it_out_and_yields_to_an_in_joke(fit):
    rng, lexicon = Random(0), shipped_lexicon("color")
    rows = [
        f"color,{word},{rng.choices(lexicon.cards, shares.tolist())[0]},p{n}"
        for word, shares in zip(lexicon.words[::50], lexicon.spreads[::50], strict=True)
        for n in range(12)
        if word.isalpha() and word != "snow"
    ]
    fit(rows + [f"color,snow,purple,p{n}" for n in range(6)])
    words = read_community(Path("community.json")).decks["color"].words
    assert median(word.lexicon_votes for word in words.values()) > 25
    assert likeliest("snow") == "purple"


def test_one_player_cannot_outweigh_the_rest(fit):
    honest = [f"color,zorblat,pink,p{n}" for n in range(3)] + ["color,blood,red,p0"]
    flood = [f"color,{word},black,loud,,1000" for word in ("zorblat", "ZORBLAT!", "the zorblat")]
    everywhere = [
        f"color,{word},black,loud" for word in words_for("yellow", 300) if word != "lemon"
    ]
    fit(honest + flood * 50 + everywhere)
    assert (likeliest("zorblat"), likeliest("lemon")) == ("pink", "yellow")


def test_a_players_weight_is_at_most_that_of_everyone_else(write):
    rows = [f"color,w{n},red,loud" for n in range(50)] + ["color,a,red,x", "color,b,red,x"]
    picks, _ = read_picks([write("log.csv", HEADER + "\n".join(rows))])
    assert capped_by_player(picks, picks.weight)[:50].sum() == approx(2)


def test_a_second_choice_is_no_vote_against_a_card_that_was_not_in_hand(fit):
    fit([f"color,banana,brown,p{n},brown|blue|pink" for n in range(40)])
    shares = spread("banana")
    assert likeliest("banana") == "yellow" and shares["brown"] > 10 * shares["blue"]


def test_a_run_says_when_it_scores_a_teammate_on_its_own_log(fit, figures):
    result = fit(["color,banana,green"])
    assert not result["checks"] and any("no player" in note for note in result["warnings"])
    run = figures("run", "log.csv", "--teammate=fitted:community.json")
    assert any("fitted on this very log" in warning for warning in run["warnings"])


def test_fit_does_not_write_over_a_log(cli, write):
    text = HEADER + "color,banana,green"
    log, other = write("log.csv", text), write("other.csv", text)
    assert [cli("fit", log, "-o", out).exit_code for out in (log, other)] == [1, 1]
    assert log.read_text() == other.read_text() == text
    assert "fitted:community.json" in cli("fit", log, other).stdout
