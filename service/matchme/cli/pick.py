"""`matchme pick`: ask a teammate about words."""

from typing import Annotated

import typer

from matchme.cli.common import DeckOption, TeammateOption, friendly_errors


def pick(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="Quote a phrase.")],
    deck: DeckOption = "color",
    hand: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="Choose among these cards only.")
    ] = None,
    topic: Annotated[str | None, typer.Option(help="Settles a word with two senses.")] = None,
    teammate: TeammateOption = "default",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show the card that a teammate would play for each word."""
    import asyncio

    from matchme.cli.picking import ask, print_json, print_table
    from matchme.decks import load_deck

    with friendly_errors():
        edition = load_deck(deck)
        cards = None if hand is None else [name for name in hand.split(",") if name.strip()]
        suggestions = asyncio.run(ask(teammate, edition, words, cards, topic))
    if as_json:
        print_json(suggestions)
    else:
        print_table(edition, suggestions)
