"""What people call a card."""

import pytest

from matchme.decks import Catalog
from matchme_eval.importing.answers import CardFinder
from tests.decks import COLOR

CALLED = {
    "red": ["RED ", "dark red", "Rojo", "赤", "あか", "#f00", "FF0000", "rgb(200, 0, 0)", "1. Red"],
    "orange": ["#FFA500", "naranja", "burnt orange", "Orange (#f80)"],
    "yellow": ["#ffff00", "ｲｴﾛｰ", "Yellow 🟨"],
    "lime": ["light green", "Yellow-Green", "黄緑"],
    "green": ["#008000", "#00ff00", "forest green", "verde oscuro"],
    "pale_blue": ["light blue", "Light_Blue", "lightblue", "azul claro", "水色", "#ADD8E6"],
    "blue": ["navy", "#000080", "#0000ff", "dark blue"],
    "purple": ["violet", "Lilac", "#800080", "púrpura"],
    "pink": ["#FFC0CB", "magenta", "light pink"],
    "brown": ["#8B4513", "marron", "beige"],
    "black": ["#000", "#111111"],
    "gray": ["grey", "#808080", "light grey", "slate gray"],
    "white": ["#FFF", "#fafafa"],
    "silver": ["#C0C0C0"],
    "gold": ["#FFD700", "dorado"],
}


def cards(answer, mapping=None, hand=(), deck="color"):
    catalog = Catalog()
    meaning = CardFinder(catalog, catalog.add(deck), mapping or {}, hand).meaning(answer)
    return meaning and meaning.cards


@pytest.mark.parametrize(("card", "names"), CALLED.items())
def test_names_and_colours_find_their_card(card, names):
    assert {name: cards(name) for name in names} == dict.fromkeys(names, (card,))


def test_each_cards_own_colour_is_that_card():
    assert [cards(card.ink) for card in COLOR.cards] == [(card,) for card in COLOR.card_ids]


@pytest.mark.parametrize("answer", ["not red", "red or blue", "dark", "#12", "red, maybe", "7"])
def test_anything_else_is_not_guessed(answer):
    assert cards(answer) is None


def test_a_loose_name_or_a_colour_goes_to_a_card_on_offer():
    hand = ("red", "yellow", "green", "blue")
    found = [cards(answer, hand=hand) for answer in ("light blue", "#add8e6", "#ffd700")]
    assert found == [("blue",), ("blue",), ("yellow",)]


def test_the_users_mapping_comes_first():
    mapping = {"Violet": "pink", "red": "skip", "E11": "#0000ff"}
    assert [cards(a, mapping) for a in ("violet", "Red", "e11")] == [("pink",), (), ("blue",)]


def test_an_own_palette_goes_by_its_colours(tmp_path):
    inks = {
        "Moss": "#4a7023",
        "Clay": "#b66a50",
        "Ink": "#101840",
        "Fog": "#ddd5d5",
        "Sun": "#ffd000",
    }
    faces = ", ".join(f'{{ name = "{name}", color = "{ink}" }}' for name, ink in inks.items())
    (tmp_path / "deck.toml").write_text(f'id = "earth"\ncards = [{faces}]')
    found = [cards(answer, deck=tmp_path) for answer in ("#3a6a20", "yellow", "navy")]
    assert found == [("moss",), ("sun",), ("ink",)]
