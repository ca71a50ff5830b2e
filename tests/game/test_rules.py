import pytest

from matchme.game import errors
from matchme.game.actions import Choose, Play, Redraw, Say
from matchme.game.rules import Game
from matchme.game.view import private_view, public_view
from tests.games import lead, new_game, play_turn


def test_five_matching_turns_win():
    game = new_game(seats=3)
    for _ in range(5):
        assert public_view(game).result is None
        game = play_turn(game)
    assert game.phase == "finished"
    assert public_view(game).result.won
    assert [turn.leader for turn in game.turns] == [0, 1, 2, 0, 1]


def test_one_mismatch_loses_but_only_shows_at_the_end():
    game = new_game()
    for _ in range(4):
        game = play_turn(game)
    result = public_view(play_turn(game, 0, 1)).result
    assert not result.won
    assert [turn.matched for turn in result.turns] == [True, True, True, True, False]


def test_the_right_cards_in_the_wrong_order_lose():
    game = play_turn(play_turn(new_game(), 0, 1))
    assert game.hand(0) == game.hand(1)
    for _ in range(3):
        game = play_turn(game)
    assert not game.won


def test_topics_get_harder_and_the_colour_game_stays_on_the_fourth():
    game = new_game(pile=[1] * 10)
    for _ in range(5):
        game = play_turn(game)
    topics = [said.topic for said in public_view(game).said]
    assert topics == ["Flower", "Vegetable", "Plant", "Tree", "Tree"]


def test_a_played_card_stays_played():
    game = new_game()
    card = game.hand(0)[0]
    with pytest.raises(errors.CardNotInHand):
        lead(play_turn(game)).apply(0, Play(2, card))


def test_a_subject_can_be_redrawn_once_a_turn():
    game = new_game().apply(0, Redraw(1))
    assert game.turn.subject.number == 2
    assert Redraw(1) not in game.legal_actions(0)
    assert game.apply(0, Redraw(1)) is game
    assert play_turn(game).apply(1, Redraw(2)).turn.subject.number == 4


def test_the_unchosen_subject_card_is_passed_on():
    game = new_game("shape")
    assert [card.number for card in private_view(game, 0).choices] == [1, 2]
    assert private_view(game, 1).choices == ()
    assert public_view(game).subject is None
    game = game.apply(0, Choose(1, 1))
    assert game.turn.word == "Pizza"
    assert [card.number for card in private_view(play_turn(game), 1).choices] == [1, 3]


def test_both_subject_cards_can_be_swapped_for_two_fresh_ones():
    game = new_game("shape").apply(0, Redraw(1))
    assert game.legal_actions(0) == (Choose(1, 0), Choose(1, 1))
    assert [card.number for card in play_turn(game).turn.held] == [4, 5]


def test_either_deck_plays_in_either_mode():
    assert new_game("color", clue_mode="select").apply(0, Choose(1, 0)).turn.word == "Flower"
    assert new_game("shape", clue_mode="think").apply(0, Say(1, "Yolk")).turn.word == "Yolk"


def test_the_players_card_takes_a_name_and_nothing_else():
    game = new_game(pile=[40, 1])
    assert game.legal_actions(0) == (Say(1, "Ann"), Say(1, "Bo"), Redraw(1))
    assert game.apply(0, Say(1, " bo ")).turn.word == "Bo"
    with pytest.raises(errors.ClueNotAPlayer):
        game.apply(0, Say(1, "Zed"))


def test_a_special_topic_is_followed_even_when_it_is_selected():
    game = new_game(clue_mode="select", level=4, pile=[29, 36, 1]).apply(0, Choose(1, 1))
    assert (game.phase, public_view(game).special) == ("clue", "symbol")
    assert game.apply(0, Say(1, "+")).turn.word == "+"


def test_repeating_an_action_changes_nothing_even_turns_later():
    game = new_game()
    card = game.hand(0)[0]
    game = play_turn(game, word="Rose")
    assert game.apply(0, Say(1, "Rose")) is game
    assert game.apply(0, Play(1, card)) is game


@pytest.mark.parametrize(
    ("seat", "action", "error"),
    [
        (0, Say(2, "Carrot"), errors.NotYourTurn),
        (0, Redraw(2), errors.NotYourTurn),
        (0, Say(1, "Tulip"), errors.StepTaken),
        (0, Redraw(1), errors.StepTaken),
        (0, Play(1, "gold"), errors.StepTaken),
        (0, Play(2, "gold"), errors.TooEarly),
        (0, Play(3, "gold"), errors.TooEarly),
        (0, Play(0, "gold"), errors.TooEarly),
        (0, Play(2, "mauve"), errors.UnknownCard),
        (1, Choose(2, 0), errors.NothingToChoose),
        (1, Say(2, "Red pepper"), errors.ClueNamesCard),
        (1, Say(2, " \u200b "), errors.InvalidText),
        (1, Say(2, "a" * 10_000), errors.InvalidText),
        (1, Say(2, "\x1b[2Jkale"), errors.InvalidText),
        (1, Say(2, "kale\ud800"), errors.InvalidText),
    ],
)
def test_refusals_in_turn_two(seat, action, error):
    with pytest.raises(error):
        play_turn(new_game(hand_size=15)).apply(seat, action)


def test_a_replay_does_not_judge_old_clues_again():
    game = Game.replay(new_game().deck, new_game().deal, [(0, Say(1, "Bluebell"))])
    assert game.turn.word == "Bluebell"
