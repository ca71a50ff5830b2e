"""Latency and memory with many live tables on one process.

    python -m benchmarks.load_tables

Each table has four listeners and acts every few seconds. Latency runs from posting an action
until all four have it, and includes this client's own delays.
"""

import argparse
import asyncio
import gc
import json
import random
import resource
import time
from collections.abc import Sequence
from contextlib import closing, suppress

from benchmarks.load_client import (
    SEATS,
    Connection,
    Refused,
    Table,
    cpu_seconds,
    percentile_ms,
    scratch_server,
)

_WORDS = {"known": ["banana", "sky", "grass"], "new": ["a lantern from the year {:.4f}"]}


async def seat_table(port: int) -> Table:
    """A table's people never post at once here, so they share a connection for that."""
    table = Table(port, [await Connection.open(port)] * len(SEATS))
    await table.new_game()
    return table


async def keep_acting(table: Table, every: float, stop: float, latencies: list[float]) -> None:
    await asyncio.sleep(random.uniform(0, every))
    while time.monotonic() < stop:
        if table.views[0]["phase"] == "finished":
            await table.new_game()
        seat = next(seat for seat in SEATS if table.views[seat]["legal_actions"])
        latencies.append(await table.act([seat]))
        await asyncio.sleep(random.uniform(0.5, 1.5) * every)


async def ask_in_batches(port: int, stop: float, words: Sequence[str]) -> int:
    """One client that asks about 256 words at a time, without a pause. How many were answered."""
    connection, answered = await Connection.open(port), 0
    while time.monotonic() < stop:
        batch = {"words": [random.choice(words).format(random.random()) for _ in range(256)]}
        answered += len((await connection.ask("POST", "/v1/suggestions", "", batch))["suggestions"])
    connection.close()
    return answered


async def wait_for_encoder(port: int) -> None:
    with closing(await Connection.open(port)) as connection:
        while True:
            with suppress(Refused):
                assert (await connection.ask("GET", "/readyz"))["encoder"] == "ready"
                return
            await asyncio.sleep(0.5)


async def run(args: argparse.Namespace) -> None:
    with scratch_server(args.db, encoder=args.batches == "new") as (server, process):
        if args.batches == "new":
            await wait_for_encoder(server.port)
        (await seat_table(server.port)).close()
        empty = process.memory_info().rss
        tables: list[Table] = []
        while len(tables) < args.tables:
            more = min(100, args.tables - len(tables))
            tables += await asyncio.gather(*(seat_table(server.port) for _ in range(more)))
        # This client's own pauses would count against the server.
        gc.disable()
        latencies: list[float] = []
        cpu, stop = cpu_seconds(process), time.monotonic() + args.seconds
        askers = [
            ask_in_batches(server.port, stop, _WORDS[args.batches])
            for _ in range(8 if args.batches else 0)
        ]
        answered = asyncio.gather(*askers)
        await asyncio.gather(*(keep_acting(t, args.every, stop, latencies) for t in tables))
        figures = {
            "tables": len(tables),
            "actions_per_second": round(len(latencies) / args.seconds),
            "p50_ms": percentile_ms(latencies, 0.5),
            "p99_ms": percentile_ms(latencies, 0.99),
            "slowest_ms": round(1000 * max(latencies)),
            "share_of_a_core": round((cpu_seconds(process) - cpu) / args.seconds, 2),
            "kb_per_table": round((process.memory_info().rss - empty) / 1000 / len(tables), 1),
        }
        if askers:
            figures["words_answered"] = sum(await answered)
        print(json.dumps(figures))
        for table in tables:
            table.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", metavar="URL", help="by default, a scratch SQLite file")
    parser.add_argument("--tables", type=int, default=2000)
    parser.add_argument("--every", type=float, default=3, help="seconds between a table's actions")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--batches", choices=_WORDS, help="meanwhile, ask about such words")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
