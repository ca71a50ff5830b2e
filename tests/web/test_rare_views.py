"""What a random deal seldom shows: the special subject cards, and an LLM's reasons.

Each test takes a real view and changes the few fields that set the case apart.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.web.players import click, play_alone, play_until_leading, start_solo


def reload_with(page, change):
    def answer(route):
        # The test runner cannot resolve the name by which the browser knows the server.
        view = route.fetch(url=re.sub(r"//[^:]+", "//127.0.0.1", route.request.url)).json()
        change(view)
        route.fulfill(json=view)

    page.route(re.compile(r"/v1/games/\w+$"), answer)
    page.reload()


def said_by(page, *buttons):
    with page.expect_request("**/actions") as sent:
        for button in buttons:
            page.locator(".leading").get_by_role("button", name=button, exact=True).click()
    return sent.value.post_data_json["word"]


@pytest.fixture
def leader(visit):
    page = visit()
    start_solo(page, bots=1, subjects="Pet\nSnack\nToy\nPlace")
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


def test_reasons_show_known_words_an_llms_line_and_a_fallback(visit):
    def give_reasons(view):
        first, second = (turn["reasons"][1] for turn in view["result"]["turns"][:2])
        first.update(source="llm", text="<i>Ripe</i> ones are.", confidence=0.874)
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
