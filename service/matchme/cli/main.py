"""The `matchme` command."""

import typer

from matchme.cli import survey
from matchme.cli.backup import backup
from matchme.cli.common import VersionOption, utf8_output
from matchme.cli.export import export
from matchme.cli.pick import clue, pick
from matchme.cli.play import play
from matchme.cli.serve import serve

app = typer.Typer(
    help="Match Me! with AI teammates that pick what you would pick.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's locals could show a key or a token.
    pretty_exceptions_enable=False,
)


@app.callback()
def _prepare(version: VersionOption = False) -> None:
    utf8_output()


for command in (serve, play, pick, clue, export, backup):
    app.command()(command)
app.add_typer(survey.app, name="survey")
