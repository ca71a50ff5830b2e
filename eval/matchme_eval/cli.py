"""The `matchme-eval` command. Each command imports what it needs, to keep `--help` quick."""

import asyncio
import math
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from matchme.cli.common import friendly_errors
from matchme.game.options import MAX_SEATS
from matchme_eval.errors import BadSettings, StudyUnavailable

if TYPE_CHECKING:
    from matchme_eval.picks import Log

app = typer.Typer(
    help="Does a teammate pick what people pick?",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's locals could show a key.
    pretty_exceptions_enable=False,
)

Logs = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[LOG]...",
        help="Pick logs, as CSV or JSON Lines. By default, the studies from `fetch`.",
    ),
]
Teammates = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SPEC",
        help="default, random, similarity:MODEL, llm:MODEL, fitted:FILE or python:MODULE:NAME. "
        "Repeat it to compare.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same figures.")]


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
def run(
    logs: Logs = None,
    teammate: Teammates = None,
    as_json: Json = False,
    slices: Annotated[
        bool, typer.Option("--slices", help="Also by deck, level, language, consensus and lexicon.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a self-contained page.")
    ] = None,
    rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a row per pick: CSV, or .jsonl.")
    ] = None,
    fail_under: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE", min=0, max=1, help="Exit 3 if a teammate's share of ceiling is lower."
        ),
    ] = None,
    concurrency: Annotated[
        int, typer.Option(min=1, max=64, help="Questions put to an LLM or a function at once.")
    ] = 1,
) -> None:
    """Score teammates against people's picks."""
    from matchme_eval import outputs, results, tables, terminal
    from matchme_eval.benchmark import below, benchmark
    from matchme_eval.report import write_report
    from matchme_eval.rows import write_pick_rows

    with friendly_errors():
        if fail_under is not None and math.isnan(fail_under):
            raise BadSettings("--fail-under takes a number from 0 to 1.")
        outputs.check({"report": report, "rows": rows}, logs or [])
        read = _read(logs)
        with terminal.progress_bars() as track:
            result, answers = asyncio.run(benchmark(read, _specs(teammate), track, concurrency))
        if as_json:
            terminal.show_json(results.as_json(result), result.warnings)
        else:
            terminal.show(tables.run_tables(result, slices), result.credits, result.warnings)
        if report:
            write_report(report, result)
        if rows:
            write_pick_rows(rows, read, answers)
    if fail_under is not None and (failures := list(below(read, answers, fail_under))):
        for spec, share in failures:
            typer.echo(
                f"Failed: {spec} has {share:.4f} of the ceiling, under {fail_under}.", err=True
            )
        raise typer.Exit(3)


@app.command()
def simulate(
    logs: Logs = None,
    teammate: Teammates = None,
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
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Play whole games: one bot, and people who draw from the logged picks."""
    from matchme_eval import results, simulation, tables, terminal

    settings = simulation.Settings(sorted(set(people or (1, 2, 3))), games, choices, seed)
    with friendly_errors():
        read = _read(logs)
        with terminal.progress_bars() as track:
            result = asyncio.run(simulation.simulate(read, _specs(teammate), settings, track))
    if as_json:
        terminal.show_json(results.as_json(result), result.warnings)
    else:
        notes = [*map(tables.coverage, result.logs), *result.credits]
        terminal.show(map(tables.games_table, result.logs), notes, result.warnings)


@app.command()
def fit(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="A community's pick logs.")],
    out: Annotated[
        Path, typer.Option("--out", "--output", "-o", metavar="FILE", help="Where to save it.")
    ] = Path("community.json"),
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Make a teammate that joins the shipped lexicon with a community's picks."""
    from matchme.tables.picklog import replacing
    from matchme_eval import outputs, results, tables, terminal
    from matchme_eval.learning import learn

    with friendly_errors():
        outputs.check({"teammate": out}, logs)
        with terminal.progress_bars() as track:
            community, result = asyncio.run(learn(logs, track, seed))
        with replacing(out) as file:
            file.write(community.model_dump_json())
    if as_json:
        terminal.show_json(results.as_json(result), result.warnings)
    else:
        notes = [
            f"Fitted on {tables.size(result)}, and saved in {out}.",
            f"Serve it with: matchme serve --teammate {shlex.quote(f'ours=fitted:{out}')}",
        ]
        terminal.show([tables.fit_table(result)] if result.checks else [], notes, result.warnings)


def _read(paths: Sequence[Path] | None) -> list["Log"]:
    from matchme_eval.reading import read_logs
    from matchme_eval.studies.fetch import fetched_logs

    found, warnings = (paths, []) if paths else fetched_logs()
    logs = read_logs(found)
    logs[0].warnings.extend(warnings)
    return logs


def _specs(teammates: Sequence[str] | None) -> list[str]:
    return list(dict.fromkeys(teammates or ["default"]))
