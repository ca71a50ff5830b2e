"""`matchme play`: a game in the terminal."""

from datetime import date
from typing import Annotated

import typer

from matchme.cli.common import (
    DbOption,
    DeckOption,
    LanguageOption,
    TeammateOption,
    friendly_errors,
)
from matchme.game.cards import ClueMode, Side
from matchme.game.errors import InvalidOptions
from matchme.game.options import TURNS, agree_options, check_seat_count
from matchme.game.text import fold


def play(
    deck: DeckOption = "color",
    bots: Annotated[int, typer.Option(help="1 to 5.")] = 2,
    language: LanguageOption = "en",
    daily: Annotated[
        bool, typer.Option("--daily", help="Today's game: the same hand and words for everyone.")
    ] = False,
    teammate: TeammateOption = "default",
    easy: Annotated[bool, typer.Option("--easy", help="Bots have no tastes of their own.")] = False,
    human_like: Annotated[
        bool, typer.Option("--human-like", help="Bots vary as people do. Much harder.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="Bots remember each name's picks.")] = None,
    clue_mode: Annotated[
        ClueMode | None, typer.Option(help="Think of a word, or select one of two topics.")
    ] = None,
    side: Annotated[Side, typer.Option(help="Of the shape subject cards.")] = "regular",
    level: Annotated[int | None, typer.Option(help="One level for every turn.")] = None,
    hand_size: int | None = None,
    turns: int = TURNS,
    removed: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The cards that are out.")
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(help="A topic of your own. Repeat it for more.")
    ] = None,
    guest: Annotated[bool, typer.Option("--guest", help="Play without being remembered.")] = False,
    forget_me: Annotated[
        bool, typer.Option("--forget-me", help="Erase what bots remember of you, and stop.")
    ] = False,
    db: DbOption = None,
) -> None:
    """Play with bots in the terminal."""
    from matchme.cli.terminal.solo import Seating, solo_table
    from matchme.decks import Catalog
    from matchme.library.asking import card_names

    with friendly_errors():
        catalog = Catalog()
        edition = catalog.deck(catalog.add(deck), language)
    with friendly_errors(edition.language.id):
        check_seat_count(1 + bots)
        options = agree_options(
            edition,
            clue_mode=clue_mode,
            side=side,
            level=level,
            hand_size=hand_size,
            turns=turns,
            subjects=[[text] for text in topic or ()],
            removed=card_names(removed),
        )
        if daily and options != agree_options(edition):
            sentence = "The daily game is the same for everyone, so it takes no variant."
            raise InvalidOptions(sentence, reason="daily_options")
        key = None if guest and not forget_me else _player_key(name or "")
        you = edition.language.you[0] if name is None else name
        seating = Seating(you, key, bots, teammate, human_like, characters=not easy)
        with solo_table(catalog, edition, seating, db) as table:
            if forget_me:
                table.forget_player()
            elif daily:
                table.play_daily(date.today())
            else:
                table.play(options)


def _player_key(name: str) -> str | None:
    """One for each name on this computer. None if there is nowhere to keep the secret."""
    import secrets

    from platformdirs import user_data_path

    file = user_data_path("matchme") / "player-key"
    try:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600)
            file.write_text(secrets.token_hex(24))
        return f"{file.read_text().strip()} {fold(name)}"
    except OSError:
        return None
