import pytest

from matchme.game.clues import card_named_in
from tests.decks import COLOR, SHAPE

BANNED = {
    COLOR: "the Blues, grey whale, golden, blueberry, goldfish, Red pencil, ＲＥＤ, réd, reddish, "
    "redwood, infrared, limeade, quicksilver, evergreen, bluish, Snow-White, pale_blue, "
    "re\u200bd, r\u0435d, red2, Blackpool, whiteboard, pinkish, oranges, Red's, marigold, "
    "redcurrant",
    SHAPE: "Star Wars, starfish, superstar, starry night, raindrop, droplets, sweetheart, "
    "semicircle, circular saw, Times Square, triangular, elliptical, double lines, heartbeat",
}
ALLOWED = {
    COLOR: "hundred, sacred, Fred, sublime, stingray, slime, limerick, reduce, Reddit, redraw, "
    "orangutan, Shredder, millimetre, tired, blunt, Whitney, star, +",
    SHAPE: "start, mustard, starch, hearth, hydroponics, circus, line, half time, double, red",
}


def cases(table):
    return [(deck, word) for deck, words in table.items() for word in words.split(", ")]


@pytest.mark.parametrize(("deck", "word"), cases(BANNED))
def test_a_clue_may_not_name_a_card(deck, word):
    assert card_named_in(word, deck)


@pytest.mark.parametrize(("deck", "word"), cases(ALLOWED))
def test_letters_that_only_spell_a_card_are_fine(deck, word):
    assert card_named_in(word, deck) is None


@pytest.mark.parametrize("deck", [COLOR, SHAPE])
def test_every_card_name_is_banned(deck):
    assert all(card_named_in(card.name, deck) for card in deck.cards)
