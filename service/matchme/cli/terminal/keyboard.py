"""What a typed line means at this point of the turn."""

from matchme.game.actions import Action, Choose, Play, Redraw, Say
from matchme.game.text import fold
from matchme.game.view import SeatView
from matchme.languages.messages import Messages


class Mistyped(Exception):
    """Its text says what to type instead."""


def read_action(typed: str, view: SeatView, messages: Messages) -> Action:
    table, mine, folded = view.table, view.mine, fold(typed)
    if folded in ("/r", "/redraw", messages("command.redraw")):
        if Redraw(table.turn) not in mine.legal_actions:
            raise Mistyped(messages("mistake.redraw"))
        return Redraw(table.turn)
    # A misspelt command must not become the turn's word. A lone slash is a symbol.
    if folded.startswith("/") and folded[1:].isalpha():
        commands = [messages("command.redraw"), messages("command.quit")]
        raise Mistyped(messages("mistake.command", commands=commands))
    if table.word is not None:
        named = view.deck.find_card(typed.strip())
        if card := _numbered(folded, mine.hand) or (named and named.id):
            return Play(table.turn, card)
        raise Mistyped(messages("mistake.card", cards=len(mine.hand)))
    if not mine.choices:
        name = _numbered(folded, table.names) if table.special == "player" else None
        return Say(table.turn, name or typed)
    for index, subject in enumerate(mine.choices):
        if folded in (str(index + 1), fold(subject.topic(table.level).text)):
            return Choose(table.turn, index)
    raise Mistyped(messages("mistake.choice"))


def _numbered(typed: str, items: tuple[str, ...]) -> str | None:
    return {str(number): item for number, item in enumerate(items, 1)}.get(typed)
