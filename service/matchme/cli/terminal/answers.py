"""The tables that `matchme pick` and `matchme clue` print."""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from matchme.cli.terminal.cards import card_text, explain
from matchme.game.cards import Deck
from matchme.game.text import clean_text
from matchme.languages.messages import Messages
from matchme.teammates.interface import Clue
from matchme.teammates.suggestions import Suggestion


def print_picks(deck: Deck, suggestions: list[Suggestion]) -> None:
    messages = Messages(deck.language.id, "terminal")
    table = _table(messages, "word", "pick", "sure", "runner_up", "why")
    for found in suggestions:
        others = [(card, p) for card, p in found.probabilities.items() if card != found.pick]
        table.add_row(
            Text(clean_text(found.word)),
            card_text(deck.card(found.pick)),
            f"{found.probabilities[found.pick]:.0%}",
            Text(f"{deck.card(others[0][0]).name} {others[0][1]:.0%}" if others else ""),
            Text(explain(messages, found.source, found.leaned_on, found.reason, found.fallback)),
        )
    Console().print(table)


def print_clues(deck: Deck, clues: list[Clue]) -> None:
    messages = Messages(deck.language.id, "terminal")
    table = _table(messages, "clue", "card", "sure")
    for clue in clues:
        table.add_row(Text(clue.word), card_text(deck.card(clue.card)), f"{clue.confidence:.0%}")
    Console().print(table if clues else Text(messages("no_clues")))


def _table(messages: Messages, *columns: str) -> Table:
    headings = (messages(f"column.{column}") for column in columns)
    return Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
