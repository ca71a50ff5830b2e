"""Times `matchme-eval import` on each form of study, at two sizes, as a whole process."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

ANSWERS = (
    "Red",
    "orange",
    "Yellow",
    "green",
    "light blue",
    "navy",
    "violet",
    "pink",
    "#000",
    "grey",
)
WORDS = [f"word {number}" for number in range(500)]


def long_rows(picks: int, rng: Random) -> Iterator[Sequence[object]]:
    yield "participant", "word", "response"
    for at in range(picks):
        yield f"p{at // 100}", rng.choice(WORDS), rng.choice(ANSWERS)


def form_rows(picks: int, rng: Random) -> Iterator[Sequence[object]]:
    yield "Timestamp", *(f"What colour is {word}?" for word in WORDS[:100])
    for _ in range(picks // 100):
        yield "2026-01-01 10:00", *rng.choices(ANSWERS, k=100)


def count_rows(picks: int, rng: Random) -> Iterator[Sequence[object]]:
    yield "word", *ANSWERS
    for at in range(picks // len(ANSWERS)):
        yield f"word {at}", *rng.choices(range(1, 50), k=len(ANSWERS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picks", type=int, nargs="+", default=[10_000, 1_000_000])
    sizes = parser.parse_args().picks
    program = Path(sys.executable).with_name("matchme-eval")
    for rows in (long_rows, form_rows, count_rows):
        for picks in sizes:
            with tempfile.TemporaryDirectory() as folder:
                study, log = Path(folder, "study.csv"), Path(folder, "log.csv")
                with study.open("w", newline="") as file:
                    csv.writer(file).writerows(rows(picks, Random(1)))
                cpu, started = sum(os.times()[2:4]), time.perf_counter()
                command = [program, "import", study, "--out", log]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                seconds, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - cpu
            form = rows.__name__.removesuffix("_rows")
            print(f"{form:6} {picks:>9,} picks: {seconds:5.1f} s, {cpu:5.1f} s of CPU")


if __name__ == "__main__":
    main()
