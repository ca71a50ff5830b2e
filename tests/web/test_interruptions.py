"""Nothing is lost to a reload, a dead connection, a restart or a proxy."""

import pytest
from playwright.sync_api import expect

from tests.servers import running_server
from tests.web.network import fickle_network
from tests.web.players import (
    OWN_TOPICS,
    click,
    join,
    lead,
    leader_of,
    open_table,
    pick,
    play_alone,
    play_until_leading,
    set_options,
    start_solo,
    view_of,
)


def test_a_reload_mid_turn_keeps_the_seat_a_half_typed_clue_and_an_unconfirmed_pick(visit):
    page = visit()
    start_solo(page, bots=1, subjects="Pet\nSnack\nToy\nPlace")
    play_until_leading(page)
    page.fill("#clue", "Parr")
    page.reload()
    expect(page.locator("#clue")).to_have_value("Parr")

    lead(page, "Parrot")
    page.locator(".held input").nth(3).check()
    hand = page.locator(".held").all_inner_texts()
    page.reload()
    expect(page.locator(".held")).to_have_text(hand)
    expect(page.locator(".held input").nth(3)).to_be_checked()
    expect(page.locator(".word:visible")).to_have_text("Parrot")


def test_a_card_confirmed_while_the_server_is_down_is_played_after_its_restart(visit, tmp_path):
    database = f"sqlite:///{tmp_path}/games.db"
    with running_server(database) as server:
        page = visit(server)
        start_solo(page)
        lead(page)
        page.locator(".held input").first.check()
        card = page.locator(".held input").first.get_attribute("value")
        server.kill()
    page.locator(".confirm button").click()
    expect(page.locator("#toast")).to_contain_text("Reconnecting")
    with running_server(database, port=server.port):
        expect(page.locator(".table h1")).to_contain_text("Turn 2")
        expect(page.locator("#toast")).to_be_empty()
        play_alone(page)
        assert view_of(page)["result"]["turns"][0]["picks"][0] == card


def test_a_stream_that_a_proxy_holds_back_gives_way_to_waiting_gets(visit):
    held = []
    page = visit(before=lambda page: page.route("**/events", lambda route: held.append(route)))
    with page.expect_request("**/*after=*"):
        start_solo(page)
    assert len(play_alone(page)) == 5
    assert len(held) == 1
    held[0].abort()


# The page's own time-outs are 20 s and more, so this tells the two apart on a busy machine too.
SOON_MS = 10_000


@pytest.mark.parametrize("cue", ["waking", "acting"])
def test_after_a_change_of_network_the_page_catches_up_in_seconds(visit, web_server, cue):
    with fickle_network(web_server.port) as network:
        maya, tom = visit(), visit(network)
        set_options(maya, subjects=OWN_TOPICS)
        link = open_table(maya, "Maya").replace(f":{web_server.port}", f":{network.port}")
        join(tom, link, "Tom")
        lead(leader_of(maya, tom))
        tom.locator(".held input").first.check()
        network.drop_silently()
        pick(maya)
        if cue == "waking":
            tom.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
            expect(tom.locator(".status").first).to_have_text("played", timeout=SOON_MS)
        else:
            tom.locator(".confirm button").click()
            expect(tom.locator(".table h1")).to_contain_text("Turn 2", timeout=SOON_MS)


def test_a_link_with_a_slash_at_its_end_finds_the_game(visit):
    page = visit()
    page.goto(open_table(visit(), "Maya") + "/")
    expect(page.get_by_role("button", name="Take a seat")).to_be_visible()


def test_a_link_to_no_game_says_so_and_leads_home(visit):
    page = visit()
    page.goto(f"{page.url}?game=gone")
    expect(page.locator("#game")).to_contain_text("no such game")
    page.get_by_role("link", name="Start a new game").click()
    expect(page.get_by_role("button", name="Play colours")).to_be_visible()


@pytest.mark.parametrize(
    ("later", "notice"), [("ready", ""), ("failed", "could not load their language model")]
)
def test_a_quiet_notice_follows_the_encoder(visit, later, notice):
    news = {"encoder": "loading", "downloaded": 42}
    page = visit(before=lambda page: page.route("**/encoder", lambda to: to.fulfill(json=news)))
    expect(page.locator("#encoder")).to_contain_text("downloading")
    expect(page.locator("#download")).to_have_text("42%")
    news.update(downloaded=None)
    expect(page.locator("#encoder")).to_contain_text("warming up")
    expect(page.locator("#download")).to_be_hidden()
    news.update(encoder=later)
    expect(page.locator("#encoder")).not_to_contain_text("warming up")
    expect(page.locator("#encoder")).to_contain_text(notice)


SET_HIDDEN = """value => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_finished_games_left_in_other_tabs_do_not_use_up_the_browsers_connections(visit):
    page = visit()
    start_solo(page, bots=1)
    play_alone(page)
    tabs = [page.context.new_page() for _ in range(6)]
    for tab in tabs:
        with tab.expect_response("**/events"):
            tab.goto(page.url)
        tab.evaluate(SET_HIDDEN, True)
    click(page, "Play again")
    page.wait_for_selector(".table")
    tabs[0].evaluate(SET_HIDDEN, False)
    expect(tabs[0].get_by_role("button", name="Join the rematch")).to_be_visible()


def test_unfinished_games_in_other_tabs_give_way_and_catch_up_when_shown(visit):
    page, friend = visit(), visit()
    link = open_table(page, "Maya")
    tabs = [page.context.new_page() for _ in range(7)]
    page.evaluate(SET_HIDDEN, True)
    for tab in tabs:
        with tab.expect_response("**/events"):
            tab.goto(page.url)
        tab.evaluate(SET_HIDDEN, True)
    join(friend, link, "Tom")
    expect(tabs[-1].locator(".table")).to_be_visible()
    expect(page.locator(".table")).to_have_count(0)
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator(".table")).to_be_visible()
