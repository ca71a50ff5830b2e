"""The `matchme-eval` command. Each command imports what it needs, to keep `--help` quick."""

from pathlib import Path
from typing import Annotated

import typer

from matchme.cli.common import friendly_errors

app = typer.Typer(
    help="Does a teammate pick what people pick?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def main() -> None:
    pass


@app.command()
def run(
    logs: list[Path],
    teammate: Annotated[list[str] | None, typer.Option(metavar="SPEC")] = None,
    json: Annotated[bool, typer.Option("--json")] = False,
    slices: bool = False,
    concurrency: Annotated[int, typer.Option(min=1, max=64)] = 1,
) -> None:
    """Score teammates against people's picks."""
    import asyncio

    from matchme_eval import terminal
    from matchme_eval.benchmark import benchmark
    from matchme_eval.picks import read_logs
    from matchme_eval.results import as_json
    from matchme_eval.tables import run_tables

    specs = list(dict.fromkeys(teammate or ["default"]))
    with friendly_errors(), terminal.progress_bars() as track:
        result, _ = asyncio.run(benchmark(read_logs(logs), specs, track, concurrency))
    if json:
        typer.echo(as_json(result))
    else:
        terminal.show(run_tables(result, slices), result.credits, result.warnings)
