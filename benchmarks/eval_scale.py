"""Time and peak memory of `matchme-eval run` on a million picks, and on a tenth of that."""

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
from matchme_embeddings.lexicon import shipped_lexicon

WORDS = 10_000


def made_up_picks(count: int) -> Iterator[Row]:
    """As costly as a busy server's export: every hand, many players, all levels, two languages."""
    rng, lexicon = Random(0), shipped_lexicon(load_deck("color").id)
    rows = rng.sample(range(len(lexicon.words)), WORDS)
    spreads = {
        row: dict(zip(lexicon.cards, lexicon.spreads[row].tolist(), strict=True)) for row in rows
    }
    for number in range(count):
        row, hand = (
            rng.choice(rows),
            load_deck("color").hand(rng.sample(load_deck("color").card_ids, 10 - number % 5)),
        )
        yield {
            "deck": load_deck("color").id,
            "word": lexicon.words[row],
            "pick": rng.choices(hand, [spreads[row][card] + 0.01 for card in hand])[0],
            "hand": HAND_SEPARATOR.join(hand),
            "player": f"p{rng.randrange(count // 20)}",
            "language": rng.choice(["en", "es"]),
            "game": f"g{number // 5}",
            "turn": number % 5 + 1,
            "level": min(number % 5 + 1, load_deck("color").levels),
        }


def measure(log: Path) -> tuple[float, float, float]:
    """Seconds, seconds of CPU, and peak megabytes."""
    command = [str(Path(sys.executable).with_name("matchme-eval")), "run", str(log), "--json"]
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("The run failed.")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    cpu = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (100_000, 1_000_000):
            log = Path(folder, f"{count}.csv")
            with log.open("w", encoding="utf-8", newline="") as file:
                write_rows(file, COLUMNS, made_up_picks(count), as_json=False)
            seconds, cpu[count], megabytes = measure(log)
            print(
                f"{count:>9,} picks: {seconds:.1f} s, {cpu[count]:.1f} s of CPU, {megabytes:.0f} MB"
            )
    print(f"Ten times the picks took {cpu[1_000_000] / cpu[100_000]:.1f} times the CPU.")


if __name__ == "__main__":
    main()
