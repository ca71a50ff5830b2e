"""`run` and `compare`."""

import logging
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import matchme_eval
from matchme.cli.common import friendly_errors
from matchme_eval.cli import options
from matchme_eval.errors import BadSettings, EvaluationWarning
from matchme_eval.report.choices import Format, TableName

if TYPE_CHECKING:
    from matchme_eval.run import Run


def run(
    logs: options.Logs = None,
    teammate: options.Teammates = None,
    deck: options.Decks = None,
    language: options.Language = "en",
    hand: options.Hand = "",
    as_json: options.Json = False,
    format: options.TableFormat = "text",
    slices: options.Slices = False,
    by: options.By = None,
    by_word: options.ByWord = False,
    report: options.Report = None,
    rows: options.Rows = None,
    tables: options.Tables = None,
    figures: options.Figures = None,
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
    from matchme_eval.benchmark.running import below

    output = _Output(as_json, format, slices, by or [], by_word, report, rows, tables, figures)
    with friendly_errors(), told_once():
        if fail_under is not None and math.isnan(fail_under):
            raise BadSettings("--fail-under takes a number from 0 to 1.")
        output.check(logs or [])
        result = matchme_eval.evaluate(
            logs or None,
            teammate or "default",
            deck=deck or (),
            language=language,
            hand=hand,
            by=output.by,
            concurrency=concurrency,
            progress=True,
        )
        output.write(result)
    if fail_under is not None and (failures := list(below(result, fail_under))):
        for label, share in failures:
            typer.echo(
                f"Failed: {label} has {share:.4f} of the ceiling, under {fail_under}.", err=True
            )
        raise typer.Exit(3)


def compare(
    runs: Annotated[
        list[Path], typer.Argument(metavar="ROWS...", help="Files saved by `run --rows`.")
    ],
    deck: options.Decks = None,
    as_json: options.Json = False,
    format: options.TableFormat = "text",
    slices: options.Slices = False,
    by: options.By = None,
    by_word: options.ByWord = False,
    report: options.Report = None,
    rows: options.Rows = None,
    tables: options.Tables = None,
    figures: options.Figures = None,
) -> None:
    """Score saved runs side by side, without asking any teammate again."""
    output = _Output(as_json, format, slices, by or [], by_word, report, rows, tables, figures)
    with friendly_errors(), told_once():
        output.check(runs)
        output.write(matchme_eval.compare(runs, deck=deck or (), by=output.by))


@contextmanager
def told_once() -> Iterator[None]:
    """A command prints its warnings and fallbacks with its results, and not also as they arise."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore", category=EvaluationWarning):
            yield
    finally:
        logging.disable(logging.NOTSET)


@dataclass(frozen=True)
class _Output:
    as_json: bool
    format: Format
    slices: bool
    by: Sequence[str]
    by_word: bool
    report: Path | None
    rows: Path | None
    tables: Path | None
    figures: Path | None

    def check(self, inputs: Sequence[Path]) -> None:
        from matchme_eval.report import figures, outputs, publishing

        if self.as_json and self.format != "text":
            raise BadSettings("Choose either --json or --format.")
        outputs.check({"report": self.report, "rows": self.rows}, inputs)
        if self.tables:
            outputs.check_folder(self.tables, publishing.TABLE_FILES)
        if self.figures:
            outputs.check_folder(self.figures, figures.FIGURE_FILES)

    def write(self, result: "Run") -> None:
        """Files come first, since a closed pipe must not cost a long run."""
        if self.rows:
            result.save_rows(self.rows)
        if self.report:
            result.save_report(self.report)
        if self.tables:
            result.save_tables(self.tables)
        if self.figures:
            result.save_figures(self.figures)
        self._print(result)

    def _print(self, result: "Run") -> None:
        from matchme.sheets import column_name
        from matchme_eval.report import publishing, tables, terminal

        if self.as_json:
            terminal.show_data(result.to_json(by_word=self.by_word), result.warnings)
        elif self.format == "csv":
            sliced: TableName = "slices" if self.slices or self.by else "scores"
            text = result.table("words" if self.by_word else sliced, "csv")
            terminal.show_data(text, result.warnings)
        else:
            shown = tables.run_tables(
                result, self.slices, [*map(column_name, self.by)], self.by_word
            )
            if self.format == "text":
                terminal.show(shown, result.credits, result.warnings)
            else:
                text = publishing.formatted(shown, self.format)
                terminal.show_data(text, result.warnings, result.credits)
