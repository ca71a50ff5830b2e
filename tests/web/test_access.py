"""The game by keyboard, by screen reader, and under an axe scan."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.players import (
    PHONE,
    click,
    join,
    lead,
    leader_of,
    open_table,
    pick,
    play_alone,
    play_together,
    play_until_leading,
    set_options,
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
        if move == "play":
            expect(heard).to_contain_text("You played")

    expect(heard).to_contain_text("turns matched")
    tab_to(page, "why?")
    page.keyboard.press("Enter")
    expect(page.locator(".reason").first).to_contain_text("%")
    tab_to(page, "Play again")
    page.keyboard.press("Enter")
    expect(page.locator(".table h1")).to_contain_text("Turn 1")


def test_choices_a_friends_card_and_who_missed_are_announced(visit):
    maya, tom = visit(), visit()
    set_options(maya, subjects="Moon\n" * 12, hand_size=16)
    join(tom, open_table(maya, "Maya", deck="shape"), "Tom")
    leader = leader_of(maya, tom)
    expect(leader.get_by_role("log")).to_contain_text("Your choices are Moon and Moon.")
    lead(leader)
    expect(tom.get_by_role("log")).to_contain_text("chose a subject and says: Moon.")
    pick(maya, "star")
    expect(maya.get_by_role("log")).to_contain_text("You played Star.")
    expect(tom.get_by_role("log")).to_contain_text("Maya has played.")
    pick(tom, "heart")
    play_together(maya, tom, turns=range(2, 6))
    expect(tom.get_by_role("log")).to_contain_text(
        "Moon: miss. Maya played Star. Tom played Heart."
    )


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
    for dialog in ("Options", "Play with friends", "How to play", "Make them forget", "Language"):
        click(page, dialog)
        page.wait_for_selector("dialog[open]")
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
    for dialog in ("Players", "Change options"):
        click(page, dialog)
        page.wait_for_selector("dialog[open]")
        scan(dialog)
        page.keyboard.press("Escape")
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

    page.goto(home)
    click(page, "Today’s colours")
    play_alone(page)
    page.wait_for_selector(".crowd")
    scan("daily")
    assert found == []
