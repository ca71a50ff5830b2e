"""What the terminal game shows. People's words are always `Text`, never markup."""

import time
from collections.abc import Iterable, Sequence

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding
from rich.status import Status
from rich.text import Text

from matchme.cli.terminal.cards import card_text, explain, grid, name_text
from matchme.game.actions import Redraw
from matchme.game.cards import Deck
from matchme.game.text import fold
from matchme.game.view import PublicView, RevealedTurn, SeatView
from matchme.languages.messages import Messages
from matchme.teammates.bot import Reason
from matchme.teammates.bot.characters import character_named

_SUSPENSE_SECONDS = 0.7


class Quit(Exception):
    """The person has left."""


class Screen:
    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.messages = Messages(deck.language.id, "terminal")
        self.console = Console(highlight=False, markup=False, emoji=False)
        self._turn = 0
        self._record: list[bool] = []

    def tell(self, key: str, style: str | None = None, **params: object) -> None:
        self.console.print(self.messages(key, **params), style=style)

    def welcome(self, turns: int) -> None:
        self.console.print()
        self.tell("title", "bold")
        self.tell("welcome", noun=self.deck.noun, turns=turns)
        self.tell("welcome.help", "dim", quit=self.messages("command.quit"))

    def introduce(self, bots: Sequence[str]) -> None:
        rows = grid(2)
        for name in bots:
            if character := character_named(name):
                cards = [self.deck.card(card).name for card in character.liked_cards(self.deck)]
                about = character.about(self.deck.language)
                rows.add_row(
                    name_text(name), Text(self.messages("character", about=about, cards=cards))
                )
        self.console.print(Padding(rows, (1, 0, 0, 0), expand=False))

    def show(self, view: SeatView, note: str | None, downloaded: int | None) -> None:
        table = view.table
        if table.turn != self._turn:
            self._turn = table.turn
            self.console.print()
            title = self.messages("turn", turn=table.turn, turns=table.turns, level=table.level)
            self.console.rule(Text(title))
            if downloaded is not None:
                self.tell("downloading", "dim", percent=f"{downloaded}%")
        if table.word is None:
            self._show_lead(view)
            return
        self._show_word(view)
        if note:
            self.tell(f"note.{note}", "yellow", name=table.names[table.leader])
        self._list(card_text(self.deck.card(card)) for card in view.mine.hand)

    def ask(self, view: SeatView) -> str:
        step = "card" if view.table.word is not None else "choice" if view.mine.choices else "word"
        question = self.messages(f"ask.{step}")
        if Redraw(view.table.turn) in view.mine.legal_actions:
            redraw = self.messages("command.redraw")
            question = self.messages("ask.or_redraw", question=question, redraw=redraw)
        return self._input(f"{question}: ")

    def refuse(self, sentence: str) -> None:
        self.console.print(sentence, style="yellow")

    def waiting(self) -> Status:
        return self.console.status(Text(self.messages("waiting.bots")))

    def reveal(self, table: PublicView, reasons: Sequence[Sequence[Reason | None]]) -> None:
        assert table.result
        self._turn = 0
        self._record.append(table.result.won)
        self.console.print()
        self.console.rule(Text(self.messages("reveal")))
        for turn, why in zip(table.result.turns, reasons, strict=True):
            if self.console.is_terminal:
                time.sleep(_SUSPENSE_SECONDS)
            self._reveal_turn(turn, table.names, why)
        verdict, style = ("won", "bold green") if table.result.won else ("lost", "bold")
        score = self.messages(
            "score",
            matched=sum(turn.matched for turn in table.result.turns),
            turns=table.turns,
            won=sum(self._record),
            games=len(self._record),
        )
        self.console.print(Text.assemble((self.messages(verdict), style), " ", score))

    def wants_more(self) -> bool:
        return fold(self._input(f"{self.messages('ask.again')} ")) in self.messages("yes").split()

    def _show_lead(self, view: SeatView) -> None:
        table = view.table
        self.tell("you_lead")
        hand = Text(" ").join(card_text(self.deck.card(card)) for card in view.mine.hand)
        self.console.print(hand, end="\n\n")
        if view.mine.choices:
            self.tell("which_word")
            self._list(Text(card.topic(table.level).text, "bold") for card in view.mine.choices)
            return
        self.console.print(Text.assemble(self.messages("topic"), (table.topic or "", "bold")))
        instruction = f"instruction.{table.special}" if table.special else "instruction"
        self.tell(instruction, noun=self.deck.noun)
        if table.special == "player":
            self._list(map(name_text, table.names))

    def _show_word(self, view: SeatView) -> None:
        table = view.table
        speaker = "said.you" if table.leader == view.mine.seat else "said.other"
        who = self.messages(speaker, name=table.names[table.leader])
        if table.topic and table.topic != table.word:
            who = self.messages("said.topic", who=who, topic=table.topic)
        word = Text(f" {table.word} ", "bold reverse")
        if table.special == "player":
            word = name_text(table.word or "")
        self.console.print(Text.assemble(f"\n{who}:  ", word, "\n"))

    def _reveal_turn(
        self, turn: RevealedTurn, names: Sequence[str], reasons: Sequence[Reason | None]
    ) -> None:
        verdict, style = ("match", "green") if turn.matched else ("miss", "red")
        mark = (self.messages(verdict), style)
        self.console.print(Text.assemble(mark, "  ", (turn.word, "bold")))
        rows = grid(3)
        for name, pick, reason in zip(names, turn.picks, reasons, strict=True):
            why = Text(self._reason(reason) if reason else "", "dim")
            rows.add_row(name_text(name), card_text(self.deck.card(pick)), why)
        self.console.print(Padding(rows, (0, 0, 1, 2), expand=False))

    def _reason(self, reason: Reason) -> str:
        messages, percent = self.messages, f"{reason.confidence:.0%}"
        gone = {"reason.spent": reason.spent, "reason.undealt": reason.undealt}
        parts = [messages(key, card=self.deck.card(c).name) for key, c in gone.items() if c]
        # How sure it was of a second choice would mislead.
        if not parts and reason.runner_up:
            runner_up = self.deck.card(reason.runner_up).name
            parts.append(messages("reason.sure_else", percent=percent, card=runner_up))
        elif not parts:
            parts.append(messages("reason.sure", percent=percent))
        parts.append(
            explain(messages, reason.source, reason.leaned_on, reason.text, reason.fallback)
        )
        swayed = {"reason.taste": reason.taste, "reason.remembered": reason.remembered}
        parts += [messages(key) for key, did in swayed.items() if did]
        return messages("reason.separator").join(parts)

    def _list(self, items: Iterable[Text]) -> None:
        numbered = [Text.assemble((f"{n:>2} ", "dim"), item) for n, item in enumerate(items, 1)]
        self.console.print(Columns(numbered, padding=(0, 2)))

    def _input(self, prompt: str) -> str:
        try:
            typed = input(prompt)
        except (EOFError, KeyboardInterrupt):
            self.console.print()
            raise Quit from None
        if fold(typed) in ("/q", "/quit", self.messages("command.quit")):
            raise Quit
        return typed
