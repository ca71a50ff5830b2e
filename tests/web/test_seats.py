"""Nobody loses a seat, or plays a card that they did not choose."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from tests.web.players import (
    OWN_TOPICS,
    PHONE,
    click,
    from_server,
    hand_over,
    join,
    lead,
    leader_of,
    open_table,
    own_name,
    pick,
    play_alone,
    play_until_leading,
    seat_two,
    start_solo,
    view_of,
)

NAMES = ".chair .name"


def phone(width, height):
    return {**PHONE, "viewport": {"width": width, "height": height}}


@pytest.mark.parametrize("then", ["waits", "reloads"])
def test_a_join_whose_reply_is_lost_takes_one_seat(visit, then):
    def lose_reply(route):
        from_server(route)
        if then == "waits":
            route.abort()

    maya, bo = visit(), visit()
    bo.goto(open_table(maya, "Maya", friends=2))
    bo.route("**/seats", lose_reply, times=1)
    bo.get_by_label("Your name").fill("Bo")
    click(bo, "Take a seat")
    if then == "reloads":
        expect(bo.locator(NAMES).nth(1)).to_have_text("Bo")
        bo.reload()
    expect(own_name(bo)).to_have_text("Bo")
    expect(maya.locator(NAMES)).to_have_text(["Maya", "Bo", "Open seat"])


def test_two_tabs_share_one_seat_after_an_earlier_game_with_the_same_names(visit):
    maya, tom, link = seat_two(visit)
    maya.goto(link.partition("?")[0])
    link = open_table(maya, "Maya", friends=2)
    stale = tom.context.new_page()
    stale.goto(link)
    stale.wait_for_selector(".join")
    join(tom, link, "Tom")
    expect(own_name(stale)).to_have_text("Tom")
    expect(maya.locator(NAMES)).to_have_text(["Maya", "Tom", "Open seat"])

    click(maya, "Start without bots")
    for tab in (stale, tom):
        tab.wait_for_selector(".table")
        tab.reload()
        expect(own_name(tab)).to_have_text("Tom")


COVERED_CARDS = """() => [...document.querySelectorAll(".held")].filter(card => {
  const [a, b] = [card, document.querySelector(".confirm")].map(e => e.getBoundingClientRect());
  return a.bottom > b.top && a.top < b.bottom;
}).length"""


@pytest.mark.parametrize("hand_size", [10, 15])
def test_no_control_covers_a_card_on_a_short_screen(visit, hand_size):
    page = visit(**phone(360, 550))
    start_solo(page, hand_size=hand_size, subjects=OWN_TOPICS)
    lead(page)
    cards = page.locator(".held input")
    expect(page.locator(".word:visible")).to_be_in_viewport(ratio=1)
    expect(cards.nth(5)).to_be_in_viewport(ratio=0.9)

    # Both places are aimed at before the first tap, as a quick thumb does.
    for box in [cards.nth(index).bounding_box() for index in (2, 7)]:
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(cards.nth(7)).to_be_checked()
    assert view_of(page)["face_down"][0] == 0
    for height in range(550, 800, 30):
        page.set_viewport_size({"width": 360, "height": height})
        page.evaluate("scrollTo(0, 0)")
        assert page.evaluate(COVERED_CARDS) == 0


@pytest.mark.parametrize("deck", ["colours", "shapes"])
def test_a_leader_on_a_phone_sees_every_card_to_aim_for(visit, deck):
    page = visit(**phone(360, 640))
    start_solo(page, deck, bots=1, subjects=OWN_TOPICS)
    play_until_leading(page)
    expect(page.locator(".stage")).to_be_in_viewport(ratio=1)
    expect(page.locator(".held").last).to_be_in_viewport(ratio=1)


def test_the_way_back_to_a_seat_is_beside_the_notice(visit):
    maya, tom, link = seat_two(visit, **phone(390, 720))
    lead(leader_of(maya, tom))
    pick(maya)
    tom.goto("about:blank")
    hand_over(maya, "Tom")
    tom.goto(link)
    expect(tom.get_by_text("A bot is playing your seat").first).to_be_in_viewport(ratio=1)
    expect(tom.get_by_role("button", name="Take my seat back")).to_be_in_viewport(ratio=1)


def test_a_stand_ins_games_are_not_the_absent_friends_and_every_link_finds_his_seat(visit):
    maya, tom, link = seat_two(visit)
    lead(leader_of(maya, tom))
    pick(maya)
    tom.goto("about:blank")
    hand_over(maya, "Tom")
    links = [link]
    for _ in range(2):
        play_alone(maya)
        click(maya, "Play again")
        maya.wait_for_selector(".table")
        links.append(maya.url)
    for link in reversed(links):
        tom.goto("about:blank")
        tom.goto(link)
        expect(own_name(tom)).to_have_text("Tom")
        assert tom.url == links[-1]

    play_alone(maya)
    tom.get_by_role("button", name="stand-in").first.click()
    expect(tom.locator(".reason").first).to_contain_text("A stand-in played this for Tom")
    expect(tom.locator(".record")).to_have_count(0)
    expect(maya.locator("#game .record")).to_contain_text("/3")


def test_a_card_confirmed_offline_while_a_stand_in_plays_is_not_dropped_silently(visit):
    maya, tom = visit(), visit()
    click(maya, "Options")
    maya.get_by_label("Own topics").fill(OWN_TOPICS)
    maya.get_by_label("Hand size").select_option("15")
    click(maya, "Done")
    join(tom, open_table(maya, "Maya"), "Tom")
    tom.wait_for_selector(".table")
    lead(leader_of(maya, tom), "Banana")
    tom.locator("[value=silver]").check()
    tom.context.set_offline(True)
    click(tom, "Play Silver")
    pick(maya)
    hand_over(maya, "Tom")
    expect(maya.locator(".table h1")).to_contain_text("Turn 2")
    tom.context.set_offline(False)
    expect(tom.locator("#toast")).to_contain_text("Your Silver was not played")


def test_the_offer_to_replace_someone_ends_when_they_play(visit):
    maya, tom, _ = seat_two(visit)
    lead(leader_of(maya, tom))
    click(maya, "Someone away?")
    offer = maya.get_by_role("button", name="Hand Tom’s seat")
    expect(offer).to_be_visible()
    pick(tom)
    expect(offer).to_have_count(0)


def test_what_the_first_release_kept_in_a_browser_opens_whole(visit, web_server):
    key, options = "0123456789abcdef" * 2, {"bots": "3", "human_like": "on", "subjects": "Jam\nTea"}
    body = {"name": "Ann", "player_key": key, "bots": 1}
    ticket = httpx.post(f"{web_server.url}/v1/games", json=body).json()
    seat = {"id": ticket["game_id"], "token": ticket["token"], "names": ["Ann", "Ada"]}
    kept = {
        "name": "Ann",
        "key": key,
        "sound": True,
        "options": options,
        "record": {"games": 4, "wins": 1, "turns": 20, "matched": 13, "streak": 1},
        "games": [{**seat, "unfinished": True}, {"id": "gone", "token": None, "counted": True}],
    }
    page = visit()
    for name, value in kept.items():
        page.evaluate(
            "pair => localStorage.setItem(...pair)", [f"matchme.{name}", json.dumps(value)]
        )
    page.reload()
    expect(page.locator(".record dd")).to_have_text(["1/4", "13/20", "1"])
    expect(page.locator("#sound")).to_have_attribute("aria-pressed", "true")
    click(page, "Options · 3")
    expect(page.get_by_label("Your name")).to_have_value("Ann")
    expect(page.get_by_label("Bots, when solo")).to_have_value("3")
    expect(page.get_by_label("Human-like bots")).to_be_checked()
    expect(page.get_by_label("Own topics")).to_have_value("Jam\nTea")
    click(page, "Done")
    page.get_by_role("link", name="Back to your game").click()
    expect(own_name(page)).to_have_text("Ann")
    assert page.evaluate("localStorage['matchme.key']") == json.dumps(key)
