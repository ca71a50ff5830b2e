"""What bots say when they lead."""

from dataclasses import replace
from random import Random

import pytest

from matchme.decks import load_deck
from matchme.game.actions import Redraw, Say
from matchme.game.clues import card_named_in
from matchme.game.text import fold
from matchme.game.view import seat_view
from matchme.teammates.bot.daily import daily_words
from matchme.teammates.bot.speech import capitalized, phrasebook
from matchme.teammates.chance import RandomTeammate
from matchme.teammates.errors import TeammateUnavailable
from tests.decks import COLOR, SHAPE
from tests.games import new_game

pytestmark = pytest.mark.anyio


async def led(bot, game, seed=0):
    """The game once the bot in seat 0 has given the word, and its last move."""
    while game.phase == "clue":
        move = await bot.move(seat_view(game, 0), Random(seed))
        game = game.apply(0, move.action)
    return game, move


async def test_a_clue_is_a_true_example(roster):
    examples = (await roster.default.candidates(COLOR, "Dog breeds")).words
    for seed in range(20):
        game, move = await led(
            roster.bot("default"), new_game(seed=seed, subjects=[["Dog breeds"]])
        )
        assert game.turn.word in map(capitalized, examples) and move.clue_note is None


async def test_with_no_example_a_bot_redraws_and_then_says_the_topic_itself(roster):
    bot, game = roster.bot("default"), new_game(subjects=[["zxqv wqpl"]] * 2)
    first = await bot.move(seat_view(game, 0), Random(0))
    assert (first.action, first.clue_note) == (Redraw(1), "no_example")
    _, last = await led(bot, game)
    assert (last.action, last.clue_note) == (Say(1, "zxqv wqpl"), "no_example")


@pytest.mark.parametrize(
    ("language", "topic", "word"),
    [
        ("en", "Blue zxqv", "The topic itself"),
        ("es", "Zxqv azul", "El propio tema"),
        ("ja", "青いぬぽげ", "お題そのもの"),
    ],
)
async def test_a_topic_that_names_a_card_is_pointed_at_and_played_for(
    roster, monkeypatch, language, topic, word
):
    async def none(deck, topic):
        return None

    class Listener(RandomTeammate):
        async def guess(self, deck, cues):
            asked.extend(cue.word for cue in cues)
            return await super().guess(deck, cues)

    asked = []
    monkeypatch.setattr(roster.default, "candidates", none)
    roster.add("listener", Listener)
    bot = roster.bot("listener")
    game, move = await led(bot, new_game(language=language, subjects=[[topic]] * 2))
    assert (game.turn.word, move.clue_note) == (word, "no_example")
    await bot.move(seat_view(game, 1), Random(0))
    assert asked == [topic]


async def test_the_table_is_told_when_a_teammate_gave_no_clue(roster):
    class Mute(RandomTeammate):
        async def lead(self, view, rng):
            raise TeammateUnavailable("No answer.")

    bot = replace(roster.bot("default"), teammate=Mute())
    _, move = await led(bot, new_game(subjects=[["Fruit"]]))
    assert move.clue_note == "fallback"


@pytest.mark.parametrize("language", ["en", "es", "ja"])
async def test_a_symbol_comes_with_its_name(roster, language):
    game = new_game(language=language, pile=[36, 36], level=4, hand_size=15)
    game, _ = await led(roster.bot("default"), game)
    symbol, _, name = game.turn.word.partition(" ")
    assert name == f"({phrasebook(language).symbols[symbol]})"


async def test_a_named_symbol_is_read_as_the_symbol(roster):
    game = new_game(pile=[36], level=4, hand_size=15)
    moves = [
        await roster.bot("default").move(seat_view(game.apply(0, Say(1, word)), 1), Random(0))
        for word in (".", ". (full stop)")
    ]
    assert moves[0] == moves[1]


