"""Time and peak memory of `matchme-eval` on ten thousand picks and on a million.

Name the steps to time: run (the default), python, fit, rows, compare. With --random, people pick at
random, which is the worst case for the ceiling.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from matchme.decks import load_deck
from matchme.tables.picklog import COLUMNS, HAND_SEPARATOR, Row, write_rows
from matchme.teammates.roster import Roster

WORDS = 10_000
SIZES = (10_000, 1_000_000)
COMMAND = ["-c", "from matchme_eval.cli import app; app()"]
STEPS = {
    "run": [*COMMAND, "run", "picks.csv", "--json"],
    "python": ["-c", "import matchme_eval; matchme_eval.evaluate('picks.csv').words()"],
    "fit": [*COMMAND, "fit", "picks.csv"],
    "rows": [*COMMAND, "run", "picks.csv", "--rows", "rows.csv"],
    "compare": [*COMMAND, "compare", "rows.csv"],
}


def made_up_picks(count: int, at_random: bool) -> Iterator[Row]:
    """As costly as a busy server's export: every hand, many players, and all levels."""
    rng, deck = Random(0), load_deck("color")
    known = Roster().default.vocabulary(deck)
    rows = rng.sample(range(len(known.words)), min(WORDS, len(known.words)))
    chances = [dict(zip(deck.card_ids, known.probabilities[r].tolist(), strict=True)) for r in rows]
    for number in range(count):
        at, hand = rng.randrange(len(rows)), deck.hand(rng.sample(deck.card_ids, 10 - number % 5))
        weights = None if at_random else [chances[at][card] + 0.01 for card in hand]
        yield {
            "deck": deck.id,
            "word": known.words[rows[at]],
            "pick": rng.choices(hand, weights)[0],
            "hand": HAND_SEPARATOR.join(hand),
            "player": f"p{rng.randrange(count // 20)}",
            "language": deck.language.id,
            "game": f"g{number // 5}",
            "turn": number % 5 + 1,
            "level": min(number % 5 + 1, deck.levels),
        }


def measure(step: str, folder: str) -> str:
    started = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *STEPS[step]],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert child.stderr
    errors = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(errors.decode())
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    asked = {*sys.argv[1:], *(["rows"] if "compare" in sys.argv else [])}
    for count in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "picks.csv").open("w", encoding="utf-8", newline="") as file:
                write_rows(file, COLUMNS, made_up_picks(count, "--random" in asked), as_json=False)
            for step in [step for step in STEPS if step in asked] or ["run"]:
                print(f"{step:8}{count:>10,} picks: {measure(step, folder)}", flush=True)


if __name__ == "__main__":
    main()
