"""How bots choose among cards, and what they say of it."""

from dataclasses import replace
from random import Random

import pytest
from pydantic import TypeAdapter

from matchme.decks import load_deck
from matchme.game.actions import Play, Say
from matchme.game.clues import card_named_in
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.languages import shipped_languages
from matchme.teammates.bot import Reason
from matchme.teammates.bot.characters import CHARACTERS, bot_names, character_named
from tests.decks import COLOR, SHAPE, SODA
from tests.games import lead, new_game

pytestmark = pytest.mark.anyio

ADA, BRUNO, CHIKA, DEV, ELIF, FEMI = CHARACTERS


async def moves(roster, scores, game=None, seat=1, times=1, **setting):
    """Those of a bot whose teammate gives these scores, and 1 to every other card."""
    game = game or lead(new_game(hand_size=15))
    name = f"fixed {len(roster._teammates)}"
    roster.add(name, lambda word: dict.fromkeys(game.deck.card_ids, 1) | scores)
    bot = roster.bot(name, **setting)
    return [await bot.move(seat_view(game, seat), Random(seed)) for seed in range(times)]


@pytest.mark.parametrize(
    ("scores", "seat", "card", "taste"),
    [
        ({"red": 45, "green": 40}, 1, "green", True),
        ({"red": 65, "green": 20}, 1, "red", False),
        ({"green": 45, "lime": 40}, 1, "green", False),
        ({"red": 45, "green": 40}, 0, "red", False),
    ],
)
async def test_taste_tips_only_a_close_call_on_anothers_clue(roster, scores, seat, card, taste):
    for move in await moves(roster, scores, seat=seat, times=5, character=DEV):
        assert (move.action.card, move.reason.taste) == (card, taste)


async def test_taste_leaves_random_alone(roster):
    bot, view = roster.bot("random", character=DEV), seat_view(lead(new_game(hand_size=15)), 1)
    assert len({(await bot.move(view, Random(seed))).action for seed in range(200)}) == 15


async def test_human_like_draws_only_plausible_cards(roster):
    drawn = await moves(roster, {"white": 65, "pink": 20}, times=300, human_like=True)
    assert {move.action.card for move in drawn} == {"white", "pink"}


async def test_a_bot_says_which_card_it_had_already_played(roster):
    game = lead(new_game("shape", hand_size=16))
    game = lead(game.apply(0, Play(1, "ellipse")).apply(1, Play(1, "ellipse")))
    [move] = await moves(roster, {"ellipse": 70, "circle": 15}, game)
    assert (move.action.card, move.reason.spent, move.reason.undealt) == ("circle", "ellipse", None)
    [move] = await moves(roster, {"ellipse": 15, "circle": 70}, game)
    assert move.reason.spent is None


async def test_a_bot_says_which_card_is_not_in_the_game(roster):
    [move] = await moves(roster, {"yellow": 80, "gold": 6}, lead(new_game(removed=["yellow"])))
    assert (move.action.card, move.reason.spent, move.reason.undealt) == ("gold", None, "yellow")


def test_a_reason_stored_by_the_first_release_still_reads():
    stored = (
        '{"confidence":0.8,"runner_up":"gold","runner_up_confidence":0.1,"source":"lexicon",'
        '"leaned_on":["banana"],"text":null,"fallback":null,"remembered":false}'
    )
    reason = TypeAdapter(Reason).validate_json(stored)
    assert (reason.runner_up, reason.spent, reason.taste) == ("gold", None, False)


@pytest.mark.parametrize("language", shipped_languages())
async def test_under_the_players_card_a_bots_colour_is_that_of_its_face(roster, language):
    game = new_game(language=language, seats=6, pile=[40], hand_size=15)
    names = bot_names(game.deck.language)
    game = Game.start(game.deck, replace(game.deal, names=names))
    for name, character in zip(names, CHARACTERS, strict=True):
        move = await roster.bot("default").move(seat_view(game.apply(0, Say(1, name)), 1), Random())
        assert (move.action.card, move.reason.source) == (character.color, "face")


@pytest.mark.parametrize("language", shipped_languages().values())
def test_each_language_names_the_bots_and_none_for_a_card(language):
    names = bot_names(language)
    assert tuple(map(character_named, names)) == CHARACTERS
    for deck in ("color", "shape"):
        assert not [name for name in names if card_named_in(name, load_deck(deck, language.id))]


@pytest.mark.parametrize("deck", [COLOR, SHAPE, SODA])
def test_each_character_has_a_taste_of_its_own_in_any_deck(deck):
    tastes = {frozenset(character.liked_cards(deck)) for character in CHARACTERS}
    assert len(tastes) == 6 and all(len(taste & set(deck.card_ids)) == 3 for taste in tastes)


async def test_interests_show_in_clues(roster):
    view = seat_view(new_game(hand_size=15, subjects=[["Anything"]]), 0)

    async def affinity_of_clues(speaker, to):
        bot = roster.bot("default", character=speaker)
        words = [(await bot.move(view, Random(seed))).action.word for seed in range(30)]
        each = [await roster.default.affinity(COLOR, words, interest) for interest in to.interests]
        return sum(map(max, *each))

    assert await affinity_of_clues(DEV, to=DEV) > await affinity_of_clues(ELIF, to=DEV)
    assert await affinity_of_clues(ELIF, to=ELIF) > await affinity_of_clues(DEV, to=ELIF)
