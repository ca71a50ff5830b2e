"""The survey's page in a real browser, on a phone."""

import json
from urllib.parse import urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from matchme.languages import FOLDER, shipped_languages
from tests.databases import new_database
from tests.servers import running_server
from tests.surveys.researcher import FRUIT, Researcher
from tests.web.conftest import browser, visit  # noqa: F401

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def database(request):
    return new_database("sqlite", request)


@pytest.fixture(scope="module")
def web_server(database):
    with running_server(database) as server:
        yield server


@pytest.fixture
def researcher(database, tmp_path):
    return Researcher(database, tmp_path)


@pytest.fixture
def follow(visit):  # noqa: F811
    def open_link(survey_id, query="", **settings):
        page = visit(**{**PHONE, **settings})
        page.goto(urljoin(page.url, f"/survey/{survey_id}{query}"))
        return page

    return open_link


def agree(page):
    page.locator(".notice .primary").click()
    page.wait_for_selector(".question")


def answer(page, card="red"):
    word = page.locator("#word").inner_text()
    page.locator(f"[value={card}]").check()
    page.locator(".question button").click()
    expect(page.locator("h1")).not_to_have_text(word)
    return word


def assert_accessible(page):
    report = Axe().run(page)
    assert report.violations_count == 0, report.generate_report()


@pytest.mark.parametrize("language", shipped_languages())
def test_a_participant_consents_reloads_finishes_and_is_counted_once(researcher, follow, language):
    said = json.loads((FOLDER / language / "survey.json").read_text("utf-8"))
    consent = researcher.file("consent.txt", "We keep <b>your</b> picks.\n\nAsk us.")
    done = "https://panel.example/done?cc=1"
    words = ["<i>pear</i>", "plum", "fig"]
    study = researcher.create(words, "--consent", consent, "--completion-url", done)
    page = follow(study.id, "/?STUDY_ID=9&PROLIFIC_PID=5f3a", locale=language)
    expect(page.locator(".consent")).to_contain_text("We keep <b>your</b> picks.")
    expect(page.locator("html")).to_have_attribute("lang", language)
    assert_accessible(page)
    assert study.progress()["participants"] == 0
    agree(page)
    page.locator("[value=blue]").check()
    assert_accessible(page)
    button = page.get_by_role("button", name=said["survey.next"]).bounding_box()
    assert button["y"] + button["height"] <= 640
    seen = [answer(page)]
    upcoming = page.locator("#word").inner_text()
    page.reload()
    expect(page.locator("#word")).to_have_text(upcoming)
    seen += [answer(page), answer(page)]
    elsewhere = follow(study.id, "?PROLIFIC_PID=5f3a", locale=language)
    for device in (page, elsewhere):
        link = device.get_by_role("link", name=said["survey.complete"])
        expect(link).to_have_attribute("href", done)
    assert_accessible(page)
    assert sorted(seen) == sorted(words)
    assert [(r["word"], r["pick"], r["participant"]) for r in study.rows()] == [
        (word, "red", "5f3a") for word in seen
    ]


def test_by_keyboard_the_new_word_gets_the_focus(researcher, follow):
    study = researcher.create(FRUIT, "--deck", "shape", "--instruction", "others")
    page = follow(study.id, color_scheme="dark")
    agree(page)
    assert_accessible(page)
    for number in (1, 2, 3):
        expect(page.locator("#task")).to_have_text(f"{number} of 3 · Which card will others pick?")
        expect(page.locator("#word")).to_be_focused()
        for key in ("Tab", "ArrowRight", "Enter"):
            page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("Thank you!")
    assert [row["position"] for row in study.rows()] == ["2"] * 3


def test_a_double_tap_a_lost_reply_and_a_second_tab_each_give_one_answer(researcher, follow):
    study = researcher.create([*FRUIT, "fig"])
    page = follow(study.id)
    agree(page)
    page.locator("[value=red]").check()
    page.locator(".question button").dblclick()
    expect(page.locator("#task")).to_contain_text("2 of 4")

    page.route("**/answers", lambda route: (route.fetch(url=direct(route)), route.abort()), times=1)
    page.locator("[value=green]").check()
    page.locator(".question button").click()
    expect(page.get_by_role("alert")).not_to_be_empty()
    answer(page, "green")

    other = page.context.new_page()
    other.goto(page.url)
    answer(other, "blue")
    answer(page, "black")
    expect(page.locator("#task")).to_contain_text("4 of 4")
    assert [row["pick"] for row in study.rows()] == ["red", "green", "blue"]


def direct(route):
    """Only the browser knows the test's host name."""
    return route.request.url.replace("table.test", "127.0.0.1")


def test_the_language_can_be_switched_halfway(researcher, follow):
    page = follow(researcher.create().id)
    agree(page)
    answer(page)
    page.get_by_label("Language").select_option("es")
    expect(page.locator("#task")).to_contain_text("2 de 3")
    expect(page.get_by_role("radio", name="Rojo")).to_be_attached()


def test_every_dead_end_says_why(researcher, follow):
    study = researcher.create()
    page = follow(study.id)
    page.get_by_role("button", name="I do not agree").click()
    expect(page.locator("h1")).to_have_text("You are not taking part")
    assert study.progress()["participants"] == 0
    page.get_by_role("button", name="Read it again").click()
    agree(page)
    researcher.run("close", study.id)
    answer(page)
    expect(page.locator("h1")).to_have_text("This survey is closed")
    expect(follow("f" * 16).locator("h1")).to_have_text("There is no such survey")
    unfilled = follow(researcher.create().id, "?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    expect(unfilled.locator("h1")).to_contain_text("no valid participant id")
