"""Playing the page as a person does: by what it shows."""

import re
from urllib.parse import parse_qs, urlsplit

import httpx
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
OWN_TOPICS = "Pet\nSnack\nToy\nPlace\nFruit\n" * 2
"""Enough to keep the special subject cards out of a game."""
MY_MOVE = '.table:not([data-step="wait"])'
WEIGH = """() => {
  const loaded = performance.getEntries().filter(({ name, transferSize }) =>
    transferSize && !name.includes("/v1/games"));
  const total = (size) => loaded.reduce((sum, entry) => sum + entry[size], 0);
  return [loaded.length, total("transferSize"), total("decodedBodySize")];
}"""
"""How many files the page has loaded, and their bytes as sent and as unpacked."""


def click(page, name):
    page.get_by_role("button", name=name).click()


def set_options(page, **options):
    click(page, "Options")
    for name, value in options.items():
        field = page.locator(f"#options [name={name}]")
        if value is True:
            field.check()
        elif name in ("name", "subjects"):
            field.fill(value)
        else:
            field.select_option(str(value))
    click(page, "Done")
    expect(page.locator("#options")).to_have_count(0)


def start_solo(page, deck="colours", **options):
    if options:
        set_options(page, **options)
    click(page, f"Play {deck}")
    page.wait_for_selector(MY_MOVE)


def open_table(page, name, friends=1, bots=0, deck="color", **fields):
    """Returns the invitation link."""
    click(page, "Play with friends")
    form = page.locator("#friends")
    form.get_by_label("Your name").fill(name)
    for field, value in {"deck": deck, "open_seats": friends, "bots": bots, **fields}.items():
        form.locator(f"[name={field}]").select_option(str(value))
    click(page, "Open the table")
    return page.get_by_label("Invitation link").input_value()


def join(page, link, name):
    page.goto(link)
    page.locator(".join").get_by_label("Your name").fill(name)
    click(page, "Take a seat")
    expect(page.locator(".join")).to_have_count(0)


def seat_two(visit, **settings):
    """Maya and Tom, each in a browser of their own, at the first turn; and the table's link."""
    maya, tom = visit(**settings), visit(**settings)
    set_options(maya, subjects=OWN_TOPICS)
    link = open_table(maya, "Maya")
    join(tom, link, "Tom")
    for page in (maya, tom):
        page.wait_for_selector(".table")
    return maya, tom, link


def hand_over(page, name):
    click(page, "Someone away?")
    click(page, f"Hand {name}’s seat to a bot")


def own_name(page):
    return page.locator(":is(.seat, .chair):has(.you) .name")


def step(page):
    """Waits for this player's move, and names it: say, choose, play, or reveal at the end."""
    return page.wait_for_function(
        """move => document.querySelector(".reveal") ? "reveal"
            : document.querySelector(move)?.dataset.step""",
        arg=MY_MOVE,
    ).json_value()


def _answer(page, control, act):
    prompt = control.element_handle()
    act()
    prompt.wait_for_element_state("hidden")


def lead(page, word="Banana"):
    if step(page) == "choose":
        choice = page.locator(".choice").first
        _answer(page, choice, choice.click)
    if step(page) == "say":
        if page.locator("#clue").count():
            page.locator("#clue").fill(word)
        button = page.locator(".leading .button:not(.microphone)").first
        _answer(page, button, button.click)


def pick(page, card=None):
    """Plays the card, or else the first in the hand. Returns its id."""
    radio = page.locator(f".held [value={card}]" if card else ".held input").first
    radio.check()
    card = radio.get_attribute("value")
    confirm = page.locator(".confirm button")
    _answer(page, confirm, confirm.click)
    return card


def play_alone(page):
    """Plays on to the reveal, and returns the cards played."""
    played = []
    while step(page) != "reveal":
        lead(page)
        played.append(pick(page))
    return played


def leader_of(*pages):
    for page in pages:
        page.wait_for_selector(".table")
    [leader] = [page for page in pages if page.locator(".seat.own .leads:visible").count()]
    return leader


def play_together(*pages, turns=range(1, 6), word="Banana"):
    """Everyone plays the first card in their hand, so every turn matches."""
    for turn in turns:
        for page in pages:
            expect(page.locator(".table h1")).to_contain_text(f"Turn {turn} of")
        lead(leader_of(*pages), word)
        for page in pages:
            pick(page)


def play_until_leading(page):
    while step(page) == "play":
        pick(page)


def view_of(page):
    """What the server tells a spectator of the page's game, to check the page against."""
    address = urlsplit(page.url)
    [game] = parse_qs(address.query)["game"]
    return httpx.get(f"http://127.0.0.1:{address.port}/v1/games/{game}").json()


def from_server(route):
    """The real answer to an intercepted request."""
    # The test runner cannot resolve the name by which the browser knows the server.
    return route.fetch(url=re.sub(r"//[^:]+", "//127.0.0.1", route.request.url))


def reload_with(page, change):
    """Shows the real view, with the few fields changed that set a rare case apart."""

    def answer(route):
        view = from_server(route).json()
        change(view)
        route.fulfill(json=view)

    page.route(re.compile(r"/v1/games/\w+$"), answer)
    page.reload()


def pasted(page):
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+v")
    return page.locator("body > textarea").input_value()


def fits_the_width(page):
    return page.evaluate("document.querySelector('main').scrollWidth <= innerWidth")
