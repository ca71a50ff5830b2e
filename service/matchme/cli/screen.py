"""What the terminal game shows. People's words are always `Text`, never markup."""

import time
from collections.abc import Iterable, Sequence

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding
from rich.status import Status
from rich.table import Table
from rich.text import Text

from matchme.cli.cards import card_text, explain
from matchme.game.actions import Redraw
from matchme.game.cards import Deck
from matchme.game.view import PublicView, RevealedTurn, SeatView
from matchme.teammates.bot import Reason

_SUSPENSE_SECONDS = 0.7
_INSTRUCTIONS = {
    None: "Say a word that fits. It may not name a {noun}.",
    "humming": "Name a tune that you would hum.",
    "symbol": "Type a symbol, such as + or ?",
    "player": "Name one of the players.",
}


class Quit(Exception):
    """The person has left."""


class Screen:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._turn = 0
        self._record: list[bool] = []

    def welcome(self, turns: int) -> None:
        self._console.print("\nMatch Me!", style="bold")
        self._console.print(
            f"Each turn has a word. Play the {self._deck.noun} that you think everyone will play. "
            f"A played card is gone, and you win only if all {turns} turns match."
        )
        self._console.print("/quit leaves. Finished games' picks are kept for export.", style="dim")

    def show(self, view: SeatView, downloaded: int | None) -> None:
        table, say = view.table, self._console.print
        if table.turn != self._turn:
            self._turn = table.turn
            say()
            self._console.rule(Text(f"Turn {table.turn} of {table.turns} · level {table.level}"))
            if downloaded is not None:
                say(f"The bots' encoder is downloading ({downloaded}%). Play on.", style="dim")
        if table.word is not None:
            self._show_word(view)
            self._list(card_text(self._deck.card(card)) for card in view.mine.hand)
            return
        hand = Text(" ").join(card_text(self._deck.card(card)) for card in view.mine.hand)
        say(Text.assemble("You lead. Your hand:\n", hand, "\n"))
        if view.mine.choices:
            say("Which word will everyone match?")
            self._list(Text(card.topic(table.level).text, "bold") for card in view.mine.choices)
            return
        say(Text.assemble("Topic: ", (table.topic or "", "bold")))
        say(_INSTRUCTIONS[table.special].format(noun=self._deck.noun))
        if table.special == "player":
            self._list(map(Text, table.names))

    def ask(self, view: SeatView) -> str:
        if view.table.word is not None:
            return self._input("Your card: ")
        redraw = " (or /redraw)" if Redraw(view.table.turn) in view.mine.legal_actions else ""
        return self._input(f"Your {'choice' if view.mine.choices else 'word'}{redraw}: ")

    def refuse(self, sentence: str) -> None:
        self._console.print(sentence, style="yellow")

    def waiting(self) -> Status:
        return self._console.status("The bots are thinking")

    def reveal(self, table: PublicView, reasons: Sequence[Sequence[Reason | None]]) -> None:
        assert table.result
        self._turn = 0
        self._record.append(table.result.won)
        self._console.print()
        self._console.rule("The reveal")
        for turn, why in zip(table.result.turns, reasons, strict=True):
            if self._console.is_terminal:
                time.sleep(_SUSPENSE_SECONDS)
            self._reveal_turn(turn, table.names, why)
        matched = sum(turn.matched for turn in table.result.turns)
        verdict = ("You all win!", "bold green") if table.result.won else ("No win.", "bold")
        record = f"Won {sum(self._record)} of {len(self._record)}."
        self._console.print(
            Text.assemble(verdict, f" {matched} of {table.turns} turns matched. {record}")
        )

    def wants_more(self) -> bool:
        return self._input("Play again? [y/N] ").strip().lower() in ("y", "yes")

    def _show_word(self, view: SeatView) -> None:
        table = view.table
        who = (
            "Your word" if table.leader == view.mine.seat else f"{table.names[table.leader]}'s word"
        )
        topic = "" if table.topic == table.word else f" for {table.topic}"
        word = (f" {table.word} ", "bold reverse")
        self._console.print(Text.assemble(f"\n{who}{topic}:  ", word, "\n"))

    def _reveal_turn(
        self, turn: RevealedTurn, names: Sequence[str], reasons: Sequence[Reason | None]
    ) -> None:
        mark = ("✓ match  ", "green") if turn.matched else ("✗ miss   ", "red")
        self._console.print(Text.assemble(mark, (turn.word, "bold")))
        rows = Table.grid(padding=(0, 2))
        for name, pick, reason in zip(names, turn.picks, reasons, strict=True):
            rows.add_row(Text(name), card_text(self._deck.card(pick)), self._reason(reason))
        self._console.print(Padding(rows, (0, 0, 1, 2), expand=False))

    def _reason(self, reason: Reason | None) -> Text:
        if reason is None:
            return Text()
        runner_up = f", else {self._deck.card(reason.runner_up).name}" if reason.runner_up else ""
        why = explain(reason.source, reason.leaned_on, reason.text, reason.fallback)
        return Text(f"{reason.confidence:.0%} sure{runner_up}; {why}", "dim")

    def _list(self, items: Iterable[Text]) -> None:
        numbered = [Text.assemble((f"{n:>2} ", "dim"), item) for n, item in enumerate(items, 1)]
        self._console.print(Columns(numbered, padding=(0, 2)))

    def _input(self, prompt: str) -> str:
        try:
            typed = input(prompt)
        except (EOFError, KeyboardInterrupt):
            self._console.print()
            raise Quit from None
        if typed.strip().lower() in ("/q", "/quit"):
            raise Quit
        return typed
