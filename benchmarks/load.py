"""Server CPU for each pick, beside the same game on boardgame.io.

    python -m benchmarks.load [--peer FOLDER]

Each table has four seats and four listeners, and its four picks are sent at once. FOLDER holds a
`bench.js` that takes `flatfile TABLES SECONDS` and prints JSON with `cpuMsPerMove` and
`cpuMsPerMoveWithSetup`. The two servers take turns, and the medians are compared.
"""

import argparse
import asyncio
import json
import subprocess
import time
from collections import Counter
from collections.abc import Awaitable, Iterable
from pathlib import Path
from statistics import median

import psutil

from benchmarks.load_client import (
    SEATS,
    TURNS,
    Json,
    Table,
    cpu_seconds,
    percentile_ms,
    scratch_server,
)

_WARM_UP_SECONDS = 2


async def play_for(
    seconds: float, tables: list[Table], server: psutil.Process, one_by_one: bool
) -> Json:
    cpu: Counter[str] = Counter()
    latencies: list[float] = []
    picks = views = 0

    async def measure(phase: str, steps: Iterable[Awaitable[None]]) -> None:
        before = cpu_seconds(server)
        await asyncio.gather(*steps)
        cpu[phase] += round(1000 * (cpu_seconds(server) - before))

    async def pick(table: Table) -> None:
        nonlocal picks, views
        table.views_read = 0
        for seats in [[seat] for seat in SEATS] if one_by_one else [list(SEATS)]:
            latencies.append(await table.act(seats))
        picks += len(SEATS)
        views += table.views_read

    stop = time.monotonic() + seconds
    while time.monotonic() < stop:
        await measure("setup", (table.new_game() for table in tables))
        for _ in TURNS:
            # The peer's game has no clues, so they are counted apart.
            await measure("clues", (table.lead() for table in tables))
            await measure("picks", map(pick, tables))
        assert all(table.views[0]["result"]["won"] for table in tables)
    return {
        "picks": picks,
        "cpu_ms_per_pick": round(cpu["picks"] / picks, 3),
        "with_clues": round((cpu["picks"] + cpu["clues"]) / picks, 3),
        "with_clues_and_setup": round(cpu.total() / picks, 3),
        "views_streamed_per_pick": round(views / picks, 2),
        "p50_ms": percentile_ms(latencies, 0.5),
        "p99_ms": percentile_ms(latencies, 0.99),
    }


async def run_matchme(args: argparse.Namespace) -> Json:
    with scratch_server(args.db) as (server, process):
        tables = [await Table.connect(server.port) for _ in range(args.tables)]
        await play_for(_WARM_UP_SECONDS, tables, process, args.one_by_one)
        figures = await play_for(args.seconds, tables, process, args.one_by_one)
        for table in tables:
            table.close()
        return figures


def run_peer(args: argparse.Namespace) -> Json:
    command = ["node", "bench.js", "flatfile", str(args.tables), str(args.seconds)]
    figures = json.loads(subprocess.check_output(command, cwd=args.peer))
    return {
        "picks": figures["moves"],
        "cpu_ms_per_pick": figures["cpuMsPerMove"],
        "with_setup": figures["cpuMsPerMoveWithSetup"],
        "p50_ms": figures["p50Ms"],
        "p99_ms": figures["p99Ms"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, metavar="FOLDER")
    parser.add_argument("--db", metavar="URL", help="by default, a scratch SQLite file")
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--one-by-one", action="store_true", help="a table's picks go in turn")
    args = parser.parse_args()
    ours, theirs = [], []
    for _ in range(args.rounds):
        ours.append(asyncio.run(run_matchme(args)))
        print("matchme     ", json.dumps(ours[-1]), flush=True)
        if args.peer:
            theirs.append(run_peer(args))
            print("boardgame.io", json.dumps(theirs[-1]), flush=True)
    if theirs:
        mine, peer = (median(run["cpu_ms_per_pick"] for run in runs) for runs in (ours, theirs))
        print(
            f"CPU for each pick: {mine:.3f} ms against {peer:.3f} ms, a ratio of {mine / peer:.2f}"
        )


if __name__ == "__main__":
    main()
