"""Several browsers at one table."""

import re

from playwright.sync_api import expect

from tests.web.players import (
    PHONE,
    click,
    fits_the_width,
    join,
    lead,
    leader_of,
    open_table,
    own_name,
    pasted,
    pick,
    play_together,
    set_options,
    view_of,
)


def test_two_friends_win_while_a_latecomer_watches_and_all_go_on_to_the_rematch(visit):
    maya, tom, late = visit(), visit(**PHONE), visit()
    assert not maya.evaluate("isSecureContext")
    link = open_table(maya, "Maya")
    expect(maya.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    click(maya, "Copy link")
    assert pasted(maya) == link
    join(tom, link, "Tom")
    late.goto(link)
    expect(late.locator(".prompt")).to_have_text("You are watching")

    lead(leader_of(maya, tom))
    pick(maya)
    for page in (tom, late):
        expect(page.locator(".seat .status")).to_have_text(["played", "thinking"])
        expect(page.locator(".seats img, .pad img")).to_have_count(0)
    expect(late.locator(".held")).to_have_count(0)
    pick(tom)
    play_together(maya, tom, turns=range(2, 6))

    for page in (maya, tom, late):
        expect(page.locator(".verdict h1")).to_have_text("You all win!")
    expect(tom.locator("#game .record dd")).to_have_text(["1/1", "5/5", "1"])
    expect(late.locator(".record")).to_have_count(0)
    click(tom, "Copy result")
    assert re.fullmatch(r"Match Me! colours 5/5 🏆(\n✅ .+: [\w ]+){5}", pasted(tom))

    click(maya, "Play again")
    click(tom, "Join the rematch")
    click(late, "Watch the rematch")
    expect(own_name(tom)).to_have_text("Tom")
    expect(late.locator(".seat .name")).to_have_text(["Maya", "Tom"])


def test_the_host_fills_open_seats_with_bots_and_an_absent_host_blocks_nobody(visit):
    maya, tom = visit(), visit()
    join(tom, open_table(maya, "Maya", friends=3, bots=1), "Tom")
    expect(maya.get_by_role("button", name="Start now")).to_be_visible()
    expect(tom.get_by_role("button", name="Start now")).to_have_count(0)
    click(tom, "Someone away?")
    click(tom, "Hand Maya’s seat to a bot")
    click(tom, "Start now")
    expect(tom.locator(".seat")).to_have_count(5)
    assert [seat["kind"] for seat in view_of(tom)["seats"]] == ["person"] * 2 + ["bot"] * 3


def test_an_absent_players_seat_goes_to_a_bot_and_is_taken_back(visit):
    maya, tom = visit(), visit()
    link = open_table(maya, "Maya")
    join(tom, link, "Tom")
    lead(leader_of(maya, tom))
    maya.goto("about:blank")
    pick(tom)
    click(tom, "Someone away?")
    click(tom, "Hand Maya’s seat to a bot")
    expect(tom.locator(".table h1")).to_contain_text("Turn 2")
    expect(tom.locator(".status").first).to_have_text("stand-in")

    maya.goto(link.partition("?")[0])
    maya.get_by_role("link", name="Back to your game").click()
    click(maya, "Take my seat back")
    expect(tom.locator(".status").first).not_to_have_text("stand-in")


def test_names_topics_and_clues_stay_text_and_fit_a_phone(visit):
    name, topic, clue = "<img src=x onerror=alert(1)>", "<b>" + "W" * 90, "<script>" + "W" * 90
    maya, tom = visit(**PHONE), visit(**PHONE)
    set_options(maya, subjects=f"{topic}\n" * 12)
    join(tom, open_table(maya, name, bots=4), "W" * 32)
    expect(tom.locator(".seat .name").first).to_have_text(name)
    for turn in range(1, 6):
        for page in (maya, tom):
            expect(page.locator(".table h1")).to_contain_text(f"Turn {turn}")
        if (leader := view_of(tom)["leader"]) < 2:
            lead((maya, tom)[leader], clue)
            expect(tom.locator(".word:visible")).to_have_text(clue)
        expect(tom.locator("mark")).to_have_text(topic)
        assert fits_the_width(tom)
        pick(maya)
        pick(tom)
    expect(tom.locator(".said h2", has_text=clue).first).to_be_visible()
    expect(tom.locator("#game :is(script, b, [onerror])")).to_have_count(0)
    assert fits_the_width(tom)


def test_a_link_that_friends_cannot_reach_says_what_to_do(visit):
    page = visit(host="127.0.0.1")
    open_table(page, "Maya")
    expect(page.locator(".invite")).to_contain_text("matchme serve --host 0.0.0.0")


def test_a_friend_who_closed_the_page_finds_their_seat_by_the_rematchs_link(visit):
    maya, tom, other_tom = visit(), visit(), visit()
    join(tom, open_table(maya, "Maya"), "Tom")
    play_together(maya, tom)
    tom.goto("about:blank")
    click(maya, "Play again")
    maya.wait_for_selector(".table")
    tom.goto(maya.url)
    expect(own_name(tom)).to_have_text("Tom")

    # The same names at another table give no seat there.
    join(other_tom, open_table(visit(), "Maya"), "Tom")
    tom.goto(other_tom.url)
    expect(tom.locator(".prompt")).to_have_text("You are watching")
