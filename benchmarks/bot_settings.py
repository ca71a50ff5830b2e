"""How often a simulated person wins with two bots in each setting, on the same deals."""

import argparse
import asyncio

import numpy as np
from simulated_people import Person, play

from matchme.decks import load_deck
from matchme.teammates.bot.characters import CHARACTERS
from matchme.teammates.roster import started_roster
from matchme_eval.metrics.estimates import UNIT_INTERVAL, over_clusters
from matchme_eval.report import terminal
from matchme_eval.report.tables import Table, with_interval

# Whether the bots have characters, and whether they are human-like.
SETTINGS = {
    "Easy": (False, False),
    "Characters": (True, False),
    "Human-like": (True, True),
    "Human-like, no characters": (False, True),
}


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--bots", type=int, default=2)
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    decks = [load_deck(deck, args.language) for deck in ("color", "shape")]
    seeds, rows = range(args.games), []
    async with started_roster([]) as roster:
        for setting, (characters, human_like) in SETTINGS.items():
            bots = [
                roster.bot("default", human_like, character=character if characters else None)
                for character in CHARACTERS[: args.bots]
            ]
            rows.append([setting])
            for deck in decks:
                played = [await play(roster, deck, Person("Ann"), bots, str(n)) for n in seeds]
                wins = np.array([each.game.won for each in played], float)
                tipped = np.mean([reason.taste for each in played for reason in each.reasons])
                rows[-1] += [
                    with_interval(over_clusters(seeds, wins, UNIT_INTERVAL)),
                    f"{tipped:.1%}",
                ]
    header = ["Setting", *(f"{d.noun}: {what}" for d in decks for what in ("wins", "by taste"))]
    terminal.show([Table(f"{args.games} games with {args.bots} bots", header, rows, 1)])


if __name__ == "__main__":
    asyncio.run(main())
