"""The daily game, from the landing page to the result that is shared."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.web.players import PHONE, click, from_server, pasted, pick, play_alone, view_of


def test_a_daily_game_resumes_counts_once_and_is_shared_without_spoilers(visit):
    page = visit(**PHONE)
    home, button = page.url, page.get_by_role("button", name="Today’s colours")
    expect(button).to_contain_text("not played yet")
    button.click()
    pick(page)
    game = page.url
    expect(page.locator(".crowd")).to_have_count(0)
    page.goto(home)
    expect(button).to_contain_text("carry on")
    button.click()
    assert len(play_alone(page)) == 4

    expect(page.locator(".crowd h3")).to_contain_text(["The bots’ estimate"] * 5)
    expect(page.locator(".crowd").first).to_contain_text("your card")
    expect(page.locator(".streak")).to_have_text("🔥 1 day")
    click(page, "Copy result")
    shared, turns = pasted(page), view_of(page)["result"]["turns"]
    assert "".join("🟩" if turn["matched"] else "🟥" for turn in turns) in shared
    heading, _, link = shared.splitlines()
    assert heading.startswith("Match Me! colours · ") and link == home

    page.goto(home)
    expect(button).to_contain_text("see your result")
    expect(page.locator(".daily h2")).to_contain_text("🔥 1 day")
    button.click()
    expect(page.locator(".crowd")).to_have_count(5)
    assert page.url == game


def test_everyones_picks_take_the_estimates_place(visit):
    def with_players(route):
        daily = from_server(route).json()
        for turn in daily["turns"]:
            turn.update(source="players", players=1234, probabilities={"star": 0.75, "heart": 0.25})
        route.fulfill(json=daily)

    page = visit()
    page.route("**/games/*/daily", with_players)
    click(page, "Today’s shapes")
    play_alone(page)
    expect(page.locator(".crowd").first).to_contain_text("How 1,234 players pickedStar 75%")


# 25 hours apart, so that at any moment one of them is on another date than UTC.
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_the_day_is_that_of_the_players_own_calendar(visit, zone):
    before = datetime.now(ZoneInfo(zone)).date()
    page = visit(timezone_id=zone)
    click(page, "Today’s colours")
    page.wait_for_selector(".table")
    assert view_of(page)["daily"]["date"] in (str(before), str(datetime.now(ZoneInfo(zone)).date()))


def test_a_daily_game_finished_on_another_device_shows_its_result_on_the_first(visit):
    phone, tablet = visit(), visit()
    home = phone.url
    click(phone, "Today’s colours")
    click(phone, "Players")
    click(phone, "Move to another device")
    tablet.goto(phone.get_by_label("Invitation link").input_value())
    play_alone(tablet)
    phone.goto(home)
    click(phone, "see your result")
    expect(phone.locator(".crowd")).to_have_count(5)
