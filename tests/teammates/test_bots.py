from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from matchme.decks import load_deck
from matchme.game.actions import Choose, Play, Redraw, Say
from matchme.game.deal import deal
from matchme.game.options import agree_options
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.teammates.errors import TeammateUnavailable, UnknownTeammate
from matchme.teammates.interface import Cue
from matchme.teammates.suggestions import suggest
from tests.decks import COLOR
from tests.games import NAMES, lead, new_game

pytestmark = pytest.mark.anyio


async def bots_play(bot, options, seed):
    rng = Random(seed)
    deck = load_deck(options.deck)
    game = Game.start(deck, deal(deck, options, NAMES[:3], rng))
    while game.phase != "finished":
        seat = next(seat for seat in range(3) if game.legal_actions(seat))
        before, game = game, game.apply(seat, (await bot.move(seat_view(game, seat), rng)).action)
        assert game is not before
    return game


async def first_moves(bot, game, seat=0, times=30):
    return [(await bot.move(seat_view(game, seat), Random(n))).action for n in range(times)]


def holding(game, *cards):
    return Game.start(game.deck, replace(game.deal, hand=cards))


@pytest.mark.parametrize("spec", ["default", "random"])
@pytest.mark.parametrize("mode", ["think", "select"])
@pytest.mark.parametrize("deck", ["color", "shape"])
async def test_bots_finish_games_by_themselves(roster, spec, mode, deck):
    for seed in range(8):
        options = agree_options(load_deck(deck), clue_mode=mode, turns=5 if seed % 2 else 15)
        game = await bots_play(roster.bot(spec), options, seed)
        assert game.won == (spec == "default")


@pytest.mark.parametrize("deck", ["color", "shape"])
@pytest.mark.parametrize("topic", ["Animals", "Anything"])
async def test_a_clue_is_never_repeated_even_on_one_topic_all_game(roster, deck, topic):
    options = agree_options(load_deck(deck), clue_mode="think", turns=15, subjects=[[topic]] * 15)
    game = await bots_play(roster.bot("default"), options, 0)
    assert {turn.topic.text for turn in game.turns} == {topic}
    assert len({turn.word.lower() for turn in game.turns}) == 15


async def test_a_clue_points_at_a_card_in_hand(roster):
    hand = ("yellow", "black", "gray", "silver", "pale_blue")
    game = holding(new_game(subjects=[["Fruit"]]), *hand)
    for action in await first_moves(roster.bot("default"), game):
        [found] = await suggest(roster.default, COLOR, [action.word], topic="Fruit")
        assert found.pick == "yellow"


async def test_clues_vary_from_game_to_game(roster):
    game = new_game(hand_size=15, subjects=[["Fruit"]])
    assert len(set(await first_moves(roster.bot("default"), game))) >= 3


async def test_a_clue_avoids_the_card_that_others_probably_spent(roster):
    game = holding(new_game(subjects=[["Fruit"]] * 2), "red", "yellow", "black", "gray", "silver")
    game = lead(game, "Banana").apply(0, Play(1, "yellow")).apply(1, Play(1, "gray"))
    words = [action.word for action in await first_moves(roster.bot("default"), game, 1)]
    assert {s.pick for s in await suggest(roster.default, COLOR, words, topic="Fruit")} == {"red"}


async def test_a_poor_subject_is_redrawn_and_a_good_one_kept(roster):
    bot = roster.bot("default")
    poor = Counter(await first_moves(bot, new_game(pile=[40, 1], hand_size=15)))
    assert poor == {Redraw(1): 30}
    good = await first_moves(bot, new_game(pile=[2, 1], hand_size=15))
    assert all(isinstance(action, Say) for action in good)


async def test_of_two_subjects_the_clearer_is_chosen(roster):
    game = new_game("shape", pile=[23, 55, 1, 2], hand_size=16)  # Hamster wheel, or Love
    assert set(await first_moves(roster.bot("default"), game)) == {Choose(1, 1)}


async def test_a_pick_comes_from_what_is_left_and_has_its_reason(roster):
    game = lead(holding(new_game(), "gold", "blue", "black", "pink", "purple"), "Banana")
    move = await roster.bot("default").move(seat_view(game, 1), Random(0))
    assert move.action == Play(1, "gold")
    assert move.reason.confidence > move.reason.runner_up_confidence > 0
    assert [word.lower() for word in move.reason.leaned_on] == ["banana"]


async def test_human_like_bots_draw_as_people_would(roster):
    game = lead(new_game(hand_size=15), "Tulip")
    steady = Counter(await first_moves(roster.bot("default"), game, 1, times=300))
    drawn = Counter(await first_moves(roster.bot("default", human_like=True), game, 1, times=300))
    [guess] = await roster.default.guess(COLOR, [Cue("Tulip", "Flower")])
    [usual] = steady
    played = guess.within([action.card for action in drawn])
    assert len(drawn) > 1
    assert drawn[usual] / 300 == pytest.approx(played[usual.card], abs=0.08)


@pytest.mark.parametrize(
    ("topic", "cards"),
    [("Fruit", {"red"}), ("Brand", {"white", "silver"}), ("tech brands", {"white", "silver"})],
)
async def test_the_topic_settles_a_word_with_two_senses(roster, topic, cards):
    [found] = await suggest(roster.default, COLOR, ["Apple"], topic=topic)
    assert found.pick in cards


async def test_an_emoji_is_read_by_its_name(roster):
    [found] = await suggest(roster.default, COLOR, ["🥦"])
    assert (found.pick, found.source, found.leaned_on) == ("green", "lexicon", ("broccoli",))


async def test_examples_leave_out_the_forms_of_skipped_words(roster):
    examples = await roster.default.examples(COLOR, "lemon", 20, skip=["The Lemons"])
    assert len(examples) == 20
    assert "lemon" not in [word.lower() for word, _ in examples]


async def test_similarity_runs_a_real_model(roster):
    teammate = roster.teammate("similarity:sentence-transformers/all-MiniLM-L6-v2")
    [found] = await suggest(teammate, COLOR, ["deep purple"])
    assert (found.pick, sum(found.probabilities.values())) == ("purple", pytest.approx(1))


async def test_a_wrong_spec_is_refused(roster, tmp_path):
    for spec in ("oracle", "similarity:", "llm"):
        with pytest.raises(UnknownTeammate):
            roster.teammate(spec)
    with pytest.raises(TeammateUnavailable, match="could not be loaded"):
        await roster.start([f"similarity:{tmp_path}"])
