"""What the commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from matchme.game.errors import Refusal

DbOption = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="MATCHME_DB",
        metavar="URL",
        help="sqlite:///games.db or postgresql://... By default, a file in your data directory.",
    ),
]
DeckOption = Annotated[str, typer.Option(help="color or shape.")]
TeammateOption = Annotated[
    str, typer.Option(metavar="SPEC", help="default, random, similarity:MODEL or llm:MODEL.")
]


@contextmanager
def friendly_errors() -> Iterator[None]:
    try:
        yield
    except (Refusal, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None
