"""The default teammate, with the real lexicon and encoder."""

import pytest

from matchme.decks import load_deck
from matchme.teammates.interface import Cue
from tests.decks import COLOR, SHAPE, SODA

pytestmark = pytest.mark.anyio

JAPANESE, SPANISH = load_deck("color", "ja"), load_deck("color", "es")


async def card_for(default, deck, word, topic=None):
    [guess] = await default.guess(deck, [Cue(word, topic)])
    assert sum(guess.probabilities.values()) == pytest.approx(1)
    return next(iter(guess.within(deck.card_ids))), guess.source


@pytest.mark.parametrize(
    ("deck", "phrase", "card"),
    [
        (COLOR, "a bowl of ripe strawberries", "red"),
        (COLOR, "freshly mown football pitch", "green"),
        (COLOR, "a big ripe banana", "yellow"),
        (COLOR, "grandpa's old leather armchair", "brown"),
        (SHAPE, "an ancient Egyptian pyramid tomb", "triangle"),
        (JAPANESE, "よく熟れたバナナ", "yellow"),
        (COLOR, "一根大香蕉", "yellow"),
        (COLOR, "спелая клубника", "red"),
        (COLOR, "맛있는 바나나", "yellow"),
    ],
)
async def test_an_unseen_phrase_is_read_in_any_language(default, deck, phrase, card):
    assert await card_for(default, deck, phrase) == (card, "encoder")


@pytest.mark.parametrize(
    ("clue", "card"),
    [("Coming second at the Olympics", "silver"), ("a tomato that isn't ripe yet", "green")],
)
async def test_an_indirect_clue_is_not_taken_at_its_word(default, clue, card):
    assert (await card_for(default, COLOR, clue))[0] == card


async def test_the_tables_language_settles_a_word(default):
    assert (await card_for(default, COLOR, "pan"))[0] in ("black", "silver", "gray")
    assert (await card_for(default, SPANISH, "pan"))[0] in ("brown", "white", "gold")
    assert (await card_for(default, COLOR, "sun"))[0] == "yellow"
    assert (await card_for(default, JAPANESE, "太陽"))[0] == "red"


@pytest.mark.parametrize("deck", [COLOR, SHAPE, JAPANESE, SPANISH, load_deck("shape", "ja"), SODA])
async def test_a_cards_name_points_at_that_card(default, deck):
    for card in deck.cards:
        assert (await card_for(default, deck, card.name))[0] == card.id


@pytest.mark.parametrize(
    ("word", "card"), [("cow", "milk"), ("espresso machine", "coffee"), ("vineyard", "red_wine")]
)
async def test_an_own_deck_goes_by_meaning(default, word, card):
    assert (await card_for(default, SODA, word))[0] == card


async def test_an_own_palette_inherits_the_colour_knowledge(default, tmp_path):
    inks = {"A": "#dc143c", "B": "#000080", "C": "#fada5e", "D": "#228b22", "E": "#fffff0"}
    cards = ", ".join(f'{{name = "Paint {n}", color = "{ink}"}}' for n, ink in inks.items())
    (tmp_path / "deck.toml").write_text(f"cards = [{cards}]")
    palette = load_deck(tmp_path)
    picks = [
        await card_for(default, palette, w) for w in ("blood", "jeans", "lemon", "frog", "milk")
    ]
    assert [card for card, _ in picks] == list(palette.card_ids)


async def test_a_word_with_senses_is_read_under_a_category_that_has_no_labels(default):
    assert await card_for(default, COLOR, "Banana", "Smoothie ingredients") == ("yellow", "lexicon")
    assert (await card_for(default, COLOR, "Python", "Programming languages"))[1] == "lexicon"


async def test_a_topic_that_is_played_as_the_word_keeps_its_general_sense(default):
    plain, selected = await default.guess(SHAPE, [Cue("History"), Cue("History", "History")])
    assert selected == plain
