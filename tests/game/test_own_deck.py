import shutil

import pytest

from matchme.decks import Catalog, load_deck
from matchme.game.clues import card_named_in
from matchme.game.errors import InvalidDeck, InvalidOptions, UnknownDeck
from matchme.game.options import agree_options
from tests.decks import COLOR, SODA, SODA_FOLDER
from tests.games import new_game, play_turn


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SODA_FOLDER, tmp_path / "soda")


@pytest.mark.parametrize("clue_mode", ["think", "select"])
def test_a_deck_from_a_folder_plays_to_the_reveal(clue_mode):
    game = new_game(SODA_FOLDER, clue_mode=clue_mode, turns=11, stock_order=False)
    while game.phase != "finished":
        game = play_turn(game)
    assert game.won
    assert sorted(turn.picks[0] for turn in game.turns) == sorted(SODA.card_ids)


def test_its_cards_are_named_and_banned():
    assert SODA.hand(["7 Up", "red wine"]) == ("7up", "red_wine")
    named = [card_named_in(word, SODA) for word in ("7UP can", "two beers", "teacher", "red")]
    assert [card and card.id for card in named] == ["7up", "beer", None, None]
    assert SODA.subjects["regular"][2].topic(2).special == "player"


def test_a_name_from_a_visitor_opens_no_folder():
    with pytest.raises(UnknownDeck):
        Catalog().deck(str(SODA_FOLDER))
    assert Catalog([SODA_FOLDER]).deck("7UP", "es-MX").language.id == "es"


@pytest.mark.parametrize(
    "drawing",
    [
        "<script>alert(1)</script>",
        '<rect onload="alert(1)"/>',
        '<use href="javascript:alert(1)"/>',
        "<foreignObject/>",
    ],
)
def test_a_picture_may_hold_no_script(folder, drawing):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{drawing}</svg>'
    (folder / "pictures/water.svg").write_text(svg)
    with pytest.raises(InvalidDeck, match=r"water\.svg"):
        load_deck(folder)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Cola"', '"Tea"', "give Tea an `id` of its own"),
        (', color = "#3b1f14"', "", "give Cola a color"),
        ('"#3b1f14"', '"darkish"', "cards 2 color"),
    ],
)
def test_a_fault_names_its_place(folder, old, new, cause):
    file = folder / "deck.toml"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InvalidDeck, match=cause):
        load_deck(folder)


def test_removed_cards_take_the_place_of_the_draw():
    game = new_game(removed=["Red", "grey", "gold"])
    assert set(COLOR.card_ids) - set(game.hand(0)) == {"red", "gray", "gold"}
    with pytest.raises(InvalidOptions):
        agree_options(COLOR, removed=["red"], hand_size=10)


@pytest.mark.parametrize("written", ['color = "#F00"', 'colour = "Red"', 'color = "rgb(255 0 0)"'])
def test_a_colour_is_written_as_in_css(folder, written):
    file = folder / "deck.toml"
    file.write_text(file.read_text("utf-8").replace('color = "#3b1f14"', written), "utf-8")
    assert load_deck(folder).card("cola").ink == "#ff0000"


@pytest.mark.parametrize(
    ("old", "new"),
    [(" | ", "\t"), ("|", "｜"), ("\n", " |\r\n|---|---|\r\n| "), ("Days", "\ufeff```\nDays")],
)
def test_subject_cards_are_read_as_people_save_them(folder, old, new):
    file = folder / "en/subjects.txt"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    assert load_deck(folder).subjects == SODA.subjects


def test_commas_between_topics_are_not_taken_for_one_topic(folder):
    (folder / "en/subjects.txt").write_text("Days, Meal, Holiday")
    with pytest.raises(InvalidDeck, match=r"line 1: Put a \|"):
        load_deck(folder)


@pytest.mark.parametrize("pattern", ["(?i)tea", "tea|", "te(a"])
def test_a_ban_that_could_not_work_is_refused_on_loading(folder, pattern):
    (folder / "en/cards.toml").write_text(f"cards.tea.named_by = '{pattern}'")
    with pytest.raises(InvalidDeck):
        load_deck(folder)
