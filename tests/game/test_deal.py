from random import Random

import pytest

from matchme.decks import load_deck
from matchme.game import errors
from matchme.game.deal import deal
from matchme.game.options import agree_options
from tests.decks import COLOR, SHAPE


def dealt(deck="color", names=("Ann", "Bo"), seed=0, seen=(), **options):
    deck = load_deck(deck)
    return deal(deck, agree_options(deck, **options), names, Random(seed), seen)


@pytest.mark.parametrize(
    ("deck", "side", "cards", "topics"),
    [(COLOR, "regular", 40, 4), (SHAPE, "regular", 60, 5), (SHAPE, "hard", 60, 5)],
)
def test_the_box_is_complete(deck, side, cards, topics):
    assert [len(card.topics) for card in deck.subjects[side]] == [topics] * cards
    texts = [t.text for card in deck.subjects[side] for t in card.topics if t.special != "player"]
    assert len(set(texts)) == len(texts)


def test_the_special_cards_have_the_rulebooks_numbers():
    cards = COLOR.subjects["regular"]
    specials = {(card.number, t.special) for card in cards for t in card.topics if t.special}
    assert specials == {(29, "humming"), (36, "symbol"), (40, "player")}


def test_variants():
    assert len(dealt().hand) == len(dealt("shape").hand) == 10
    assert dealt("shape").levels == (1, 2, 3, 4, 5)
    assert dealt(level=3).levels == (3,) * 5
    assert len(dealt(hand_size=5).hand) == 5
    long_game = dealt("shape", turns=12)
    assert (len(long_game.hand), long_game.levels[4:]) == (12, (5,) * 8)


def test_a_name_with_a_card_in_it_starts():
    names = ("Fred", "Ms Brown", "Ringo Star")
    assert {dealt("color", names, seed).start_seat for seed in range(20)} == {1}
    assert {dealt("shape", names, seed).start_seat for seed in range(20)} == {2}
    assert {dealt(seed=seed).start_seat for seed in range(20)} == {0, 1}


def test_own_subjects_come_first_and_stay_on_their_last_topic():
    pile = dealt(subjects=[["Cats", "Big cats"], ["Trains"]]).pile
    assert {card.topic(4).text for card in pile[:2]} == {"Big cats", "Trains"}
    assert not any(card.own for card in pile[2:])


def test_subjects_already_seen_do_not_come_again():
    assert {card.number for card in dealt(seen=range(1, 31)).pile} == set(range(31, 41))


@pytest.mark.parametrize(
    "wrong",
    [
        {"names": ("Ann",)},
        {"names": tuple("ABCDEFG")},
        {"side": "hard"},
        {"level": 5},
        {"hand_size": 4},
        {"hand_size": 16},
        {"turns": 8, "hand_size": 7},
        {"turns": 16},
        {"subjects": [[]]},
    ],
)
def test_impossible_set_ups_are_refused(wrong):
    with pytest.raises(errors.InvalidOptions):
        dealt(**wrong)


def test_decks_and_cards_as_people_type_them():
    assert load_deck(" Colour ") is COLOR
    assert COLOR.hand(["GREY", "Pale Blue", "pale-blue"]) == ("pale_blue", "gray")
    with pytest.raises(errors.UnknownDeck):
        load_deck("tarot")
