"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from matchme_eval.report.choices import Format

Logs = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[LOG]...",
        help="Pick logs, as CSV, xlsx or JSON Lines. By default, the studies from `fetch`.",
    ),
]
Teammates = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[NAME=]SPEC",
        help="default, random, similarity:MODEL, llm:MODEL, hybrid:MODEL, fitted:FILE or "
        "python:MODULE:NAME, with any options after ?. Repeat it to compare.",
    ),
]
Decks = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FOLDER", help="A deck of your own. If one deck is given, rows need not name it."
    ),
]
Language = Annotated[str, typer.Option(help="For rows that give no language.")]
Hand = Annotated[
    str,
    typer.Option(
        metavar="A,B,C", show_default=False, help="The cards on offer, for rows that give no hand."
    ),
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same figures.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Slices = Annotated[
    bool, typer.Option("--slices", help="Also by deck, level, language, consensus and lexicon.")
]
By = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Slice by this column. Repeat it.")
]
ByWord = Annotated[bool, typer.Option("--by-word", help="Also a row for each word.")]
TableFormat = Annotated[Format, typer.Option("--format", help="How to print the tables.")]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Write a self-contained page.")
]
Rows = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save a row per pick, as CSV or .jsonl, for `compare` too."),
]
Tables = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write every table as Markdown, LaTeX and CSV.")
]
Figures = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write the report's figures as SVG and PNG.")
]
