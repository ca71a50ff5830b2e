"""Setting up games for tests."""

from dataclasses import replace
from random import Random

from matchme.decks import load_deck
from matchme.game.actions import Choose, Play, Say
from matchme.game.deal import deal
from matchme.game.options import agree_options
from matchme.game.rules import Game

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")


def new_game(deck="color", seats=2, seed=0, pile=None, stock_order=True, language="en", **options):
    """Ann starts. `pile` numbers the subject cards from the top; by default 1, 2, 3..."""
    deck = load_deck(deck, language)
    agreed = agree_options(deck, **options)
    dealt = deal(deck, agreed, NAMES[:seats], Random(seed))
    if stock_order and not agreed.subjects:
        stock = deck.subjects[agreed.side]
        dealt = replace(dealt, pile=tuple(stock[n - 1] for n in pile) if pile else stock)
    return Game.start(deck, replace(dealt, start_seat=0))


def lead(game, word="thing"):
    """Take the turn as far as its word."""
    while game.phase == "clue":
        action = game.legal_actions(game.turn.leader)[0]
        if isinstance(action, Say) and not action.word:
            action = Say(action.turn, word)
        assert isinstance(action, Say | Choose)
        game = game.apply(game.turn.leader, action)
    return game


def play_turn(game, *positions, word="thing"):
    """Each seat plays the card at its position in its hand; by default the first."""
    game = lead(game, word)
    turn = game.turn.number
    for seat in range(len(game.deal.names)):
        game = game.apply(seat, Play(turn, game.hand(seat)[positions[seat] if positions else 0]))
    return game
