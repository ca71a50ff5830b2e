"""The page's files and the cards' pictures, as the server sends them."""

from xml.etree import ElementTree

import httpx
import pytest

from tests.web.players import WEIGH, play_alone


@pytest.fixture(scope="module")
def http(web_server):
    with httpx.Client(base_url=web_server.url) as client:
        yield client


def test_the_page_has_a_strict_policy_and_is_checked_on_every_load(http):
    page = http.get("/")
    policy = page.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    assert page.headers["x-content-type-options"] == "nosniff"
    assert page.headers["cache-control"] == "no-cache"
    assert http.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304
    assert http.get("/web/js/main.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize("path", ["/web/nothing.js", "/web/js", "/web/%2e%2e/__init__.py"])
def test_only_the_pages_own_files_are_served(http, path):
    assert http.get(path).status_code == 404


def test_every_card_has_a_picture_of_its_own_that_cannot_run(http):
    cards = [card for deck in http.get("/v1/decks").json()["decks"] for card in deck["cards"]]
    drawings = set()
    for card in cards:
        answer = http.get(card["picture"])
        assert answer.headers["content-type"] == "image/svg+xml"
        assert "script" not in answer.text and "style" not in answer.text
        title, _, *drawing = ElementTree.fromstring(answer.text)
        assert title.text == card["name"]
        assert ("Gradient" in answer.text) == (card["id"] in ("silver", "gold"))
        drawings.add(b"".join(map(ElementTree.tostring, drawing)))
    assert len(drawings) == 15 + 16


@pytest.mark.parametrize("path", ["color/cards/star.svg", "tarot/cards/star.svg"])
def test_an_unknown_picture_is_not_found(http, path):
    answer = http.get(f"/v1/decks/{path}")
    assert (answer.status_code, answer.json()["code"]) == (404, "not_found")


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_a_first_visit_and_a_whole_game_load_under_150_kb(visit, locale):
    page = visit(locale=locale)
    page.wait_for_selector(".box")
    _, _, unpacked = page.evaluate(WEIGH)
    assert unpacked < 150_000
    page.locator(".box").last.click()
    play_alone(page)
    _, sent, _ = page.evaluate(WEIGH)
    assert 50_000 < sent < 150_000


def test_the_api_reference_loads_nothing_from_other_sites(visit):
    page = visit()
    page.goto(f"{page.url}docs")
    page.get_by_text("/v1/suggestions").first.wait_for()
    assert page.locator(".opblock").count() > 10
