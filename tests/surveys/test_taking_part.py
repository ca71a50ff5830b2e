"""A survey from its word list to its export, on both databases."""

import shutil
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from matchme.surveys import taking_part
from matchme.tables.storage.database import open_database
from tests.api.clients import Client, ok, refusal
from tests.decks import COLOR, SODA, SODA_FOLDER
from tests.servers import running_server
from tests.surveys.researcher import FRUIT, Researcher

MANY = [f"word {n}" for n in range(30)]
KEY = "a-key-of-sixteen-letters"


def test_answers_come_back_as_a_pick_log_of_this_survey_alone(researcher):
    done = "https://panel.example/done?code=C1&who={participant}"
    study = researcher.create(FRUIT, "--completion-url", done, "--instruction", "others")
    researcher.create().join().finish()
    ann, bo = study.join(participant="ann@lab"), study.join()
    assert "panel.example" not in study.request("GET").text + str(ann.place)
    first = ann.answer("red", seconds=1.5)
    asked = [first, *ann.finish()]
    assert ann.place["completion_url"] == "https://panel.example/done?code=C1&who=ann%40lab"
    bo.answer()

    rows = study.rows()
    assert [row["word"] for row in rows[:3]] == [question["word"] for question in asked]
    expected = {
        **{"deck": "color", "pick": "red", "hand": "|".join(COLOR.card_ids), "turn": "1"},
        **{"participant": "ann@lab", "seconds": "1.5", "instruction": "others", "language": "en"},
        "position": str(first["hand"].index("red") + 1),
    }
    assert rows[0].items() >= expected.items()
    assert datetime.fromisoformat(rows[0]["consented"]) <= datetime.fromisoformat(rows[0]["time"])
    assert len(rows) == 4 and len({row["player"] for row in rows}) == 2
    assert len(study.rows("--finished-only")) == 3
    counts = {
        "participants": 2,
        "finished": 1,
        "answers": 4,
        "fewest_answers": 1,
        "most_answers": 2,
    }
    assert study.progress().items() >= counts.items()


def test_each_person_has_an_order_of_their_own(researcher):
    study = researcher.create(MANY)
    ann, bo = study.join().finish(), study.join().finish()
    words = [[question["word"] for question in person] for person in (ann, bo)]
    assert sorted(words[0]) == sorted(words[1]) == sorted(MANY) and words[0] != words[1]
    assert sorted(ann[0]["hand"]) == sorted(COLOR.card_ids) and ann[0]["hand"] != bo[0]["hand"]
    assert all(question["hand"] == ann[0]["hand"] for question in ann)


@pytest.mark.parametrize("who", [{"participant": "5f3a"}, {"key": KEY}], ids=["id", "key"])
def test_a_person_counts_once_and_carries_on(researcher, who):
    study = researcher.create()
    assert refusal(study.knock(**who, consent=False)) == (422, "survey_needs_consent")
    with ThreadPoolExecutor(4) as tabs:
        first, *others = tabs.map(lambda _: study.join(**who), range(4))
    assert {tab.token for tab in others} == {first.token}
    first.answer()
    again = study.join(**who, consent=False)
    assert again.place["question"] == first.place["question"]
    again.finish()
    assert study.join(**who).place["question"] is None
    assert study.progress()["participants"] == 1 and len(study.rows()) == 3


def test_two_ids_on_one_computer_are_two_people(researcher):
    study = researcher.create()
    assert study.join(participant="a", key=KEY).token != study.join(participant="b", key=KEY).token


@pytest.mark.parametrize("unfilled", [None, " ", "{{%PROLIFIC_PID%}}", "${e://Field/id}", "=1+1"])
def test_a_link_without_its_id_makes_no_participant(researcher, unfilled):
    study = researcher.create(FRUIT, "--id-parameter", "PROLIFIC_PID")
    assert refusal(study.knock(participant=unfilled)) == (422, "survey_participant_id")
    assert study.progress()["participants"] == 0


def test_an_answer_is_given_once_in_turn_and_from_the_hand(researcher):
    study = researcher.create(FRUIT, "--hand", "Red, pale blue,grey")
    ann = study.join()
    assert sorted(ann.place["question"]["hand"]) == ["gray", "pale_blue", "red"]
    assert refusal(ann.post(number=1, card="green")) == (422, "card_not_in_hand")
    for number in (0, 2, -1, 10**30):
        assert refusal(ann.post(number=number, card="red")) == (409, "too_early")
    with ThreadPoolExecutor(4) as taps:
        places = list(taps.map(lambda _: ok(ann.post(number=1, card="red")), range(4)))
    assert [place["answered"] for place in places] == [1] * 4
    assert refusal(ann.post(number=1, card="gray")) == (409, "step_taken")
    assert [row["pick"] for row in study.rows()] == ["red"]
    ann.study = researcher.create()
    assert refusal(ann.post(number=1, card="red")) == (401, "bad_token")


