"""A table whose people and options change during the evening."""

import json

import httpx
from playwright.sync_api import expect

from tests.web.players import (
    OWN_TOPICS,
    click,
    join,
    lead,
    leader_of,
    open_table,
    own_name,
    pick,
    play_alone,
    play_together,
    seat_two,
    set_options,
    start_solo,
    view_of,
)


def confirm(page, label):
    click(page, "Players")
    click(page, label)
    click(page, "Press again to confirm")


def test_a_latecomer_asks_for_a_seat_and_gets_a_bots_in_the_next_game(visit):
    maya, late = visit(), visit()
    start_solo(maya, name="Maya")
    click(maya, "Players")
    click(maya, "Invite someone")
    late.goto(maya.get_by_label("Invitation link").input_value())
    click(maya, "Close")
    late.get_by_label("Your name").fill("Lu")
    click(late, "Ask for a seat in the next game")
    expect(late.locator("#game")).to_contain_text("You have a seat in the next game.")
    expect(maya.locator("#game")).to_contain_text("Joining the next game: Lu")

    play_alone(maya)
    click(maya, "Play again")
    click(late, "Join the rematch")
    expect(own_name(late)).to_have_text("Lu")
    expect(late.locator(".seat")).to_have_count(3)


def test_the_host_removes_a_stranger_and_starts_with_whoever_came(visit):
    maya, tom, stranger = visit(), visit(), visit()
    link = open_table(maya, "Maya", friends=3, bots=1)
    join(stranger, link, "Zed")
    join(tom, link, "Tom")
    confirm(maya, "Remove Zed")
    expect(stranger.locator("#toast")).to_contain_text("You no longer have a seat")
    click(maya, "Close")
    click(maya, "Start without bots")
    expect(tom.locator(".seat .name")).to_have_text(["Maya", "Tom"])
    expect(own_name(tom)).to_have_text("Tom")


def test_a_player_leaves_and_a_bot_finishes_their_game(visit):
    maya, tom, _ = seat_two(visit)
    confirm(tom, "Leave the table")
    expect(tom.get_by_role("button", name="Play colours")).to_be_visible()
    expect(tom.get_by_role("link", name="Back to your game")).to_have_count(0)
    assert len(play_alone(maya)) == 5
    click(maya, "Play again")
    expect(maya.locator(".seat .name")).to_have_text(["Maya", "Ada"])


def test_the_host_changes_the_options_in_the_lobby_and_between_games(visit):
    maya, tom = visit(), visit()
    set_options(maya, subjects=OWN_TOPICS)
    link = open_table(maya, "Maya")
    click(maya, "Change options")
    maya.get_by_label("Hand size").select_option("7")
    click(maya, "Done")
    expect(maya.locator(".summary li")).to_contain_text(["7 cards", "10 own subject cards"])
    join(tom, link, "Tom")
    play_together(maya, tom)

    expect(tom.get_by_role("button", name="Play again")).to_be_visible()
    expect(tom.get_by_role("button", name="Change options")).to_have_count(0)
    click(maya, "Change options")
    maya.locator("[name=deck]").select_option("shape")
    maya.locator("[name=bots]").select_option("1")
    maya.get_by_label("Turns").select_option("8")
    click(maya, "Done")
    expect(maya.locator("#options-error")).to_contain_text("For 8 turns")
    maya.get_by_label("Hand size").select_option("9")
    click(maya, "Done")
    expect(tom.locator(".summary li")).to_contain_text(["shapes", "8 turns, 9 cards", "1 bot"])
    click(tom, "Play again")
    expect(tom.locator(".held")).to_have_count(9)
    assert (view_of(tom)["deck"], len(view_of(tom)["seats"])) == ("shape", 3)


def test_the_turn_timer_counts_down(visit):
    maya, tom = visit(), visit()
    join(tom, open_table(maya, "Maya", turn_seconds=300), "Tom")
    timer = tom.get_by_role("timer")
    expect(timer).to_contain_text("s left")
    expect(timer).not_to_have_text(timer.inner_text())


def test_a_card_that_the_timer_played_is_told(visit, web_server):
    body = {"bots": 1, "turn_seconds": 2, "turns": 15}
    ticket = httpx.post(f"{web_server.url}/v1/games", json=body).json()
    page = visit()
    seat = json.dumps([{"id": ticket["game_id"], "token": ticket["token"]}])
    page.evaluate("seat => localStorage.setItem('matchme.games', seat)", seat)
    page.goto(f"{page.url}?game={ticket['game_id']}")
    expect(page.locator("#toast")).to_contain_text("A bot played")


def test_a_seat_moves_to_another_device_by_a_link_that_works_once(visit):
    maya, tom, _ = seat_two(visit)
    tablet, other = visit(), visit()
    click(tom, "Players")
    click(tom, "Move to another device")
    link = tom.get_by_label("Invitation link").input_value()
    tablet.goto(link)
    expect(own_name(tablet)).to_have_text("Tom")
    assert "#" not in tablet.url
    expect(tom.locator(".prompt")).to_have_text("You are watching")
    lead(leader_of(maya, tablet))
    pick(tablet)

    other.goto(link)
    expect(other.locator("#toast")).to_contain_text("has been used")
    expect(other.locator(".prompt")).to_have_text("You are watching")


def test_whoever_waits_starts_the_next_game_when_everyone_has_left(visit):
    maya, late = visit(), visit()
    start_solo(maya)
    play_alone(maya)
    late.goto(maya.url)
    late.get_by_label("Your name").fill("Lu")
    click(late, "Ask for a seat in the next game")
    expect(late.locator("#game")).to_contain_text("You have a seat in the next game.")
    expect(late.get_by_role("button", name="Play again")).to_have_count(0)
    confirm(maya, "Leave the table")
    click(late, "Play again")
    expect(late.locator(".table .own .name")).to_have_text("Lu")


def test_a_deserted_lobby_has_no_host_until_someone_sits_down(visit):
    page = visit()
    link = open_table(page, "Maya")
    confirm(page, "Leave the table")
    expect(page.get_by_role("button", name="Play colours")).to_be_visible()
    page.goto(link)
    expect(page.locator(".chair")).to_have_text(["Open seat"] * 2)
    join(page, link, "Tom")
    expect(page.locator(".chair").first).to_contain_text("host")


def test_the_title_of_a_tab_left_on_the_reveal_tells_of_the_rematch(visit):
    maya, tom, _ = seat_two(visit)
    play_together(maya, tom)
    expect(tom.get_by_role("button", name="Play again")).to_be_visible()
    click(maya, "Play again")
    expect(tom).to_have_title("A rematch has begun. · Match Me!")
