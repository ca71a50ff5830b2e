"""`matchme play`: a game in the terminal."""

from typing import Annotated

import typer

from matchme.cli.common import DbOption, DeckOption, TeammateOption, friendly_errors
from matchme.game.cards import ClueMode, Side


def play(
    deck: DeckOption = "color",
    bots: Annotated[int, typer.Option(help="1 to 5.")] = 2,
    teammate: TeammateOption = "default",
    human_like: Annotated[
        bool, typer.Option("--human-like", help="Bots vary as people do. Much harder.")
    ] = False,
    name: str = "You",
    clue_mode: Annotated[
        ClueMode | None, typer.Option(help="Think of a word, or select one of two topics.")
    ] = None,
    side: Annotated[Side, typer.Option(help="Of the shape subject cards.")] = "regular",
    level: Annotated[int | None, typer.Option(help="One level for every turn.")] = None,
    hand_size: int | None = None,
    turns: int = 5,
    topic: Annotated[
        list[str] | None, typer.Option(help="A topic of your own. Repeat it for more.")
    ] = None,
    db: DbOption = None,
) -> None:
    """Play with bots in the terminal."""
    from matchme.cli.terminal.solo import play_solo
    from matchme.decks import load_deck
    from matchme.game.options import agree_options

    with friendly_errors():
        options = agree_options(
            load_deck(deck),
            clue_mode=clue_mode,
            side=side,
            level=level,
            hand_size=hand_size,
            turns=turns,
            subjects=[[text] for text in topic or ()],
        )
        play_solo(options, name, bots, teammate, human_like, db)
