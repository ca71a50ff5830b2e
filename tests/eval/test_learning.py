import asyncio
import hashlib
import json
from pathlib import Path
from random import Random
from statistics import median

import pytest
from pytest import approx

from matchme.decks import load_deck
from matchme.teammates.interface import Cue
from matchme.teammates.roster import Roster
from matchme_eval.community.fitting import capped_by_player
from matchme_eval.logs.reading import read_picks
from tests.decks import COLOR, SHAPE, SODA, SODA_FOLDER

HEADER = "deck,word,pick,player,hand,weight\n"


def probabilities(word, spec="fitted:community.json", deck=COLOR):
    [guess] = asyncio.run(Roster().teammate(spec).guess(deck, [Cue(word)]))
    return guess.within(deck.card_ids)


def likeliest(word):
    return next(iter(probabilities(word)))


def words_for(card, count):
    lexicon = Roster().default.vocabulary(COLOR)
    rows = (-lexicon.probabilities[:, COLOR.card_ids.index(card)]).argsort()[:count]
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
    assert probabilities("ball", deck=SHAPE) == probabilities("ball", "default", SHAPE)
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
    rng, lexicon = Random(0), Roster().default.vocabulary(COLOR)
    rows = [
        f"color,{word},{rng.choices(COLOR.card_ids, shares.tolist())[0]},p{n}"
        for word, shares in zip(lexicon.words[::50], lexicon.probabilities[::50], strict=True)
        for n in range(12)
        if word.isalpha() and word != "snow"
    ]
    fit(rows + [f"color,snow,purple,p{n}" for n in range(6)])
    words = Roster().teammate("fitted:community.json").community.decks["color"].languages["en"]
    assert median(word.lexicon_votes for word in words.values()) > 25
    assert likeliest("snow") == "purple"


def test_one_player_cannot_outweigh_the_rest(fit):
    honest = [f"color,zorblat,pink,p{n}" for n in range(3)] + ["color,blood,red,p0"]
    flood = [f"color,{word},black,loud,,1000" for word in ("zorblat", "ZORBLAT!", "the zorblat")]
    everywhere = [
        f"color,{word},black,loud"
        for word in words_for("yellow", 300)
        if "lemon" not in word.lower()
    ]
    fit(honest + flood * 50 + everywhere)
    assert (likeliest("zorblat"), likeliest("lemon")) == ("pink", "yellow")


def test_a_players_weight_is_at_most_that_of_everyone_else(write):
    rows = [f"color,w{n},red,loud" for n in range(50)] + ["color,a,red,x", "color,b,red,x"]
    picks, _ = read_picks([write("log.csv", HEADER + "\n".join(rows))])
    assert capped_by_player(picks, picks.weight)[:50].sum() == approx(2)


def test_a_second_choice_is_no_vote_against_a_card_that_was_not_in_hand(fit):
    fit([f"color,banana,brown,p{n},brown|blue|pink" for n in range(40)])
    shares = probabilities("banana")
    assert likeliest("banana") == "yellow" and shares["brown"] > 10 * shares["blue"]


def test_keyless_picks_together_weigh_as_a_few_players(write, figures):
    honest = [f"color,banana,yellow,p{n},g{n},true" for n in range(20)]
    words = ["banana", *(word for word in words_for("yellow", 40) if "lemon" not in word.lower())]
    flood = [f"color,{word},black,k{n},k{n},false" for n in range(300) for word in words]
    log = write("log.csv", "\n".join(["deck,word,pick,player,game,keyed", *honest, *flood]))
    assert any("weigh as 3 players" in warning for warning in figures("fit", log)["warnings"])
    assert (likeliest("banana"), likeliest("lemon")) == ("yellow", "yellow")
    assert probabilities("banana")["black"] < 0.2


def test_in_an_early_export_only_a_second_game_proves_a_key(write, figures):
    honest = [f"color,zorblat,pink,,{n % 10:032x},g{n},1,," for n in range(20)]
    flood = [f"color,zorblat,black,,{n:032x},g{n},1,," for n in range(20, 50)]
    header = "deck,word,pick,hand,player,game,turn,topic,level"
    result = figures("fit", write("log.csv", "\n".join([header, *honest, *flood])))
    assert likeliest("zorblat") == "pink" and any("30 picks" in w for w in result["warnings"])


def test_words_that_differ_in_a_mark_or_a_language_are_fitted_apart(write, figures):
    cards = {
        ("ja", "ガラス"): "pale_blue",
        ("ja", "カラス"): "black",
        ("es", "papa"): "brown",
        ("es", "papá"): "blue",
        ("es", "pie"): "pink",
        ("en", "pie"): "gold",
    }
    rows = [
        f"color,{w},{card},{tongue},p{n}" for (tongue, w), card in cards.items() for n in range(60)
    ]
    figures("fit", write("log.csv", "\n".join(["deck,word,pick,language,player", *rows])))
    for (language, word), card in cards.items():
        assert next(iter(probabilities(word, deck=load_deck("color", language)))) == card


def test_accents_are_dropped_only_for_a_word_that_has_no_entry(fit):
    fit([f"color,zórblat,pink,p{n}" for n in range(20)])
    assert likeliest("zorblat") == "pink"


