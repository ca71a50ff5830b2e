"""What follows the reveal of a daily game."""

from itertools import islice

from rich.text import Text

from matchme.cli.terminal.cards import card_text, grid
from matchme.cli.terminal.screen import Screen
from matchme.tables.daily import DailyResult

_CARDS_SHOWN = 3


def show_daily_result(screen: Screen, result: DailyResult) -> None:
    screen.console.print()
    screen.console.rule(Text(screen.messages("daily.crowd")))
    rows = grid(3)
    for turn in result.turns:
        shares = Text("  ").join(
            Text.assemble(card_text(screen.deck.card(card)), f" {probability:.0%}")
            for card, probability in islice(turn.probabilities.items(), _CARDS_SHOWN)
            if probability >= 0.01
        )
        source = screen.messages(f"daily.{turn.source}", players=turn.players)
        rows.add_row(Text(turn.word, "bold"), shares, Text(source, "dim"))
    screen.console.print(rows)
    screen.console.print()
    if result.streak:
        screen.tell("daily.streak", streak=result.streak)
    screen.console.print(result.share)
