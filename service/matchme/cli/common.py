"""What the commands share."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

import matchme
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
DeckOption = Annotated[str, typer.Option(help="color, shape, or the folder of your own deck.")]
LanguageOption = Annotated[str, typer.Option(help="en, ja or es.")]
HandOption = Annotated[
    str | None, typer.Option(metavar="A,B,C", help="Choose among these cards only.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TeammateOption = Annotated[
    str,
    typer.Option(
        metavar="SPEC", help="default, random, similarity:MODEL, llm:MODEL or hybrid:MODEL."
    ),
]


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"matchme {matchme.__version__}")
        raise typer.Exit


VersionOption = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version."),
]


def utf8_output() -> None:
    """Windows gives a redirected stream a code page, which has no "✓" and no 香蕉."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def friendly_errors(language: str = "en") -> Iterator[None]:
    try:
        yield
    except (Refusal, OSError) as error:
        from matchme.languages.messages import Messages, word_refusal

        sentence = str(error)
        # For a teammate that is set up wrongly, only the refusal's own sentence names the cause.
        if isinstance(error, Refusal) and "teammate" not in error.code:
            sentence = word_refusal(error, language)
        typer.echo(Messages(language, "terminal")("error", sentence=sentence), err=True)
        raise typer.Exit(1) from None
