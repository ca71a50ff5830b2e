"""A game with bots, from the landing page to the rematch."""

import re

import pytest
from playwright.sync_api import expect

from tests.decks import SODA_FOLDER
from tests.servers import running_server
from tests.web.players import (
    PHONE,
    click,
    fits_the_width,
    lead,
    pick,
    play_alone,
    play_until_leading,
    set_options,
    start_solo,
    step,
    view_of,
)


@pytest.mark.parametrize(("deck", "device"), [("colours", PHONE), ("shapes", {})])
def test_a_solo_game_ends_in_a_reveal_of_what_was_played(visit, deck, device):
    page = visit(**device)
    start_solo(page, deck)
    expect(page.locator(".held .card-name")).to_have_count(10)
    expect(page.locator(".hand > .tip")).not_to_be_empty()
    played = play_alone(page)

    turns = view_of(page)["result"]["turns"]
    assert [turn["picks"][0] for turn in turns] == played
    expect(page.locator(".said h2")).to_have_text([turn["word"] for turn in turns])
    names = [re.compile(card.replace("_", " "), re.I) for turn in turns for card in turn["picks"]]
    expect(page.locator(".pick.up .card-name")).to_have_text(names)
    marks = ["Match!" if turn["matched"] else "Miss" for turn in turns]
    expect(page.locator(".stamp:visible")).to_have_text(marks)

    page.get_by_role("button", name="why?").first.click()
    reason = turns[0]["reasons"][1]
    expect(page.locator(".reason").first).to_contain_text(re.compile(r"\d+% .*% runner-up"))
    assert reason["runner_up"].replace("_", " ") in page.inner_text(".reason").lower()

    page.reload()
    expect(page.locator("#game .record")).to_contain_text(f"{marks.count('Match!')}/5")


def test_a_refused_clue_is_explained_in_place_and_a_subject_is_redrawn_once(visit):
    page = visit()
    start_solo(page, bots=1, subjects="\n".join(f"Thing {number}" for number in range(12)))
    play_until_leading(page)
    topic = page.inner_text("mark")
    click(page, "Draw another subject")
    expect(page.locator("mark")).not_to_have_text(topic)
    expect(page.get_by_role("log")).to_contain_text("The subject was drawn again.")
    expect(page.get_by_role("button", name="Draw another")).to_have_count(0)

    page = visit()
    start_solo(page, bots=1, subjects="Pet\nSnack\nToy\nPlace")
    play_until_leading(page)
    page.fill("#clue", "goldfish")
    click(page, "Say it")
    expect(page.locator("#clue")).to_have_accessible_description(re.compile("names Gold"))
    expect(page.locator("#clue")).to_have_value("goldfish")
    lead(page, "Parrot")
    expect(page.locator(".word:visible")).to_have_text("Parrot")


def test_a_pick_can_change_until_confirmed_and_a_double_click_plays_one_card(visit):
    page = visit()
    start_solo(page)
    lead(page)
    first, second = page.locator(".held input").all()[:2]
    first.check()
    second.check()
    wanted = second.get_attribute("value")
    assert view_of(page)["face_down"][0] == 0
    page.locator(".confirm button").dblclick(delay=60)
    expect(page.locator(".table h1")).to_contain_text("Turn 2")
    expect(page.locator(".held")).to_have_count(9)
    expect(page.locator(f".held [value={wanted}]")).to_have_count(0)
    assert view_of(page)["face_down"][0] == 1


def test_the_reveal_turns_rows_over_in_order_and_can_be_skipped(visit):
    page = visit()
    start_solo(page, bots=1)
    for _ in range(4):
        lead(page)
        pick(page)
    lead(page)
    page.emulate_media(reduced_motion="no-preference")
    pick(page)
    marked = page.wait_for_function(
        """() => document.querySelector("[data-mark]")
            && [...document.querySelectorAll(".turn")].map(row => "mark" in row.dataset)"""
    ).json_value()
    assert marked[0] and not marked[-1]
    expect(page.get_by_role("button", name="Play again")).to_have_count(0)
    click(page, "Skip")
    expect(page.locator(".turn[data-mark]")).to_have_count(5)


