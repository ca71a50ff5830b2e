from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchme.game.actions import Choose, Play, Redraw, Say
from matchme.game.deal import deal
from matchme.game.errors import Refusal
from matchme.game.options import agree_options
from matchme.game.rules import Game
from matchme.game.view import public_view, seat_view
from tests.decks import DECKS
from tests.games import NAMES, new_game, play_turn


@st.composite
def deals(draw):
    deck = draw(st.sampled_from(list(DECKS.values())))
    turns = draw(st.integers(5, len(deck.cards)))
    options = agree_options(
        deck,
        clue_mode=draw(st.sampled_from(["think", "select"])),
        side=draw(st.sampled_from(list(deck.subjects))),
        level=draw(st.none() | st.integers(1, deck.levels)),
        turns=turns,
        hand_size=draw(st.integers(turns, len(deck.cards))),
    )
    return deal(deck, options, NAMES[: draw(st.integers(2, 6))], Random(draw(st.integers(0, 999))))


def random_play(dealt, seed):
    """Every (game before, seat, action, game after) of a game of random legal moves."""
    rng, game = Random(seed), Game.start(DECKS[dealt.deck], dealt)
    seats = range(len(dealt.names))
    while moves := [(seat, action) for seat in seats for action in game.legal_actions(seat)]:
        seat, action = rng.choice(moves)
        if isinstance(action, Say) and not action.word:
            action = replace(action, word="thing")
        before, game = game, game.apply(seat, action)
        yield before, seat, action, game


@given(deals(), st.integers())
def test_legal_moves_finish_the_game_and_replay_to_it(dealt, seed):
    steps = list(random_play(dealt, seed))
    end = steps[-1][-1]
    assert end.phase == "finished"
    assert Game.replay(end.deck, dealt, [(seat, action) for _, seat, action, _ in steps]) == end
    rows = {tuple(turn.picks[seat] for turn in end.turns) for seat in range(len(dealt.names))}
    assert end.won == (len(rows) == 1)
    assert all(len(set(row) & set(dealt.hand)) == len(dealt.levels) for row in rows)
    for before, seat, action, after in steps:
        assert after != before
        assert after.apply(seat, action) is after
        assert end.apply(seat, action) is end


@given(deals(), st.integers())
def test_only_legal_actions_change_the_game(dealt, seed):
    rng = Random(seed)
    for game, *_ in random_play(dealt, seed):
        seat, turn = rng.randrange(len(dealt.names)), game.turn.number + rng.choice([-1, 0, 0, 1])
        card = rng.choice(game.deck.card_ids)
        for action in (Play(turn, card), Redraw(turn), Choose(turn, rng.randint(-1, 2))):
            try:
                changed = game.apply(seat, action) is not game
            except Refusal:
                changed = False
            assert changed == (action in game.legal_actions(seat))


@given(deals(), st.integers())
def test_a_view_is_the_same_whatever_the_others_picked_and_the_pile_holds(dealt, seed):
    rng = Random(seed)
    swap = dict(zip(dealt.hand, rng.sample(dealt.hand, len(dealt.hand)), strict=True))
    twin = Game.start(DECKS[dealt.deck], dealt)
    for _, seat, action, game in list(random_play(dealt, seed))[:-1]:
        if seat and isinstance(action, Play):
            action = replace(action, card=swap[action.card])
        twin = twin.apply(seat, action)
        without_pile = replace(twin, deal=replace(dealt, pile=()))
        assert seat_view(without_pile, 0) == seat_view(game, 0)


def test_two_random_seats_match_one_turn_in_ten():
    rng, matches = Random(1), 0
    for _ in range(600):
        game = new_game()
        for cards in range(10, 5, -1):
            game = play_turn(game, rng.randrange(cards), rng.randrange(cards))
        matches += sum(turn.matched for turn in public_view(game).result.turns)
    assert matches / 3000 == pytest.approx(0.1, abs=0.02)


def test_one_row_in_30240_wins():
    """Only one card of each hand keeps a game alive, so the chances multiply."""
    game, rows = new_game(), 1
    while game.phase != "finished":
        outcomes = [play_turn(game, 0, position) for position in range(len(game.hand(1)))]
        rows *= len(outcomes)
        [game] = [after for after in outcomes if after.turns[game.turn.number - 1].matched]
    assert game.won
    assert rows == 30_240
