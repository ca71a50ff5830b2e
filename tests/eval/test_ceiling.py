"""The baselines when hands vary, against brute force and against values known from theory."""

from itertools import permutations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from matchme_eval import evaluate
from matchme_eval.logs.cells import CellParser
from matchme_eval.logs.reading import read_sources
from matchme_eval.logs.sources import Records
from matchme_eval.metrics import baselines, best_order
from matchme_eval.metrics.baselines import Ceiling
from matchme_eval.metrics.estimates import over_words
from tests.decks import COLOR

CARDS = COLOR.card_ids[:6]


def pick(word, card, hand, weight=1, **more):
    return {"deck": "color", "word": word, "pick": card, "hand": hand, "weight": weight, **more}


def picks_of(rows, parser=None):
    return read_sources([Records("rows", rows)], parser or CellParser())[0]


@st.composite
def logs(draw):
    hands = st.lists(st.sampled_from(CARDS), min_size=1, unique=True)
    row = st.tuples(st.sampled_from("abc"), hands, st.sampled_from([1, 1, 2, 0.5, 7]))
    return [
        pick(w, hand[0], hand, n) for w, hand, n in draw(st.lists(row, min_size=1, max_size=40))
    ]


def brute_force(rows, weight):
    return max(
        sum(weight(row) for row in rows if min(row["hand"], key=order.index) == row["pick"])
        for order in permutations(CARDS)
    )


def share_of_word(rows):
    totals = {
        row["word"]: sum(r["weight"] for r in rows if r["word"] == row["word"]) for row in rows
    }
    return lambda row: row["weight"] / totals[row["word"]] / len(totals)


@given(logs())
def test_the_ceiling_is_that_of_each_words_best_order(rows):
    picks, weight = picks_of(rows), share_of_word(rows)
    by_word = [[row for row in rows if row["word"] == word] for word in "abc"]
    expected = sum(brute_force(own, weight) for own in by_word)
    assert over_words(picks, Ceiling.of(picks).agreement).value == approx(expected)


@given(logs())
def test_the_best_single_card_is_the_best_order_for_all_words(rows):
    picks = picks_of(rows)
    expected = brute_force(rows, share_of_word(rows))
    assert over_words(picks, baselines.best_single_card(picks)).value == approx(expected)


def random_picks(cards, words, people, hand_size):
    rng = Random(0)
    hands = [rng.sample(cards, hand_size) for _ in range(words * people)]
    return [pick(f"w{n % words}", hand[0], hand) for n, hand in enumerate(hands)]


def test_many_picks_of_few_cards_give_the_best_order_too():
    cards = COLOR.card_ids[:12]
    rows = random_picks(cards, 1, 600, 2)
    wins = np.zeros((12, 12))
    for row in rows:
        wins[cards.index(row["hand"][0]), cards.index(row["hand"][1])] += 1
    best = [0]
    for members in ([c for c in range(12) if s >> c & 1] for s in range(1, 1 << 12)):
        best.append(max(wins[c, members].sum() + best[len(best) ^ 1 << c] for c in members))
    assert Ceiling.of(picks_of(rows)).agreement.sum() == best[-1]


@pytest.mark.parametrize(("people", "hand_size"), [(40, 8), (25, 3)])
def test_both_methods_agree_on_a_whole_deck(monkeypatch, people, hand_size):
    picks = picks_of(random_picks(COLOR.card_ids, 8, people, hand_size))
    totals = []
    for cells in (1e-3, np.inf):
        monkeypatch.setattr(best_order, "_CELLS_PER_BALLOT", cells)
        totals.append(Ceiling.of(picks).agreement.sum())
    assert totals[0] == totals[1]


def test_a_second_choice_lowers_no_baseline():
    rows = [pick("banana", "brown", "brown|blue")] * 6 + [
        pick("banana", "yellow", "yellow|brown")
    ] * 4
    [row] = evaluate(rows, lambda word: {"yellow": 3, "brown": 2, "blue": 1}).scores()
    for name in (
        "ceiling",
        "share_of_ceiling",
        "held_out_ceiling",
        "two_people",
        "best_single_card",
    ):
        assert row[name] == approx(1)


def test_two_people_who_pick_at_random_agree_by_chance():
    [log] = evaluate(random_picks(COLOR.card_ids, 300, 20, 8), "random").logs
    assert log.two_people.value == approx(1 / 8, abs=0.01)
    assert log.held_out_ceiling.value == approx(1 / 8, abs=0.015)


def test_two_people_agree_as_often_as_they_would_with_the_same_hand():
    rng, liking = Random(0), dict(zip(CARDS, [32, 16, 8, 4, 2, 1], strict=True))
    hands = [rng.sample(CARDS, 3) for _ in range(6000)]
    rows = [pick("a", rng.choices(hand, map(liking.get, hand))[0], hand) for hand in hands]
    truth = np.mean([sum(liking[c] ** 2 for c in h) / sum(map(liking.get, h)) ** 2 for h in hands])
    assert evaluate(rows, "random").logs[0].two_people.value == approx(truth, abs=0.015)


def test_a_slice_has_the_best_order_of_its_own_picks():
    rows = [pick("a", "red", "red|blue", level=1)] * 3 + [pick("a", "blue", "red|blue", level=2)]
    assert [part["ceiling"] for part in evaluate(rows, "random").slices()] == [1, 1]


def test_a_search_that_is_cut_short_says_so(tmp_path):
    cards = [f"c{n}" for n in range(64)]
    faces = ", ".join(f'{{ name = "{card}", color = "#123456" }}' for card in cards)
    (tmp_path / "deck.toml").write_text(f'id = "big"\ncards = [{faces}]')
    rows = [row | {"deck": "big"} for row in random_picks(cards, 1, 400, 6)]
    run = evaluate(rows, "random", deck=tmp_path)
    assert run.logs[0].ceiling.value > 0.3
    assert any("best order found" in warning for warning in run.warnings)
