"""How the daily game's figures, choosing its words, and an export grow with the database.

    python -m benchmarks.load_storage [PLAYERS...]

One person really plays the daily game, and their rows are then copied for each further player.
Times are this process's CPU.
"""

import argparse
import asyncio
import json
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import date, timedelta
from pathlib import Path

import sqlalchemy as sa

from matchme.cli.export import export
from matchme.tables.service import open_tables
from matchme.tables.storage import schema
from matchme.tables.storage.picks import add_picks, read_picks
from matchme.teammates.roster import Roster
from tests.decks import COLOR
from tests.tables.playing import play

_KEY = "the secret key of Ann"
_PLAYERS_AT_ONCE = 2000
_WORDS = 5000


def copy_player(connection: sa.Connection, url: str, players: int) -> None:
    picks = list(read_picks(url))
    attempt = connection.execute(schema.daily_attempts.select()).one()._asdict()
    for first in range(1, players, _PLAYERS_AT_ONCE):
        numbers = range(first, min(first + _PLAYERS_AT_ONCE, players))
        ids = [{"player": f"{n:032x}", "game": f"{n:032x}"} for n in numbers]
        words = [f"word {n % _WORDS}" for n in numbers]
        copies = zip(ids, words, strict=True)
        add_picks(connection, [p._replace(**own, word=w) for own, w in copies for p in picks])
        attempts = [attempt | {"player": own["player"], "game_id": own["game"]} for own in ids]
        connection.execute(schema.daily_attempts.insert(), attempts)
    connection.execute(schema.daily_counts.update().values(players=players))


async def cpu_ms(work: Callable[[], Awaitable[object]], times: int = 1) -> float:
    began = time.process_time()
    for _ in range(times):
        await work()
    return round(1000 * (time.process_time() - began) / times, 1)


async def measure(players: int, folder: Path) -> dict[str, float]:
    url, today = f"sqlite:///{folder}/games.db", date.today()
    async with open_tables(url, Roster()) as tables:
        ticket = await tables.daily.play(COLOR, today, "Ann", player_key=_KEY)
        await play(tables, *ticket)
        with tables.store.engine.begin() as connection:
            copy_player(connection, url, players)
        return {
            "players": (await tables.daily.result(*ticket)).players,
            "daily_figures_ms": await cpu_ms(lambda: tables.daily.result(*ticket), times=100),
            "new_day_ms": await cpu_ms(
                lambda: tables.daily.play(COLOR, today - timedelta(1), "Bo")
            ),
            "export_ms": await cpu_ms(lambda: asyncio.to_thread(export, folder / "picks.csv", url)),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=int, nargs="*", default=[100, 2000, 200_000])
    for players in parser.parse_args().players:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(asyncio.run(measure(players, Path(folder)))), flush=True)


if __name__ == "__main__":
    main()
