"""`matchme pick` and `matchme clue`: ask a teammate outside any game."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any

import typer

import matchme
from matchme.cli.common import (
    DeckOption,
    HandOption,
    JsonOption,
    LanguageOption,
    TeammateOption,
    friendly_errors,
)
from matchme.game.cards import Deck


def pick(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="Quote a phrase.")],
    deck: DeckOption = "color",
    hand: HandOption = None,
    topic: Annotated[str | None, typer.Option(help="Settles a word with two senses.")] = None,
    language: LanguageOption = "en",
    teammate: TeammateOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Show the card that a teammate would play for each word."""
    with _asking(deck, language) as edition:
        suggestions = matchme.pick_all(words, edition, hand=hand, topic=topic, teammate=teammate)
    if as_json:
        _print_json("suggestions", suggestions)
    else:
        from matchme.cli.terminal.answers import print_picks

        print_picks(edition, suggestions)


def clue(
    topic: Annotated[str, typer.Argument(help='Such as "Dog breeds".')],
    deck: DeckOption = "color",
    hand: HandOption = None,
    count: Annotated[int, typer.Option(help="How many clues, at most.")] = 5,
    language: LanguageOption = "en",
    teammate: TeammateOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Show examples of a topic that would make good clues, best first."""
    with _asking(deck, language) as edition:
        clues = matchme.clues(topic, edition, hand=hand, count=count, teammate=teammate)
    if as_json:
        _print_json("clues", clues)
    else:
        from matchme.cli.terminal.answers import print_clues

        print_clues(edition, clues)


@contextmanager
def _asking(deck: str, language: str) -> Iterator[Deck]:
    with friendly_errors():
        edition = matchme.load_deck(deck, language)
    with friendly_errors(edition.language.id):
        try:
            yield edition
        finally:
            matchme.close()


def _print_json(name: str, answers: Sequence[Any]) -> None:
    typer.echo(json.dumps({name: [asdict(answer) for answer in answers]}))
