"""A run as one HTML page that needs no network and no script."""

import json
from pathlib import Path

from matchme.tables.picklog import replacing
from matchme_eval.benchmark.running import Results
from matchme_eval.report.figures import templates


def write_report(path: Path, run: Results) -> None:
    record = json.dumps(run.record, indent=2, default=str)
    page = templates().get_template("report.html").render(run=run, record=record)
    with replacing(path) as file:
        file.write(page)


def notebook_html(run: Results) -> str:
    return templates().get_template("notebook.html").render(run=run)
