"""The game by keyboard, by screen reader, and under an axe scan."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.players import (
    PHONE,
    click,
    join,
    lead,
    open_table,
    play_alone,
    play_together,
    play_until_leading,
    start_solo,
    step,
    view_of,
)


def tab_to(page, text):
    for _ in range(30):
        if page.locator("button:focus", has_text=text).count():
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {text}")


@pytest.mark.parametrize("deck", ["colours", "shapes"])
def test_a_whole_game_by_keyboard_is_announced(visit, deck):
    page = visit()
    heard = page.get_by_role("log")
    page.wait_for_selector(".box")
    tab_to(page, f"Play {deck}")
    page.keyboard.press("Enter")
    while (move := step(page)) != "reveal":
        prompt = page.query_selector(":focus")
        if move == "play":
            view = view_of(page)
            expect(heard).to_contain_text(f"Turn {view['turn']} of 5.")
            expect(heard).to_contain_text(f"says: {view['word']}.")
            page.keyboard.press("ArrowRight")
        elif page.locator("#clue:focus").count():
            page.keyboard.type("Banana")
        page.keyboard.press("Enter")
        prompt.wait_for_element_state("hidden")

    expect(heard).to_contain_text("turns matched")
    tab_to(page, "why?")
    page.keyboard.press("Enter")
    expect(page.locator(".reason").first).to_contain_text("sure")
    tab_to(page, "Play again")
    page.keyboard.press("Enter")
    expect(page.locator(".table h1")).to_contain_text("Turn 1")


@pytest.mark.parametrize(
    "settings", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["day", "night"]
)
def test_axe_finds_no_fault_on_any_screen(visit, settings):
    page, friend, axe, found = visit(**settings), visit(**settings), Axe(), []
    home = page.url

    def scan(screen, page=page):
        for violation in axe.run(page).response["violations"]:
            found.append((screen, violation["id"], [node["html"] for node in violation["nodes"]]))

    page.wait_for_selector(".box")
    scan("home")
    for dialog in ("Options", "Play with friends", "How to play", "Make them forget"):
        click(page, dialog)
        scan(dialog)
        page.keyboard.press("Escape")

    start_solo(page, "shapes", bots=1)
    play_until_leading(page)
    scan("choosing")
    lead(page)
    page.locator(".held input").first.check()
    scan("picking")
    play_alone(page)
    page.get_by_role("button", name="why?").first.click()
    scan("reveal")

    page.goto(home)
    link = open_table(page, "Maya")
    scan("lobby")
    friend.goto(link)
    friend.wait_for_selector(".join")
    scan("joining", friend)
    join(friend, link, "Tom")
    for player in (page, friend):
        player.wait_for_selector(".table")
        scan("one says a word, the other waits", player)
    play_together(page, friend)
    page.wait_for_selector('[data-ending="won"]')
    scan("win")
    assert found == []
