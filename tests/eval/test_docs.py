"""The examples of the docs, run as a reader would run them."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.needs import program
from tests.servers import environment

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def save_modules(page):
    """A Python block that begins with a file's name is that file. The others are returned."""
    rest = []
    for block in blocks(page, "python"):
        if named := re.match(r"# (\w+\.py)\n", block):
            Path(named[1]).write_text(block, "utf-8")
        else:
            rest.append(block)
    return rest


def test_from_a_word_list_to_a_table_of_three_teammates():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = environment({"MATCHME_PORT": port})
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    save_modules("study.md")
    script = "".join(blocks("study.md", "sh"))
    with Path("output.txt").open("w") as output:
        shell = subprocess.Popen(
            [program("bash"), "-euc", script], env=env, stdout=output, start_new_session=True
        )
        try:
            assert shell.wait(300) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    table = Path("output.txt").read_text("utf-8")
    assert "picks: 1,200 picks of 40 words" in table
    agreement = {
        name: float(value) for name, value in re.findall(r"\| (\w+) \| (0\.\d+) \[", table)
    }
    assert agreement["default"] > agreement["mine"] > agreement["random"]
    assert re.search(r"\| default \| random \| \+.* better \|", table)
    assert Path("paper/scores.tex").exists() and Path("paper/leaderboard.svg").exists()


def test_the_examples_of_the_benchmark(figures, write):
    write("picks.csv", blocks("pick-logs.md", "csv")[0])
    rest = save_modules("benchmark.md")
    run = figures(
        "run", "picks.csv", "--teammate=python:mine:pick", "--teammate=python:mine:Topical"
    )
    assert [score["agreement"] is not None for score in run["logs"][0]["teammates"]] == [True, True]
    assert rest
    exec("".join(rest), {})
    assert Path("paper/leaderboard.png").exists()
