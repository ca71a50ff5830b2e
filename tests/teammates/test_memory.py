import asyncio
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from matchme.teammates.interface import Cue, Guess, Teammate
from matchme.teammates.memory import PastPick, RememberingTeammate
from matchme.teammates.roster import Roster
from tests.decks import COLOR, SHAPE, SODA

ALL = COLOR.card_ids
DEFAULT = Roster().default


class Always(Teammate):
    def __init__(self, answer):
        self.answer = answer

    async def guess(self, deck, cues):
        return [self.answer] * len(cues)


def lean(deck, answer, word, memories):
    teammate = RememberingTeammate(Always(answer), DEFAULT, memories)
    return asyncio.run(teammate.guess(deck, [Cue(word)]))[0]


def guess(deck=COLOR, **shares):
    rest = (1 - sum(shares.values())) / (len(deck.cards) - len(shares))
    return Guess({card: shares.get(card, rest) for card in deck.card_ids}, "lexicon")


def card(leaning, hand=ALL):
    return leaning.pick(hand, Random(0))


APPLE = guess(red=0.64, green=0.2)
GREEN_APPLE = PastPick("apple", "green", ALL)
PLAIN = {"banana": "yellow", "grass": "green", "snow": "white", "coal": "black", "blood": "red"}


def test_green_for_apple_last_time_means_green_this_time():
    leaning = lean(COLOR, APPLE, " ＡPPLE", [[GREEN_APPLE]])
    assert card(leaning) == "green"
    assert sum(leaning.probabilities.values()) == approx(1)


def test_strangers_and_other_words_are_left_alone():
    assert lean(COLOR, APPLE, "apple", []) is APPLE
    assert lean(COLOR, APPLE, "apple", [[], []]) is APPLE
    assert (
        lean(COLOR, APPLE, "apple", [[PastPick(word, c, ALL) for word, c in PLAIN.items()]])
        is APPLE
    )


def test_one_quirk_does_not_steer_a_table_of_three():
    assert card(lean(COLOR, APPLE, "apple", [[GREEN_APPLE], [], []])) == "red"
    assert card(lean(COLOR, APPLE, "apple", [[GREEN_APPLE]] * 3)) == "green"


def test_a_second_choice_is_not_taken_for_a_preference():
    leaning = lean(
        COLOR, APPLE, "apple", [[PastPick("apple", "pink", ("green", "pink", "blue"))] * 3]
    )
    assert card(leaning) == "red"
    assert card(leaning, ("green", "pink")) == "pink"


def test_a_favourite_outlasts_a_game_in_which_it_was_not_in_hand():
    making_do = PastPick("apple", "red", ("red", "pink", "blue"))
    assert card(lean(COLOR, APPLE, "apple", [[GREEN_APPLE, making_do]])) == "green"


@given(
    st.lists(st.tuples(st.sampled_from(["apple", "sea"]), st.permutations(ALL), st.integers(1, 15)))
)
def test_any_history_gives_probabilities(history):
    memory = [PastPick(word, cards[0], tuple(cards[:size])) for word, cards, size in history]
    shares = lean(COLOR, APPLE, "apple", [memory]).probabilities.values()
    assert min(shares) >= 0 and sum(shares) == approx(1)


def test_someone_who_keeps_changing_their_mind_is_not_followed():
    fickle = [PastPick(w, c, ALL) for w, usual in PLAIN.items() for c in ("pink", usual, usual)][:6]
    assert card(lean(COLOR, APPLE, "apple", [[*fickle, GREEN_APPLE]])) == "red"


def test_one_whim_does_not_overturn_a_sure_word_but_a_habit_does():
    banana, brown = guess(yellow=0.93), PastPick("banana", "brown", ALL)
    assert card(lean(COLOR, banana, "banana", [[brown]])) == "yellow"
    assert card(lean(COLOR, banana, "banana", [[brown] * 3])) == "brown"


def test_repeating_obvious_cards_does_not_make_a_whim_a_habit():
    obvious = [PastPick(word, usual, ALL) for word, usual in PLAIN.items()] * 3
    whim = PastPick("lemon", "blue", ALL)
    assert card(lean(COLOR, guess(yellow=0.85), "lemon", [[*obvious, whim]])) == "yellow"


def test_a_habit_carries_over_to_new_words():
    golden = [PastPick(word, "gold", ALL) for word in ("banana", "lemon", "canary")]
    assert card(lean(COLOR, guess(yellow=0.8), "daffodil", [golden[:1]])) == "yellow"
    assert card(lean(COLOR, guess(yellow=0.8), "daffodil", [golden])) == "gold"


def test_shapes_and_unknown_words_are_remembered_too():
    past = PastPick("zorblat", "trapezoid", SHAPE.card_ids)
    assert (
        card(lean(SHAPE, guess(SHAPE, circle=0.2), "Zorblat", [[past]]), SHAPE.card_ids)
        == "trapezoid"
    )


@pytest.mark.parametrize(
    ("before", "now"), [("ガラス", "カラス"), ("फूल", "फल"), ("papa", "papá"), ("glass", "glasses")]
)
def test_different_words_are_not_confused(before, now):
    assert not lean(COLOR, APPLE, now, [[PastPick(before, "green", ALL)]]).remembered
    assert lean(COLOR, APPLE, before, [[PastPick(before, "green", ALL)]]).remembered


def test_an_own_deck_is_remembered_even_after_losing_a_card():
    memory = [PastPick("picnic", card, (*SODA.card_ids, "cider")) for card in ("cider", "7up")]
    assert card(lean(SODA, guess(SODA, tea=0.2), "picnic", [memory]), SODA.card_ids) == "7up"


def test_random_stays_random(roster):
    teammate = roster.bot("random", memories=[[GREEN_APPLE] * 5]).teammate
    [answer] = asyncio.run(teammate.guess(COLOR, [Cue("apple")]))
    assert len(set(answer.probabilities.values())) == 1 and not answer.remembered