def test_a_word_can_have_a_hand_of_its_own(researcher):
    words = researcher.file("w.csv", "word,hand\nsky,blue|white\nsky,blue|black\nsea,\n")
    asked = researcher.create(words, "--hand", "red,green").join().finish()
    assert sorted((q["word"], *sorted(q["hand"])) for q in asked) == [
        ("sea", "green", "red"),
        ("sky", "black", "blue"),
        ("sky", "blue", "white"),
    ]


def test_people_who_begin_together_cover_a_long_list_evenly(researcher):
    study = researcher.create(MANY, "--words-each", "10")
    with ThreadPoolExecutor(6) as crowd:
        people = list(crowd.map(lambda _: study.join(), range(6)))
        list(crowd.map(lambda person: person.finish(), people))
    assert Counter(row["word"] for row in study.rows()) == dict.fromkeys(MANY, 2)


def test_words_that_someone_left_unanswered_go_to_the_next(researcher, monkeypatch):
    study = researcher.create(MANY, "--words-each", "15")
    leaver = study.join()
    study.join().finish()
    later = time.time() + taking_part.RESERVED_SECONDS + 1
    engine = open_database(researcher.db)
    with monkeypatch.context() as clock, engine.begin() as connection:
        clock.setattr(time, "time", lambda: later)
        taking_part.join(connection, study.id, "late", None, True)
    engine.dispose()
    late = study.join(participant="late").finish()
    assert study.progress().items() >= {"fewest_answers": 1, "most_answers": 1}.items()
    assert {q["word"] for q in leaver.finish()} == {q["word"] for q in late}
    assert not {q["word"] for q in study.join().finish()} & {q["word"] for q in late}


def test_a_closed_survey_takes_nothing_more_but_still_confirms_those_who_finished(researcher):
    study = researcher.create(FRUIT, "--completion-url", "https://panel.example/done")
    study.join(participant="done").finish()
    halfway = study.join()
    halfway.answer()
    assert "closed" in researcher.run("close", f"https://a.example/survey/{study.id}/?x=1")
    assert refusal(study.knock()) == (409, "survey_closed")
    assert refusal(halfway.post(number=2, card="red")) == (409, "survey_closed")
    assert study.join(participant="done").place["completion_url"]
    assert len(study.rows()) == 4 and not ok(study.request("GET"))["open"]
    assert f"{study.id} (closed)" in researcher.run("list")


def test_a_survey_keeps_its_own_deck_once_the_folder_is_gone(researcher, tmp_path):
    folder = shutil.copytree(SODA_FOLDER, tmp_path / "soda")
    study = researcher.create(["breakfast"], "--deck", folder)
    shutil.rmtree(folder)
    cards = ok(study.request("GET"))["cards"]
    assert tuple(card["id"] for card in cards) == SODA.card_ids
    picture = researcher.client.get(cards[-1]["picture"])
    assert picture.text == SODA.cards[-1].picture
    assert "sandbox" in picture.headers["content-security-policy"]
    study.join().answer("coffee")
    assert [(row["deck"], row["pick"]) for row in study.rows()] == [("7up", "coffee")]


def test_cards_are_named_in_the_participants_language_and_picks_kept_in_the_words(researcher):
    study = researcher.create(["ガラス", "カラス"], "--language", "ja")
    for query, red in [("", "赤"), ("?language=es", "Rojo")]:
        assert red in [card["name"] for card in ok(study.request("GET", query))["cards"]]
    study.join().finish()
    assert {(r["word"], r["language"]) for r in study.rows()} == {
        ("ガラス", "ja"),
        ("カラス", "ja"),
    }


def test_nobody_makes_or_lists_surveys_over_http(researcher):
    for method, path in [("POST", ""), ("GET", ""), ("GET", "/%00"), ("GET", "/" + "0" * 16)]:
        assert refusal(researcher.client.request(method, f"/v1/surveys{path}"))[0] == 404


def test_an_answer_survives_a_kill_and_joining_is_limited(db_url, tmp_path):
    researcher = Researcher(db_url, tmp_path)
    study = researcher.create()
    with running_server(db_url) as server, Client(server) as researcher.client:
        ann = study.join()
        ann.answer()
        server.kill()
    limit = {"MATCHME_GAMES_PER_SECOND": 0.001}
    with running_server(db_url, env=limit) as server, Client(server) as researcher.client:
        ann.finish()
        study.join()
        assert refusal(study.knock()) == (429, "rate_limited")
    assert sorted(row["word"] for row in study.rows()) == FRUIT