def test_a_teammate_is_fitted_to_an_own_deck(write, figures):
    rows = [
        f"{word},{card},p{n}" for n in range(12) for word, card in (("zib", "7up"), ("zob", "Tea"))
    ]
    log = write("log.csv", "\n".join(["word,pick,player", *rows]))
    assert figures("fit", log, "--deck", SODA_FOLDER)["checks"][0]["fitted_agreement"] == 1
    assert next(iter(probabilities("zob", deck=SODA))) == "tea"


ROWS = [f"color,w{n % 7}x,{COLOR.card_ids[n % 5]},p{n // 7}" for n in range(35)]


@pytest.mark.parametrize(
    "columns", ["deck,word,pick,player", "deck,word,pick,game", "deck,word,pick,x"]
)
@pytest.mark.parametrize(
    ("rows", "left_out"),
    [
        (ROWS, 35),
        ([*ROWS, "color,new,red,p0"], 35),
        ([*ROWS, ROWS[0]], 35),
        ([row.upper().replace(",P", ",p") for row in reversed(ROWS)] + ["color,new,red,q"], 35),
        (ROWS[5:15], 10),
        (["color,new,red,p0"], 0),
    ],
)
def test_picks_that_a_teammate_was_fitted_on_are_left_out(write, figures, columns, rows, left_out):
    figures("fit", write("seen.csv", "\n".join([columns, *ROWS])))
    log = write("log.csv", "\n".join([columns, *rows]))
    run = figures("run", log, "--teammate=fitted:community.json", "--teammate=default")
    fitted, default = run["logs"][0]["teammates"]
    assert (fitted["cost"]["fitted_picks"], default["cost"]["fitted_picks"]) == (left_out, 0)
    assert (fitted["agreement"] is None) == (left_out == len(rows))
    assert any(f"fitted on {left_out} of" in note for note in run["warnings"]) == bool(left_out)


def test_other_people_who_pick_the_same_are_scored(write, figures):
    figures("fit", write("seen.csv", HEADER + "\n".join(ROWS)))
    log = write("log.csv", HEADER + "\n".join(row + "z" for row in ROWS[:3]))
    run = figures("run", log, "--teammate=fitted:community.json")
    assert run["logs"][0]["teammates"][0]["cost"]["fitted_picks"] == 0
    digest = hashlib.sha256(Path("community.json").read_bytes()).hexdigest()
    assert run["record"]["sha256"]["community.json"] == digest


def test_a_log_split_by_player_is_told_apart_and_a_forgotten_player_is_not(write, figures):
    def fitted_picks(*players):
        rows = [f"color,w{n},red,{player},{game}" for player, game in players for n in range(9)]
        log = write("log.csv", "\n".join(["deck,word,pick,player,game", *rows]))
        if not Path("community.json").exists():
            figures("fit", log)
        run = figures("run", log, "--teammate=fitted:community.json")
        return run["logs"][0]["teammates"][0]["cost"]["fitted_picks"]

    assert fitted_picks(("a", "g"), ("b", "g"), ("c", "g")) == 27
    assert fitted_picks(("d", "g"), ("e", "g"), ("f", "g")) == 0
    assert fitted_picks(("a", "g"), ("b", "g"), ("stranger", "h"), ("d", "i")) == 27


def test_nobody_in_a_simulation_plays_a_pick_that_was_fitted_on(write, figures, cli):
    figures("fit", log := write("log.csv", HEADER + "\n".join(ROWS)))
    result = cli("simulate", log, "--teammate=fitted:community.json")
    assert result.exit_code == 1 and "fitted on 35 picks" in result.stderr


def test_a_file_of_the_first_format_opens_whole(write, figures):
    """Its keys had no marks, article or punctuation, and no language."""
    text, size = HEADER + "color,Lión King,pink,p0", len(COLOR.cards)
    pink = [500 * (card == "pink") for card in COLOR.card_ids]
    evidence = {"votes": pink, "chances": [500] * size, "lexicon_votes": 3}
    swap = {"yellow": "gold"}
    tastes = {
        "cards": COLOR.card_ids,
        "habits": [[int(b == swap.get(a, a)) for b in COLOR.card_ids] for a in COLOR.card_ids],
        "words": dict.fromkeys(["lionking", "カラス", "c++", "❤", "plum"], evidence),
    }
    saved = {"format": "matchme-community-1", "decks": {"color": tastes}}
    saved["fitted_on"] = [hashlib.sha256(text.encode()).hexdigest()]
    write("community.json", json.dumps(saved))
    for word in ("The Lión-King!", "ガラス", "C++", "❤️", "plums"):
        for language in ("en", "es"):
            assert probabilities(word, deck=load_deck("color", language))["pink"] > 0.9
    assert likeliest("banana") == "gold"
    for name, log, left_out in (
        ("grown", text + "\ncolor,sky,blue", 1),
        ("other", HEADER + ROWS[0], 0),
    ):
        run = figures("run", write(f"{name}.csv", log), "--teammate=fitted:community.json")
        assert run["logs"][0]["teammates"][0]["cost"]["fitted_picks"] == left_out
        assert any("does not record the picks" in note for note in run["warnings"]) != left_out


def test_fit_does_not_write_over_a_log(cli, write):
    text = HEADER + "color,banana,green"
    log, other = write("log.csv", text), write("other.csv", text)
    assert [cli("fit", log, "-o", out).exit_code for out in (log, other)] == [1, 1]
    assert log.read_text() == other.read_text() == text
    assert "fitted:community.json" in cli("fit", log, other).stdout