def test_bots_remember_a_returning_player_until_told_to_forget(visit):
    page = visit()
    home = page.url
    set_options(page, bots=1, hand_size=15, clue_mode="select", subjects="Banana\n" * 12)

    def first_reason():
        page.goto(home)
        start_solo(page)
        play_alone(page)
        page.get_by_role("button", name="why?").first.click()
        return page.inner_text(".reason")

    assert "Remembers you" not in first_reason()
    assert "Remembers you" in first_reason()
    click(page, "Make them forget")
    with page.expect_response("**/v1/memory/erase") as erased:
        click(page, "Forget me")
    assert erased.value.status == 204
    expect(page.locator("#forgotten")).to_contain_text("stranger")
    assert "Remembers you" not in first_reason()


def test_a_game_is_playable_with_storage_blocked(visit):
    blocked = "Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })"
    page = visit(before=lambda page: page.add_init_script(blocked))
    start_solo(page)
    lead(page)
    pick(page)
    assert step(page) != "reveal"
    expect(page.locator(".held")).to_have_count(9)


def test_forgetting_works_every_time_in_a_chain_of_rematches(visit):
    page = visit()
    start_solo(page, bots=1, hand_size=15, clue_mode="select", subjects="Banana\n" * 12)
    play_alone(page)
    for _ in range(2):
        click(page, "Make them forget")
        click(page, "Forget me")
        expect(page.locator("#forgotten")).to_contain_text("stranger")
        click(page, "Close")
        click(page, "Play again")
        page.wait_for_selector(".table")
        play_alone(page)
        assert not view_of(page)["result"]["turns"][0]["reasons"][1]["remembered"]


def test_an_operators_own_deck_is_offered_and_played(visit, tmp_path):
    with running_server(f"sqlite:///{tmp_path}/games.db", "--deck", str(SODA_FOLDER)) as server:
        page = visit(server, **PHONE)
        start_solo(page, "drinks", turns=16, level=5, side="hard")
        expect(page.locator(".held")).to_have_count(11)
        expect(page.locator(".held", has_text="7up").locator("img")).not_to_have_js_property(
            "naturalWidth", 0
        )
        assert len(play_alone(page)) == 11
        expect(page.locator(".turn[data-mark]")).to_have_count(11)


def test_six_seats_can_be_read_in_the_reveal_on_a_phone(visit):
    page = visit(**PHONE)
    start_solo(page, "shapes", bots=5)
    play_alone(page)
    page.wait_for_selector("[data-ending]")
    sizes = page.locator(".pick :is(.card-name, .name)").evaluate_all(
        "names => names.map(name => parseFloat(getComputedStyle(name).fontSize))"
    )
    assert len(sizes) == 5 * 6 * 2 and min(sizes) >= 12
    assert fits_the_width(page)


def test_bots_have_their_own_faces_and_tell_their_tastes_unless_they_are_easy(visit):
    page = visit()
    home = page.url
    start_solo(page)
    bots = view_of(page)["seats"][1:]
    colors = page.locator(".seat:not(.own) .face").evaluate_all(
        "faces => faces.map(face => face.style.getPropertyValue('--face'))"
    )
    assert colors == [bot["color"] for bot in bots]
    click(page, "Players")
    expect(page.locator("#people")).to_contain_text(bots[0]["character"]["about"])
    expect(page.locator("#people")).to_contain_text("In a close call")

    page.goto(home)
    start_solo(page, easy=True)
    assert not view_of(page)["options"]["characters"]
    click(page, "Players")
    expect(page.locator("#people li")).to_have_count(3)
    expect(page.locator("#people")).not_to_contain_text("In a close call")
