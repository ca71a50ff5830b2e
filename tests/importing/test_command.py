"""`matchme-eval import`, through to a benchmark."""

import json

import pytest
from typer.testing import CliRunner
from xlsxwriter import Workbook

from matchme_eval.cli import app

COUNTS = [["word", "yellow", "light blue", "violet"], ["banana", 9, 0, 1], ["sky", None, 4, 0]]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MATCHME_ENCODER", "off")


def run(line):
    return CliRunner().invoke(app, line)


def write_workbook(**sheets):
    with Workbook("study.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 1, 1, row)


@pytest.mark.parametrize("log", ["log.csv", "log.jsonl", "log.xlsx"])
def test_a_workbook_becomes_a_log_that_run_reads(log):
    write_workbook(About=[["Ten people", "2026"], ["By us"]], Counts=COUNTS)
    told = " ".join(run(f"import study.xlsx --out {log}").stdout.split())
    for part in ("sheet 'Counts'", "violet purple", "skipped answers 1", "zeros 2", "3 picks of 2"):
        assert part in told
    [result] = json.loads(run(f"run {log} --json").stdout)["logs"]
    assert result["teammates"][0]["agreement"] == pytest.approx(0.95)


def test_two_sheets_of_answers_need_a_choice():
    write_workbook(One=COUNTS, Two=COUNTS)
    assert "--sheet" in run("import study.xlsx --out log.csv").stderr
    assert (
        json.loads(run("import study.xlsx --out log.csv --sheet two --json").stdout)["picks"] == 3
    )


def test_a_mapping_comes_from_options_or_a_file(tmp_path):
    write_workbook(One=COUNTS)
    (tmp_path / "map.csv").write_text("answer,card\nviolet,pink\n")
    result = run("import study.xlsx -o log.csv --map map.csv --map 'light blue=blue' --json")
    assert json.loads(result.stdout)["hand"] == ["yellow", "blue", "pink"]
    assert "'pinq'" in run("import study.xlsx -o log.csv --map violet=pinq").stderr


def test_no_file_is_lost(tmp_path):
    study, other = tmp_path / "study.csv", tmp_path / "other.csv"
    for path in (study, other):
        path.write_text("word,response\nsun,yellow\n")
    assert run("import study.csv --out ./study.csv --force").exit_code == 1
    assert "--force" in run("import study.csv --out other.csv").stderr
    assert study.read_text() == other.read_text() == "word,response\nsun,yellow\n"


def test_a_files_text_stays_text(tmp_path):
    (tmp_path / "study.csv").write_text("word,response,\x1b[2J\n=1+1,red,@x\nsun,\x1b[2J,=y\n")
    result = run("import study.csv --out log.csv --skip-unknown --keep 3")
    assert result.exit_code == 0 and "\x1b" not in result.output
    assert "color,'=1+1,red,red,1,,en,'@x" in (tmp_path / "log.csv").read_text()
