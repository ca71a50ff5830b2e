"""What a random deal seldom shows: the special subject cards, and an LLM's reasons.

Each test takes a real view and changes the few fields that set the case apart.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.web.players import (
    OWN_TOPICS,
    click,
    lead,
    play_alone,
    play_until_leading,
    reload_with,
    start_solo,
)


def said_by(page, *buttons):
    with page.expect_request("**/actions") as sent:
        for button in buttons:
            page.locator(".leading").get_by_role("button", name=button, exact=True).click()
    return sent.value.post_data_json["word"]


@pytest.fixture
def leader(visit):
    page = visit()
    start_solo(page, bots=1, subjects=OWN_TOPICS)
    play_until_leading(page)
    return page


def test_humming_asks_for_the_tunes_name(leader):
    reload_with(leader, lambda view: view.update(special="humming"))
    leader.get_by_label("Hum a tune, then name it").fill("Jingle Bells")
    assert said_by(leader, "Say it") == "Jingle Bells"


def test_word_symbols_offers_symbols(leader):
    reload_with(leader, lambda view: view.update(special="symbol"))
    assert said_by(leader, "?", "Say it") == "?"


def test_players_offers_the_seats_names(leader):
    def name_a_player(view):
        says = [{"type": "say", "turn": view["turn"], "word": name} for name in ("Maya", "Ada")]
        view.update(special="player", legal_actions=says)

    reload_with(leader, name_a_player)
    assert said_by(leader, "Ada") == "Ada"


def test_a_player_without_a_name_has_one_name_on_the_seat_and_as_a_clue(leader):
    def name_me(view):
        view.update(special="player", word=view["names"][0], legal_actions=[], phase="pick")
        view["said"].append({"note": None, "leader": 0, "stand_in": False})

    reload_with(leader, name_me)
    expect(leader.locator(".seat.own .name")).to_have_text("Guest")
    expect(leader.locator(".word:visible")).to_have_text("Guest")


def test_a_clue_that_the_bots_cannot_read_yet_is_sent_again_only_if_the_player_insists(leader):
    refusal = {"code": "bots_not_ready", "detail": "", "params": {}}
    leader.route("**/actions", lambda route: route.fulfill(status=503, json=refusal), times=1)
    leader.fill("#clue", "Axolotl")
    click(leader, "Say it")
    expect(leader.locator("#clue-error")).to_contain_text("still downloading")
    click(leader, "Say it anyway")
    expect(leader.locator(".word:visible")).to_have_text("Axolotl")


def test_a_slow_bot_is_explained_within_seconds(leader):
    reload_with(leader, lambda view: view.update(leader=1, legal_actions=[]))
    expect(leader.locator(".hand > .tip")).to_contain_text("Ada is slow to answer")
    expect(leader.get_by_role("log")).to_contain_text("Ada is slow to answer")


@pytest.mark.parametrize(
    ("note", "shown"), [("fallback", "Fallback: the built-in"), ("no_example", "knew no example")]
)
def test_a_clue_that_is_not_the_bots_own_idea_is_marked(leader, note, shown):
    def mark(view):
        for turns in (view["said"], view["result"]["turns"] if view["result"] else []):
            for turn in turns:
                turn["note"] = note

    lead(leader)
    reload_with(leader, mark)
    expect(leader.locator(".speech")).to_contain_text(shown)
    leader.unroute_all(behavior="wait")
    play_alone(leader)
    reload_with(leader, mark)
    expect(leader.locator(".said").first).to_contain_text(shown)


def test_reasons_show_known_words_an_llms_line_and_a_fallback(visit):
    def give_reasons(view):
        first, second = (turn["reasons"][1] for turn in view["result"]["turns"][:2])
        first.update(source="llm", text="<i>Ripe</i> ones are.", confidence=0.874)
        first.update(spent=None, undealt=None)
        second.update(source="encoder", leaned_on=["lemon", "sun"], fallback="It timed out.")

    page = visit()
    start_solo(page, bots=1)
    play_alone(page)
    reload_with(page, give_reasons)
    page.get_by_role("button", name="why?").first.click()
    click(page, "fallback")
    first, second = page.locator(".reason").all()[:2]
    expect(first).to_contain_text(re.compile(r"<i>Ripe</i> ones are\..* 87% sure"))
    expect(second).to_contain_text(re.compile(r"Fallback:.*It timed out\..*“lemon” and “sun”"))


def test_a_bot_says_when_its_first_choice_was_spent_and_when_taste_decided(visit):
    def give_reasons(view):
        first, second = (turn["reasons"][1] for turn in view["result"]["turns"][:2])
        first.update(spent="ellipse", undealt=None, taste=False)
        second.update(taste=True)

    page = visit()
    start_solo(page, "shapes", bots=1)
    play_alone(page)
    reload_with(page, give_reasons)
    for turn in (0, 1):
        page.get_by_role("button", name="why?").nth(turn).click()
    first, second = page.locator(".reason").all()[:2]
    expect(first).to_contain_text("I had already played Ellipse.")
    expect(first).not_to_contain_text("% sure")
    expect(second).to_contain_text("I have a soft spot for")
