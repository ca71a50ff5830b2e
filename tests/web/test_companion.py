"""Bots beside the real cards."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.players import click

PHONE = {"viewport": {"width": 360, "height": 640}}


def open_companion(visit, **settings):
    page = visit(**PHONE, **settings)
    page.locator('a[href="companion"]').click()
    return page


def remove(page, *cards):
    for card in cards:
        page.locator(f'[name="removed"][value="{card}"]').check()


def enter(page, field, text):
    rows = page.locator(".said").count()
    page.locator(f'[name="{field}"]').fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".said")).to_have_count(rows + 1)


def test_bots_play_face_down_from_the_cards_left_and_are_turned_up_at_the_end(visit):
    page, faults = open_companion(visit), []

    def scan():
        faults.extend(fault["id"] for fault in Axe().run(page).response["violations"])
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_label("Bots").select_option("5")
    remove(page, "yellow", "pink", "purple", "gray", "lime")
    scan()
    page.get_by_role("button", name="Deal the bots in").click()
    enter(page, "word", "<b>typo</b>")
    expect(page.locator(".said bdi")).to_have_text("<b>typo</b>")
    page.get_by_role("button", name="Take back the last word").click()
    expect(page.locator(".said")).to_have_count(0)
    for word in ("banana", "blood", "strawberry", "snow"):
        enter(page, "word", word)
    page.reload()
    expect(page.locator(".said")).to_have_count(4)
    enter(page, "topic", "Vegetable")
    expect(page.locator(".bubble")).to_contain_text(page.locator(".said bdi").last.inner_text())
    expect(page.locator(".card")).to_have_count(0)
    scan()
    for turn in range(1, 6):
        page.get_by_role("button", name=f"Turn up turn {turn}").click()
    expect(page.locator(".card-name")).to_have_count(25)
    cards = page.locator(".card-name").all_inner_texts()[::5]
    assert len(set(cards)) == 5
    assert (cards[1], cards[3]) == ("Red", "White")
    assert "Yellow" not in cards
    scan()
    assert faults == []


def test_too_few_cards_and_an_unknown_topic_are_explained(visit):
    page = open_companion(visit)
    page.get_by_label("Turns").select_option("15")
    remove(page, "red")
    page.get_by_role("button", name="Deal the bots in").click()
    expect(page.get_by_role("alert")).to_contain_text("leave at least 15 cards in")
    page.get_by_label("Turns").select_option("5")
    page.get_by_role("button", name="Deal the bots in").click()
    page.locator('[name="topic"]').fill("Qzxv wibbles of Zork")
    page.keyboard.press("Enter")
    expect(page.locator("#topic-error")).to_contain_text("knows no example")


@pytest.mark.parametrize(
    ("locale", "word", "card"), [("ja-JP", "ポスト", "赤"), ("es-ES", "sangre", "Rojo")]
)
def test_it_plays_in_the_browsers_language(visit, locale, word, card):
    page = open_companion(visit, locale=locale)
    page.locator(".confirm button").click()
    for _ in range(5):
        enter(page, "word", word)
    page.locator(".confirm button").click()
    expect(page.locator(".card-name")).to_have_text(card)


def test_the_bots_last_word_and_each_card_turned_up_are_in_sight(visit):
    page = open_companion(visit)
    page.get_by_label("Turns").select_option("8")
    click(page, "Deal the bots in")
    for _ in range(7):
        enter(page, "word", "snow")
    enter(page, "topic", "Fruit")
    expect(page.locator(".bubble")).to_be_in_viewport(ratio=1)
    for turn in range(1, 9):
        expect(page.locator(".confirm button")).to_be_in_viewport(ratio=1)
        click(page, f"Turn up turn {turn}")
        expect(page.locator(".card").nth(turn - 1)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Did every card match?")).to_be_in_viewport()


def test_the_cards_that_are_out_outlast_a_change_of_language(visit):
    page = open_companion(visit)
    remove(page, "red", "gold")
    page.get_by_label("Language at the table").select_option("es")
    expect(page.locator(":checked + .card")).to_have_text(["Rojo", "Dorado"])
    click(page, "Language and voice")
    click(page, "Español")
    expect(page.locator("h1")).to_have_text("Junto a las cartas de verdad")
    expect(page.locator(":checked + .card")).to_have_count(2)


def test_a_word_that_bots_cannot_read_is_told_while_it_can_be_taken_back(visit):
    page = open_companion(visit)
    unread = {"suggestions": [{"pick": "red", "source": "unsure"}]}
    page.route("**/v1/suggestions", lambda route: route.fulfill(json=unread))
    click(page, "Deal the bots in")
    enter(page, "word", "petrichor")
    expect(page.locator("#toast")).to_contain_text("cannot read “petrichor”")
