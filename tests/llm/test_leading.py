"""An LLM seat as the turn player."""

from dataclasses import replace
from random import Random

import pytest

from matchme.decks import load_deck
from matchme.game.actions import Choose, Play, Say
from matchme.game.cards import Subject, Topic
from matchme.game.deal import deal
from matchme.game.options import agree_options
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.teammates.bot import Bot
from matchme.teammates.errors import TeammateUnavailable
from matchme.teammates.roster import Roster
from tests.decks import COLOR, SODA
from tests.llm.mock_server import fails, plays, says

pytestmark = pytest.mark.anyio


def game_with(*topics, deck="color", own=()):
    pile = tuple(Subject(n, "Test", (topic,), n in own) for n, topic in enumerate(topics * 20))
    deck = load_deck(deck)
    dealt = deal(deck, agree_options(deck), ["Ann", "Bo"], Random(1))
    return Game.start(deck, replace(dealt, pile=pile, start_seat=0))


async def lead(teammate, game):
    return await teammate.lead(seat_view(game, game.turn.leader), Random(1))


async def test_the_first_legal_clue_is_said(llm, server):
    server.script = [says({"clues": ["Blueberry", "fruits", " Banana\n"]})]
    assert await lead(llm(), game_with(Topic("Fruit"))) == Say(1, "Banana")
    assert '"Fruit"' in server.question


async def test_a_clue_is_not_said_twice(llm, server):
    game = game_with(Topic("Fruit")).apply(0, Say(1, "Banana"))
    for seat in (0, 1):
        game = game.apply(seat, Play(1, game.hand(seat)[0]))
    server.script = [says({"clues": ["bananas", "Lemon"]})]
    assert await lead(llm(), game) == Say(2, "Lemon")


@pytest.mark.parametrize("clues", [["Goldfish"], [""], [7], "Lemon", ["a\x1b"], ["word " * 12]])
async def test_without_a_legal_clue_the_lexicon_leads(llm, server, caplog, clues):
    server.script = [says({"clues": clues})]
    game = game_with(Topic("Fruit"))
    move = await Bot(llm(), Roster().leader).move(seat_view(game, 0), Random(1))
    assert game.apply(0, move.action) is not game
    assert move.clue_note == "fallback" and "falls back" in caplog.text


async def test_leading_has_a_deadline(llm, server):
    server.script = [server.held(says({"clues": ["Lemon"]}))]
    with pytest.raises(TeammateUnavailable, match="in time"):
        await lead(llm(deadline=0.2), game_with(Topic("Fruit")))


@pytest.mark.parametrize(("choice", "action"), [("2", Choose(1, 1)), (1, Choose(1, 0))])
async def test_the_model_chooses_between_its_subjects(llm, server, choice, action):
    server.script = [says({"choice": choice})]
    assert await lead(llm(), game_with(Topic("Hope"), Topic("Ball"), deck="shape")) == action
    assert '1. "Hope"\n2. "Ball"' in server.question


async def test_a_tables_own_subject_is_preferred(llm, server):
    game = game_with(Topic("Ball"), Topic("Our dog"), deck="shape", own=[1])
    assert await lead(llm(), game) == Choose(1, 1)


@pytest.mark.parametrize(
    ("special", "word"), [("player", "Bo"), ("symbol", "?"), ("humming", "Help")]
)
async def test_special_cards_are_followed(llm, server, special, word):
    server.script = [says({"choice": "2", "clues": ["Help"]})]
    assert await lead(llm(), game_with(Topic("Special", special))) == Say(1, word)


async def test_another_seats_card_never_changes_a_prompt(llm, server):
    bot, asked = Bot(llm(cached_answers=0), Roster().leader), []
    opened = game_with(Topic("Fruit")).apply(0, Say(1, "Banana"))
    mine, *theirs = opened.hand(0)
    server.script = [plays(mine)]
    for card in theirs[:2]:
        game = opened.apply(0, Play(1, card))
        game = game.apply(1, (await bot.move(seat_view(game, 1), Random(1))).action)
        await bot.move(seat_view(game, 1), Random(1))
        asked.append(server.requests[-2:])
    assert len(server.requests) == 4 and asked[0] == asked[1]


async def test_a_choice_that_was_not_on_offer_is_a_failure(llm, server):
    server.script = [says({"choice": 3})]
    with pytest.raises(TeammateUnavailable, match="not on offer"):
        await lead(llm(), game_with(Topic("Hope"), Topic("Ball"), deck="shape"))


async def test_a_clue_from_an_earlier_game_is_passed_over(llm, server):
    server.script = [says({"clues": ["Banana", "Lemon"]})]
    view = replace(seat_view(game_with(Topic("Fruit")), 0), heard=("bananas",))
    assert await llm().lead(view, Random(1)) == Say(1, "Lemon")
    assert '"bananas"' in server.question


def offers(cards, *more):
    """A model that gives these clues, and plays each one's card."""

    def respond(request):
        asked = request["messages"][-1]["content"]
        said = (card for word, card in cards.items() if f'Word: "{word}"' in asked)
        return plays(card) if (card := next(said, None)) else says({"clues": [*more, *cards]})

    return respond


async def test_clues_are_legal_and_come_with_the_models_card(llm, server):
    server.script = [offers({"Banana": "purple", "Kiwi": "green", "Fig": "red"}, "Blueberry")]
    clues = await llm().clues(COLOR, "Fruit", COLOR.card_ids, 2)
    assert [(clue.word, clue.card) for clue in clues] == [("Banana", "purple"), ("Kiwi", "green")]
    assert "give 4 things" in server.requests[0]["messages"][-1]["content"]


async def test_clues_for_an_own_deck(llm, server):
    server.script = [offers({"Cow": "milk"}, "Cola")]
    [clue] = await llm().clues(SODA, "Farm", SODA.card_ids, 5)
    assert (clue.word, clue.card) == ("Cow", "milk")


async def test_no_clues_is_an_answer_but_a_failure_is_not(llm, server):
    server.script = [says({"clues": []}), fails(402)]
    assert await llm().clues(COLOR, "Fruit", COLOR.card_ids, 5) == []
    with pytest.raises(TeammateUnavailable, match="credit"):
        await llm().clues(COLOR, "Fruit", COLOR.card_ids, 5)


async def test_hybrid_asks_only_about_topics_that_the_lexicon_lacks(llm, server):
    server.script = [offers({"Zorblax": "pink"})]
    hybrid = llm(kind="hybrid")
    assert await lead(hybrid, game_with(Topic("Fruit"))) is None
    assert len(await hybrid.clues(COLOR, "Fruit", COLOR.card_ids, 3)) == 3
    assert not server.requests
    assert await lead(hybrid, game_with(Topic("Qwxzian vrumps"))) == Say(1, "Zorblax")
    [clue] = await hybrid.clues(COLOR, "Qwxzian vrumps", COLOR.card_ids, 3)
    assert (clue.word, clue.card) == ("Zorblax", "pink")
