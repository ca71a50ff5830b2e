"""A game with bots, from the landing page to the rematch."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.players import (
    PHONE,
    click,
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
    expect(page.locator(".tip")).not_to_be_empty()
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
    expect(page.locator(".reason").first).to_contain_text(re.compile(r"\d+% sure.*% runner-up"))
    assert reason["runner_up"].replace("_", " ") in page.inner_text(".reason").lower()

    page.reload()
    expect(page.locator("#game .record")).to_contain_text(f"{marks.count('Match!')}/5")


def test_options_reach_the_game_and_carry_over_to_a_rematch_with_fresh_subjects(visit):
    page = visit()
    own = "\n".join(f"Thing {number}" for number in range(12))
    set_options(page, name="Maya", bots=1, teammate="random", human_like=True, side="hard")
    set_options(page, clue_mode="think", level=3, turns=6, hand_size=7, subjects=own)
    page.reload()
    start_solo(page, "shapes")
    games = []
    for _ in range(2):
        expect(page.locator(".held")).to_have_count(7)
        play_alone(page)
        games.append(view_of(page))
        click(page, "Play again")
        page.wait_for_selector(".table")

    first, second = games
    assert first["options"] == second["options"]
    assert first["options"].items() >= {"teammate": "random", "human_like": True}.items()
    assert first["options"].items() >= {"side": "hard", "level": 3, "own_subjects": 12}.items()
    assert (second["names"][0], len(second["names"]), second["clue_mode"]) == ("Maya", 2, "think")
    topics = [turn["topic"] for game in games for turn in game["said"]]
    assert sorted(topics) == sorted(own.splitlines())


def test_options_that_do_not_fit_are_explained(visit):
    page = visit()
    set_options(page, turns=9, hand_size=6)
    click(page, "Play colours")
    expect(page.locator("#start-error")).to_contain_text("For 9 turns, a hand holds 9 to 15")


def test_a_refused_clue_is_explained_in_place_and_a_subject_is_redrawn_once(visit):
    page = visit()
    start_solo(page, bots=1)
    play_until_leading(page)
    genre = page.inner_text(".genre")
    click(page, "Draw another subject")
    expect(page.locator(".genre")).not_to_have_text(genre)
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
