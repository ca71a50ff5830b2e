"""Does a bot's memory help a player with steady quirks, without hurting one who has none?

Simulated people play solo games on the real engine. Each game is played twice from the same deal
and the same whims: with a bot that remembers the earlier games, and with one that does not.
"""

import argparse
import asyncio
from dataclasses import dataclass
from random import Random

import numpy as np

from matchme.decks import load_deck
from matchme.game.actions import Play
from matchme.game.cards import Deck
from matchme.game.deal import deal
from matchme.game.options import agree_options
from matchme.game.rules import Game
from matchme.game.view import seat_view
from matchme.teammates.interface import Cue
from matchme.teammates.memory import PastPick
from matchme.teammates.roster import Roster
from matchme_eval import terminal
from matchme_eval.estimates import PROPORTION, over_clusters
from matchme_eval.tables import Table, number, with_interval

PERSON, BOT = 0, 1
GAMES_TO_LEARN = 10


@dataclass(frozen=True)
class Person:
    name: str
    steady: bool
    """Has a fixed opinion of each word. Otherwise draws from the lexicon's spread afresh."""
    swaps: dict[str, str]
    """Plays the second card wherever most would play the first."""

    def pick(self, spread: dict[str, float], word: str, hand: tuple[str, ...], whim: str) -> str:
        appeal = dict(spread)
        for usual, theirs in self.swaps.items():
            appeal[theirs], appeal[usual] = appeal[theirs] + 0.9 * appeal[usual], appeal[usual] / 10
        rng = Random(f"{self.name} {word} {'' if self.steady else whim}")
        # A race of exponential clocks is a draw from the spread, and ranks the cards for any hand.
        arrival = {card: rng.expovariate(share + 1e-9) for card, share in appeal.items()}
        return min(hand, key=arrival.__getitem__)


def person_of(kind: str, deck: Deck, number: int) -> Person:
    cards = Random(number).sample(deck.card_ids, 4)
    swaps = {cards[0]: cards[1], cards[2]: cards[3]} if "swaps" in kind else {}
    return Person(str(number), kind != "no quirks", swaps)


async def play(
    roster: Roster, deck: Deck, person: Person, memory: list[PastPick], seed: str
) -> tuple[bool, list[PastPick], bool]:
    """Whether the game was won, the person's picks, and whether memory weighed in."""
    bot, picks, leaned = roster.bot("default"), [], False
    game = Game.start(deck, deal(deck, agree_options(deck), ["Ann", "Bot"], Random(seed)))
    while game.phase != "finished":
        turn = game.turn
        rng = Random(f"{seed} {turn.number} {turn.redrawn}")
        if turn.word is None:
            # The person leads as a bot would.
            move = await bot.move(seat_view(game, turn.leader), rng)
            game = game.apply(turn.leader, move.action)
            continue
        view, hand = seat_view(game, BOT), game.hand(PERSON)
        [guess] = await roster.default.guess(deck, [Cue(turn.word, view.table.topic)])
        card = person.pick(dict(guess.probabilities), turn.word, hand, seed)
        picks.append(PastPick(turn.word, card, hand))
        move = await bot.move(view, rng, [memory])
        leaned |= bool(move.reason and move.reason.remembered)
        game = game.apply(PERSON, Play(turn.number, card)).apply(BOT, move.action)
    return game.won, picks, leaned


async def career(roster: Roster, deck: Deck, person: Person, games: int) -> list[list[bool]]:
    """For each game, whether it was won without memory and with it."""
    memory: list[PastPick] = []
    wins = []
    for game in range(games):
        seed = f"{person.name} {game}"
        remembering, picks, leaned = await play(roster, deck, person, memory, seed)
        forgetful = (await play(roster, deck, person, [], seed))[0] if leaned else remembering
        memory += picks
        wins.append([forgetful, remembering])
    return wins


async def main() -> None:
    kinds = ["no quirks", "steady", "steady, two swaps"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deck", default="color")
    parser.add_argument("--players", type=int, default=300)
    parser.add_argument("--kind", choices=kinds, action="append")
    args = parser.parse_args()
    deck, roster, rows = load_deck(args.deck), Roster(), []
    players = range(args.players)
    for kind in args.kind or kinds:
        people = [person_of(kind, deck, player) for player in players]
        wins = np.array([await career(roster, deck, p, 2 * GAMES_TO_LEARN) for p in people])
        for games, part in zip(["1-10", "11-20"], np.split(wins, 2, axis=1), strict=True):
            without, with_ = (over_clusters(players, rate, PROPORTION) for rate in part.mean(1).T)
            rows.append(
                [kind, games, number(without), number(with_), with_interval(with_ - without, "+")]
            )
    await roster.close()
    header = ["Player", "Games", "No memory", "Memory", "Gain"]
    terminal.show([Table(f"Win rate, {args.players} players, {deck.noun}", header, rows, 2)])


if __name__ == "__main__":
    asyncio.run(main())