async def test_no_clue_comes_twice_while_the_topic_has_another_good_one(roster):
    game, heard = new_game(hand_size=15, subjects=[["Fruit"]]), []
    for seed in range(12):
        heard.append((await led(roster.bot("default", heard=heard), game, seed))[0].turn.word)
    assert len(set(heard)) == 12


async def test_when_all_have_been_heard_the_oldest_comes_round(roster):
    heard = [clue.word for clue in await roster.clues("default", COLOR, "Fruit", count=50)]
    examples = (await roster.default.candidates(COLOR, "Fruit")).words
    heard += [word for word in map(capitalized, examples) if word not in heard]
    game, _ = await led(roster.bot("default", heard=heard), new_game(hand_size=15, pile=[2, 2]))
    assert game.turn.word == heard[0]


async def test_no_one_clue_leads_most_turns_of_a_topic(roster):
    game = new_game(hand_size=15, subjects=[["Sidekick"]])
    words = [(await led(roster.bot("default"), game, seed))[0].turn.word for seed in range(60)]
    assert max(map(words.count, words)) < 30


@pytest.mark.parametrize("deck", [COLOR, SHAPE])
async def test_a_bot_never_misses_its_own_clue(roster, deck):
    for seed in range(40):
        bot = roster.bot("default", human_like=True)
        game, _ = await led(bot, new_game(deck.id, seed=seed, stock_order=False), seed)
        meant = await roster.bot("default").move(seat_view(game, 1), Random(seed))
        assert (await bot.move(seat_view(game, 0), Random(seed))).action == meant.action


async def test_clues_outside_a_game_are_legal_and_best_first(roster):
    clues = await roster.clues("default", COLOR, "Berry or nut", count=50)
    assert len(clues) > 5 and not [clue for clue in clues if card_named_in(clue.word, COLOR)]
    assert clues == sorted(clues, key=lambda clue: -clue.confidence)
    assert await roster.clues("default", COLOR, "zxqv wqpl") == []


@pytest.mark.parametrize("language", ["en", "es", "ja"])
@pytest.mark.parametrize("deck", ["color", "shape"])
async def test_daily_words_go_from_easy_to_contested_and_can_all_be_matched(roster, deck, language):
    deck = load_deck(deck, language)
    for seed in range(5):
        hand = deck.hand(Random(seed).sample(deck.card_ids, 10))
        words = daily_words(roster.default, deck, hand, Random(seed))
        assert words == daily_words(roster.default, deck, hand, Random(seed))
        assert len({word.card for word in words} & set(hand)) == 5
        assert words[0].confidence > 0.7 > 0.6 > words[-1].confidence
        assert not [word for word in words if card_named_in(word.word, deck)]


@pytest.mark.parametrize("language", ["en", "es", "ja"])
async def test_daily_shape_words_make_sense_without_a_topic_and_last_for_weeks(roster, language):
    deck, said = load_deck("shape", language), {}
    for day in range(30):
        hand = deck.hand(Random(day).sample(deck.card_ids, 10))
        words = daily_words(roster.default, deck, hand, Random(day), said)
        said |= {fold(clue.word): 1 for clue in words}
    cards = (card for side in deck.subjects.values() for card in side)
    assert said.keys() <= {fold(topic.text) for card in cards for topic in card.topics}
    assert len(said) == 30 * 5


async def test_daily_words_are_those_with_few_picks(roster):
    hand = COLOR.card_ids[:10]
    first = {clue.word.casefold() for clue in daily_words(roster.default, COLOR, hand, Random(0))}
    again = daily_words(roster.default, COLOR, hand, Random(0), dict.fromkeys(first, 30))
    assert not first & {clue.word.casefold() for clue in again}


@pytest.mark.parametrize("language", ["en", "es", "ja"])
async def test_every_printed_colour_topic_has_fifteen_legal_clues(roster, language):
    deck = load_deck("color", language)
    topics = {
        t.text for card in deck.subjects["regular"] for t in card.topics if t.special != "player"
    }
    assert not [t for t in topics if len(await roster.clues("default", deck, t, count=15)) < 15]
