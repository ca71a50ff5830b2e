"""The `matchme-eval` command. Each command imports what it needs, to keep `--help` quick."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from matchme.cli.common import VersionOption, friendly_errors, utf8_output
from matchme.game.options import MAX_SEATS
from matchme_eval.cli import options, scoring
from matchme_eval.errors import StudyUnavailable
from matchme_eval.importing.command import import_command

app = typer.Typer(
    help="Does a teammate pick what people pick?",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's locals could show a key.
    pretty_exceptions_enable=False,
)


@app.callback()
def main(version: VersionOption = False) -> None:
    utf8_output()


app.command()(scoring.run)
app.command()(scoring.compare)
app.command("import")(import_command)


@app.command()
def fetch(
    folder: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Take the authors' files from this folder."),
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A server laid out like raw.githubusercontent.com."),
    ] = None,
) -> None:
    """Get the public studies from their authors, as pick logs in your cache."""
    from matchme_eval.studies import STUDIES
    from matchme_eval.studies.fetch import GITHUB, fetch_study, from_folder, from_server

    source = from_folder(folder) if folder else from_server(mirror or GITHUB)
    problems = []
    with friendly_errors():
        for study in STUDIES:
            try:
                written = fetch_study(study, source)
            except StudyUnavailable as problem:
                problems.append(f"{study.name}: {problem}")
                continue
            typer.echo(study.credit)
            for path, rows in written.items():
                typer.echo(f"  {rows:,} rows in {path}")
        if problems:
            raise StudyUnavailable("\n".join(problems))
    typer.echo("Credit the authors wherever you quote a figure. Next: matchme-eval run")


@app.command()
def simulate(
    logs: options.Logs = None,
    teammate: options.Teammates = None,
    deck: options.Decks = None,
    language: options.Language = "en",
    hand: options.Hand = "",
    people: Annotated[
        list[int] | None,
        typer.Option(
            min=1, max=MAX_SEATS - 1, help="People beside the bot; by default 1, 2 and 3."
        ),
    ] = None,
    games: Annotated[int, typer.Option(min=1, max=1_000_000, help="For each row.")] = 1000,
    choices: Annotated[
        int, typer.Option(min=1, help="Words that the turn player weighs before saying one.")
    ] = 4,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Play whole games: one bot, and people who draw from the logged picks."""
    from matchme.blocking import wait_for
    from matchme_eval.api import cell_parser, load_logs
    from matchme_eval.benchmark.lineup import named_entrants
    from matchme_eval.metrics import results
    from matchme_eval.report import tables, terminal
    from matchme_eval.simulation.games import Settings, simulate

    settings = Settings(sorted(set(people or (1, 2, 3))), games, choices, seed)
    with friendly_errors(), scoring.told_once(), terminal.progress_bars() as track:
        entrants = named_entrants(teammate or "default")
        parser = cell_parser(deck or (), language, hand)
        result = wait_for(simulate(load_logs(logs or None, parser), entrants, settings, track))
    if as_json:
        terminal.show_data(results.as_json(result), result.warnings)
    else:
        played = [(log, parser.catalog.deck(log.deck)) for log in result.logs]
        notes = [*(tables.coverage(*each) for each in played), *result.credits]
        terminal.show([tables.games_table(*each) for each in played], notes, result.warnings)


@app.command()
def fit(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="A community's pick logs.")],
    out: Annotated[
        Path, typer.Option("--out", "--output", "-o", metavar="FILE", help="Where to save it.")
    ] = Path("community.json"),
    deck: options.Decks = None,
    language: options.Language = "en",
    hand: options.Hand = "",
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Make a teammate that joins the shipped lexicon with a community's picks."""
    from matchme.blocking import wait_for
    from matchme.tables.picklog import replacing
    from matchme_eval.api import cell_parser
    from matchme_eval.community.learning import learn
    from matchme_eval.metrics import results
    from matchme_eval.report import outputs, tables, terminal

    with friendly_errors():
        outputs.check({"teammate": out}, logs)
        parser = cell_parser(deck or (), language, hand)
        with terminal.progress_bars() as track:
            community, result = wait_for(learn(logs, parser, track, seed))
        with replacing(out) as file:
            file.write(community.model_dump_json())
    if as_json:
        terminal.show_data(results.as_json(result), result.warnings)
    else:
        decks = [part for name in deck or () for part in ("--deck", name)]
        serve = shlex.join(["matchme", "serve", *decks, "--teammate", f"ours=fitted:{out}"])
        notes = [
            f"Fitted on {tables.size(result)}, and saved in {out}.",
            f"Serve it with: {serve}",
        ]
        terminal.show([tables.fit_table(result)] if result.checks else [], notes, result.warnings)
