"""The page in Japanese and Spanish."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.web.players import (
    OWN_TOPICS,
    PHONE,
    click,
    fits_the_width,
    lead,
    open_table,
    pick,
    play_alone,
    play_until_leading,
    reload_with,
    set_options,
    start_solo,
    step,
    view_of,
)
from tests.web.refusals import PACKAGE

WORDS = {"ja": "バナナ", "es": "Plátano"}
LINES = """element => {
  const text = new Range();
  text.selectNodeContents(element);
  return text.getClientRects().length;
}"""


def messages(language):
    return json.loads((PACKAGE / "languages" / language / "page.json").read_text("utf-8"))


@pytest.mark.parametrize("deck", [0, 1], ids=["color", "shape"])
@pytest.mark.parametrize("locale", ["ja-JP", "es-MX"])
def test_a_whole_game_on_a_phone_follows_the_browsers_language(visit, locale, deck):
    language, loaded = locale[:2], []
    page = visit(
        locale=locale,
        before=lambda page: page.on("request", lambda sent: loaded.append(sent.url)),
        **PHONE,
    )
    page.locator(".box").nth(deck).click()
    while step(page) != "reveal":
        assert fits_the_width(page)
        lead(page, WORDS[language])
        pick(page)
    page.locator("button.pick").first.click()

    assert fits_the_width(page)
    assert view_of(page)["language"] == page.get_attribute("html", "lang") == language
    expect(page.locator(".rematch button")).to_have_text(messages(language)["rematch.again"])
    assert {url.split("/")[-2] for url in loaded if "/languages/" in url} == {language}
    assert [url.split("/")[-1] for url in loaded if "/font/" in url] == ["fraunces.woff2"]


def test_a_japanese_page_has_no_english_but_the_credits(visit):
    page = visit(locale="ja")
    page.wait_for_selector(".box")
    for opener in page.locator("[data-opens]").all():
        opener.click()
        page.wait_for_selector("dialog[open]")
        text = re.sub(
            "Match Me|Tadashi Ohtani|COLON ARC|QR|English|Español", "", page.inner_text("body")
        )
        assert re.findall("[A-Za-z]{2,}", text) == []
        page.keyboard.press("Escape")


def test_an_unknown_language_gets_english_and_the_switch_is_remembered(visit):
    page = visit(locale="de-DE")
    click(page, "Language and voice")
    click(page, "Español")
    expect(page.get_by_role("button", name="Jugar con amigos")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Jugar con amigos")).to_be_visible()


def test_the_cards_are_in_the_tables_language_and_refusals_in_the_players(visit):
    maya, ana = visit(), visit(locale="es")
    set_options(maya, language="ja", hand_size=15, subjects=OWN_TOPICS)
    link = open_table(maya, "Maya")
    ana.goto(link)
    ana.get_by_label("Tu nombre").fill("\u3164")
    click(ana, "Sentarme")
    expect(ana.locator(".join .error")).to_have_text("Falta el nombre.")
    ana.get_by_label("Tu nombre").fill("Ana")
    click(ana, "Sentarme")
    expect(ana.locator(".table h1")).to_contain_text("Turno 1 de 5")
    expect(ana.locator(".held .card-name:lang(ja)").first).to_have_text("赤")


def test_the_enter_that_confirms_a_conversion_sends_nothing(visit):
    page = visit()
    start_solo(page, bots=1, language="ja", subjects="くだもの\n" * 12)
    play_until_leading(page)
    page.evaluate("addEventListener('submit', () => window.submitted = true, true)")
    page.focus("#clue")
    browser = page.context.new_cdp_session(page)
    browser.send(
        "Input.imeSetComposition", {"text": "ばなな", "selectionStart": 3, "selectionEnd": 3}
    )
    # As Safari does it: the composition has ended before the key arrives.
    browser.send("Input.insertText", {"text": "バナナ"})
    enter = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}
    browser.send("Input.dispatchKeyEvent", enter)
    assert not page.evaluate("window.submitted")
    page.keyboard.press("Enter")
    expect(page.locator(".word:visible")).to_have_text("バナナ")


@pytest.mark.parametrize("language", WORDS)
def test_the_english_cause_of_a_fallback_is_left_out(visit, language):
    def fall_back(view):
        view["result"]["turns"][0]["reasons"][1]["fallback"] = "It took too long."

    page = visit(locale=language)
    page.locator("#dailies button").first.click()
    play_alone(page)
    reload_with(page, fall_back)
    page.locator("button.pick").first.click()
    expect(page.locator(".reason .caution")).to_have_text(messages(language)["reason.fallback"])


def test_a_long_word_on_the_subject_card_is_not_broken(visit):
    page = visit(**PHONE)
    start_solo(page, bots=1, language="es", subjects="Electrodoméstico\n" * 12)
    lead(page)
    assert page.locator(".pile bdi").evaluate(LINES) == 1
