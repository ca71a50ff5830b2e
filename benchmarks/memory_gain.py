"""Does a bot's memory help a player with steady quirks, without hurting one who has none?

Simulated people play solo games on the real engine. Each game is played twice from the same deal
and the same draws: with a bot that remembers the earlier games, and with one that does not.
"""

import argparse
import asyncio
from random import Random

import numpy as np
from simulated_people import Person, play

from matchme.decks import load_deck
from matchme.game.cards import Deck
from matchme.teammates.memory import PastPick
from matchme.teammates.roster import Roster
from matchme_eval.metrics.estimates import over_clusters
from matchme_eval.report import terminal
from matchme_eval.report.tables import Table, with_interval

GAMES_TO_LEARN = 10


def person_of(kind: str, deck: Deck, number: int) -> Person:
    cards = Random(number).sample(deck.card_ids, 4)
    swaps = {cards[0]: cards[1], cards[2]: cards[3]} if "swaps" in kind else {}
    return Person(str(number), kind != "no quirks", swaps)


async def career(roster: Roster, deck: Deck, person: Person, games: int) -> list[list[bool]]:
    """For each game, whether it was won without memory and with it."""
    memory: list[PastPick] = []
    wins = []
    for game in range(games):
        seed, bot = f"{person.name} {game}", roster.bot("default", memories=[memory])
        remembering = forgetful = await play(roster, deck, person, [bot], seed)
        if any(reason.remembered for reason in remembering.reasons):
            forgetful = await play(roster, deck, person, [roster.bot("default")], seed)
        memory += remembering.picks
        wins.append([forgetful.game.won, remembering.game.won])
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
            without, with_ = part.mean(1).T
            gain = over_clusters(players, with_ - without, (-1, 1))
            rates = [f"{without.mean():.3f}", f"{with_.mean():.3f}"]
            rows.append([kind, games, *rates, with_interval(gain, "+")])
    await roster.close()
    header = ["Player", "Games", "No memory", "Memory", "Gain"]
    terminal.show([Table(f"Win rate, {args.players} players, {deck.noun}", header, rows, 2)])


if __name__ == "__main__":
    asyncio.run(main())
