"""The Options dialog, and what it keeps."""

from playwright.sync_api import expect

from tests.web.players import click, open_table, play_alone, set_options, start_solo, view_of


def test_options_reach_the_game_and_carry_over_to_a_rematch_with_fresh_subjects(visit):
    page = visit()
    # Twice as many as there are turns, since a bot redraws a topic of which it knows no example.
    own = "\n".join(f"Thing {number}" for number in range(24))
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
    assert first["options"].items() >= {"side": "hard", "level": 3, "own_subjects": 24}.items()
    assert (second["names"][0], len(second["names"]), second["clue_mode"]) == ("Maya", 2, "think")
    topics = [turn["topic"] for game in games for turn in game["said"]]
    assert len(set(topics)) == 12 and set(topics) <= set(own.splitlines())


def test_topics_typed_in_one_tab_outlast_an_option_changed_in_an_older_one(visit):
    older = visit()
    click(older, "Options")
    newer = older.context.new_page()
    newer.goto(older.url)
    set_options(newer, subjects="Our holiday")
    older.locator("[name=bots]").select_option("4")
    click(older, "Done")
    start_solo(newer)
    view = view_of(newer)
    assert (view["options"]["own_subjects"], len(view["seats"])) == (1, 5)


def test_reset_shows_the_name_that_is_saved(visit):
    page = visit()
    click(page, "Options")
    page.get_by_label("Your name").fill("Maya")
    page.get_by_label("Turns").select_option("7")
    click(page, "Reset")
    expect(page.get_by_label("Turns")).to_have_value("")
    expect(page.get_by_label("Your name")).to_have_value("Maya")
    click(page, "Done")
    start_solo(page)
    assert (view_of(page)["names"][0], view_of(page)["turns"]) == ("Maya", 5)


def test_options_that_do_not_fit_are_refused_in_the_dialog_until_mended(visit):
    page = visit()
    error = page.locator("#options-error")
    click(page, "Options")
    page.get_by_label("Turns").select_option("8")
    page.get_by_label("Hand size").select_option("6")
    expect(error).to_contain_text("For 8 turns, a hand holds 8 to")
    click(page, "Done")
    expect(error).to_contain_text("For 8 turns")

    page.keyboard.press("Escape")
    click(page, "Play colours")
    expect(error).to_contain_text("For 8 turns")
    page.get_by_label("Hand size").select_option("9")
    expect(error).to_be_empty()


def test_a_bad_own_topic_is_refused_by_its_line(visit):
    page = visit()
    error, topics = page.locator("#options-error"), page.get_by_label("Own topics")
    click(page, "Options")
    topics.fill("Pets\n\n" + "x" * 101)
    expect(error).to_have_text("Line 3: The topic is too long: keep it to 100 characters.")
    topics.fill("\na | b | c | d | e | f")
    expect(error).to_have_text("Line 2: A subject card has 1 to 5 topics.")
    topics.fill("a | b ｜ c | d | e")
    expect(error).to_be_empty()
    click(page, "Done")
    start_solo(page, "colours")
    assert view_of(page)["options"]["own_subjects"] == 1


def test_too_many_seats_are_refused_at_once_until_mended(visit):
    page = visit()
    click(page, "Play with friends")
    page.locator("[name=open_seats]").select_option("5")
    page.locator("[name=bots]").select_option("4")
    expect(page.locator("#friends .error")).to_contain_text("6 seats, and with you these make 10")
    page.locator("[name=bots]").select_option("0")
    expect(page.locator("#friends .error")).to_be_empty()


def test_saved_options_are_shown_to_everyone_in_the_lobby(visit):
    maya, tom = visit(), visit()
    set_options(maya, turns=7, level=2, human_like=True, subjects="Pets\nJam", language="es")
    tom.goto(open_table(maya, "Maya"))
    for page in (maya, tom):
        expect(page.locator(".summary li")).to_contain_text(
            ["Español", "7 turns", "level 2", "2 own subject cards", "Human-like bots"]
        )
