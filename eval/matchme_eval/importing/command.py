"""`matchme-eval import`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from matchme.cli.common import JsonOption, friendly_errors
from matchme_eval.importing.options import CannotImport, ImportOptions, Numbers

if TYPE_CHECKING:
    from matchme_eval.importing.study import Imported

_ANSWERS_SHOWN = 40
_READING = "If the file is misread or ambiguous"


def _reading(metavar: str, sentence: str) -> Any:
    return typer.Option(metavar=metavar, help=sentence, rich_help_panel=_READING)


def import_command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The study, as CSV or xlsx.")],
    out: Annotated[
        Path,
        typer.Option("--out", "-o", metavar="LOG", help="Ends in .csv, .tsv, .jsonl or .xlsx."),
    ],
    deck: Annotated[
        str | None, typer.Option(help="color, shape, or the folder of your own deck.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="That of the words.")] = None,
    hand: Annotated[
        str, typer.Option(metavar="A,B,C", help="The cards that were on offer, or `all`.")
    ] = "",
    mapping: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="ANSWER=CARD",
            help="CARD may be a colour or `skip`. Repeat it, or give a file of two columns.",
        ),
    ] = None,
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Leave out answers that name no card.")
    ] = False,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Copy it into the log.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing log.")] = False,
    as_json: JsonOption = False,
    sheet: Annotated[str | None, _reading("NAME", "The workbook's sheet.")] = None,
    header: Annotated[int | None, _reading("LINE", "The line of the headings.")] = None,
    word: Annotated[str | None, _reading("COLUMN", "The words.")] = None,
    response: Annotated[str | None, _reading("COLUMN", "The answers.")] = None,
    participant: Annotated[str | None, _reading("COLUMN", "The people.")] = None,
    number: Annotated[str | None, _reading("COLUMN", "Each answer's count or rating.")] = None,
    numbers: Annotated[
        Numbers | None,
        _reading("weights|top", "Each number is a weight, or only the highest counts."),
    ] = None,
    decimal: Annotated[Literal[".", ","] | None, _reading(".|,", "The decimal mark.")] = None,
    question: Annotated[
        str | None, _reading("TEXT", "The answers' headings, such as 'What colour is {}?'.")
    ] = None,
    ignore: Annotated[list[str] | None, _reading("COLUMN", "Do not read it.")] = None,
) -> None:
    """Turn a study, as it was kept, into a pick log."""
    from matchme.cli.export import write_export
    from matchme_eval.importing.study import import_study

    with friendly_errors():
        if out.exists() and file.exists() and out.samefile(file):
            raise CannotImport(f"{out} is the study itself. Write the log to a file of its own.")
        options = ImportOptions(
            deck=deck,
            language=language,
            hand=[*filter(str.strip, hand.replace("|", ",").split(","))],
            mapping=_read_mapping(mapping or ()),
            skip_unknown=skip_unknown,
            sheet=sheet,
            header=header,
            word=word,
            response=response,
            participant=participant,
            number=number,
            numbers=numbers,
            decimal=decimal,
            question=question,
            ignore=ignore or (),
            keep=keep or (),
        )
        study = import_study(file, options)
        write_export(out, study.columns, study.rows(), force, db=None)
    _show_json(study) if as_json else _show(study, out)


def _read_mapping(entries: Sequence[str]) -> dict[str, str]:
    from matchme.sheets import read_sheet

    mapping = {}
    for entry in entries:
        if "=" in entry and not Path(entry[:200]).is_file():
            answer, _, card = entry.rpartition("=")
            mapping[answer] = card
            continue
        for at, (line, cells) in enumerate(read_sheet(Path(entry)).rows()):
            if len(cells) < 2:
                raise CannotImport(f"{entry}:{line}: Give an answer, and then its card.")
            if at or cells[1].strip().lower() not in ("card", "pick", "colour", "color", "hex"):
                mapping[cells[0]] = cells[1]
    return mapping


def _show(study: "Imported", out: Path) -> None:
    from matchme_eval.report import terminal
    from matchme_eval.report.formats import Table

    # The guesses come first, since they are what needs checking.
    mapping = sorted(study.mapping, key=lambda row: (not row.cards, row.how == "name"))
    rows = [
        [answer[:60] or "(blank)", ", ".join(cards) or "-", how, f"{cells:,}"]
        for answer, cards, how, cells in mapping[:_ANSWERS_SHOWN]
    ]
    notes = []
    if len(mapping) > _ANSWERS_SHOWN:
        notes.append(f"--json lists all {len(mapping):,} different answers.")
    counts = {"skipped answers": 0, **study.left_out}
    notes.append(f"Left out: {', '.join(f'{what} {n:,}' for what, n in counts.items())}.")
    people = f" by {_counted(study.people, 'participant')}" if study.people else ""
    notes.append(
        f"Wrote {_counted(len(study.picks), 'pick')} of {_counted(study.words, 'word')}{people} "
        f"to {out}."
    )
    title = "Answers as cards (change one with --map ANSWER=CARD)"
    terminal.show([], [*study.notes, ""])
    terminal.show([Table(title, ["Answer", "Card", "By", "Cells"], rows, 3)], notes, study.warnings)


def _show_json(study: "Imported") -> None:
    from matchme_eval.report import terminal

    report = vars(study) | {
        "picks": len(study.picks),
        "mapping": [row._asdict() for row in study.mapping],
    }
    terminal.show_data(json.dumps(report, indent=2), study.warnings)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
