"""`matchme survey`: gather people's picks for a word list."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from matchme.cli.common import DbOption, friendly_errors

if TYPE_CHECKING:
    import sqlalchemy as sa

    from matchme.surveys.results import Progress

_SHOWN = 3

_Id = Annotated[str, typer.Argument(metavar="ID", help="The survey's id, or its link.")]
_Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class _CreatesByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "--help"):
            args = ["create", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_CreatesByDefault,
    no_args_is_help=True,
    help="Gather people's picks for a word list: `matchme survey WORDS` gives a link.",
)


@app.command()
def create(
    words: Annotated[
        Path, typer.Argument(help="One word a line, or CSV or xlsx with `word` and maybe `hand`.")
    ],
    deck: Annotated[str, typer.Option(help="color, shape or a deck's folder.")] = "color",
    language: Annotated[str, typer.Option(help="That of the words.")] = "en",
    title: Annotated[str | None, typer.Option(help="Shown above the consent text.")] = None,
    consent: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your consent text, in plain text.")
    ] = None,
    instruction: Annotated[
        Literal["own", "others"],
        typer.Option(help="Pick what comes to mind (own), or what others will pick."),
    ] = "own",
    hand: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The cards on offer.", show_default="all")
    ] = None,
    words_each: Annotated[
        int | None,
        typer.Option(metavar="N", help="Words for one person.", show_default="all, up to 100"),
    ] = None,
    id_parameter: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Admit only links with a participant id of this name."),
    ] = None,
    completion_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where to send those who finish.")
    ] = None,
    db: DbOption = None,
    as_json: _Json = False,
) -> None:
    """Make a survey and print its link. `matchme serve` on the same database serves it."""
    from matchme.decks import Catalog
    from matchme.languages import shipped_languages
    from matchme.surveys.design import design_survey
    from matchme.surveys.storage import create_survey
    from matchme.surveys.word_list import read_text, read_word_list

    with friendly_errors():
        base, local_only = _server_address()
        catalog = Catalog()
        edition = catalog.deck(catalog.add(deck), language)
        listed = read_word_list(words, edition)
        design = design_survey(
            edition,
            [catalog.deck(edition.id, each) for each in shipped_languages()],
            listed.words,
            hand=None if hand is None else hand.split(","),
            words_each=words_each,
            instruction=instruction,
            title=title,
            consent=read_text(consent) if consent else None,
            id_parameter=id_parameter,
            completion_url=completion_url,
        )
        with _writing(db) as connection:
            survey_id = create_survey(connection, design, edition, listed.words)
    url = f"{base}/survey/{survey_id}"
    notes = [
        f"Survey {survey_id} has {_some([word.text for word in listed.words])}. "
        f"Each participant gets {design.words_each:,}."
    ]
    if listed.repeats:
        notes.append(f"Left out as repeats: {_some(listed.repeats)}.")
    if not consent:
        notes.append("Participants see a general notice. Give your own with --consent FILE.")
    if local_only:
        notes.append("Only this machine can open the link. For others, set MATCHME_PUBLIC_URL.")
    typer.echo("\n".join([*notes, "While `matchme serve` runs, the link is:"]), err=True)
    typer.echo(json.dumps({"survey_id": survey_id, "url": url}) if as_json else url)


@app.command()
def progress(survey: _Id, db: DbOption = None, as_json: _Json = False) -> None:
    """Show how many have taken part, and how many answers the words have."""
    from matchme.surveys.results import progress_of

    with _reading(db) as connection:
        found = progress_of(connection, _id_in(survey))
    typer.echo(json.dumps(asdict(found)) if as_json else _described(found))


@app.command("list")
def list_surveys(db: DbOption = None, as_json: _Json = False) -> None:
    """Show the progress of every survey."""
    from matchme.surveys.results import progress_of
    from matchme.surveys.storage import survey_ids

    with _reading(db) as connection:
        found = [progress_of(connection, survey_id) for survey_id in survey_ids(connection)]
    if as_json:
        typer.echo(json.dumps([asdict(each) for each in found]))
    else:
        typer.echo("\n\n".join(map(_described, found)) or "There are no surveys.")


@app.command()
def close(survey: _Id, db: DbOption = None) -> None:
    """Take no more answers. Those that were given stay."""
    from matchme.surveys.storage import close_survey, find_survey

    # Read first, so that a mistyped --db makes no new database.
    with _reading(db) as connection:
        survey_id = find_survey(connection, _id_in(survey)).id
    with friendly_errors(), _writing(db) as connection:
        close_survey(connection, survey_id)
    progress(survey_id, db)


@app.command()
def export(
    survey: _Id,
    file: Annotated[Path, typer.Argument(help="Its name ends in .csv, .tsv, .jsonl or .xlsx.")],
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help="Leave out those who stopped early.")
    ] = False,
    db: DbOption = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file even if that loses what it holds.")
    ] = False,
) -> None:
    """Save this survey's answers, with their times, as a pick log for matchme-eval."""
    from matchme.cli.export import write_export
    from matchme.surveys.results import COLUMNS, answer_rows

    with _reading(db) as connection:
        rows = answer_rows(connection, _id_in(survey), finished_only)
        count = write_export(file, COLUMNS, rows, force, db)
    typer.echo(f"Wrote {count:,} pick{'' if count == 1 else 's'} to {file}.")


@contextmanager
def _reading(db: str | None) -> Iterator["sa.Connection"]:
    from matchme.tables.storage.database import reading_database

    with friendly_errors(), reading_database(db) as connection:
        yield connection


@contextmanager
def _writing(db: str | None) -> Iterator["sa.Connection"]:
    from sqlalchemy.exc import DBAPIError

    from matchme.tables.errors import BadDatabase
    from matchme.tables.storage.database import cause_of, open_database

    engine = open_database(db)
    try:
        with engine.begin() as connection:
            yield connection
    except DBAPIError as error:
        raise BadDatabase(f"Cannot write to the database: {cause_of(error)}") from None
    finally:
        engine.dispose()


def _server_address() -> tuple[str, bool]:
    """The address by the MATCHME_* variables, and whether only this machine can open it."""
    from starlette.datastructures import URL

    from matchme.api.routes.invites import public_base
    from matchme.api.server.hosts import is_this_machine, listening_url
    from matchme.api.server.settings import read_settings

    settings = read_settings()
    base = public_base(URL(listening_url(settings.host, settings.port)), settings)
    return str(base), is_this_machine(base.hostname or "")


def _id_in(id_or_link: str) -> str:
    return id_or_link.strip().partition("?")[0].rstrip("/").rpartition("/")[2]


def _some(words: list[str]) -> str:
    first = ", ".join(words[:_SHOWN]) + (", ..." if len(words) > _SHOWN else "")
    return f"{len(words):,} word{'' if len(words) == 1 else 's'} ({first})"


def _described(progress: "Progress") -> str:
    p = progress
    pace = "" if p.median_minutes is None else f", in a median of {p.median_minutes} minutes"
    return (
        f"{p.survey_id} ({'open' if p.open else 'closed'}){f': {p.title}' if p.title else ''}\n"
        f"Participants: {p.participants:,} began and {p.finished:,} finished{pace}\n"
        f"Words:        {p.words:,}, and {p.words_each:,} for each participant\n"
        f"Answers:      {p.answers:,}, from {p.fewest_answers:,} to {p.most_answers:,} for a word"
    )
