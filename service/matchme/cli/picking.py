"""The work behind `matchme pick`."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from matchme.cli.cards import card_text, explain
from matchme.game.cards import Deck
from matchme.game.text import clean_text
from matchme.teammates.roster import started_roster
from matchme.teammates.suggestions import Suggestion, suggest


async def ask(
    spec: str, deck: Deck, words: Sequence[str], hand: Sequence[str] | None, topic: str | None
) -> list[Suggestion]:
    async with started_roster([spec]) as roster:
        return await suggest(roster.teammate(spec), deck, words, hand, topic)


def print_json(suggestions: list[Suggestion]) -> None:
    typer.echo(json.dumps({"suggestions": [asdict(suggestion) for suggestion in suggestions]}))


def print_table(deck: Deck, suggestions: list[Suggestion]) -> None:
    table = Table("Word", "Pick", "Sure", "Runner-up", "Why", box=None)
    for found in suggestions:
        others = [(card, p) for card, p in found.probabilities.items() if card != found.pick]
        table.add_row(
            Text(clean_text(found.word)),
            card_text(deck.card(found.pick)),
            f"{found.probabilities[found.pick]:.0%}",
            f"{deck.card(others[0][0]).name} {others[0][1]:.0%}" if others else "",
            Text(explain(found.source, found.leaned_on, found.reason, found.fallback)),
        )
    Console().print(table)
