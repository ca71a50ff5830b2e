"""The server's memory over many finished games, each of one listening person and a bot.

python -m benchmarks.soak
"""

import argparse
import asyncio
from collections.abc import Iterator

from benchmarks.load_client import Connection, first_action, scratch_server

_PLAYERS = 40
_READINGS = 10


async def play_games(port: int, games: Iterator[int], teammate: str) -> None:
    posts = await Connection.open(port)
    for number in games:
        body = {"deck": ("color", "shape")[number % 2], "bots": 1, "teammate": teammate}
        game = await posts.ask("POST", "/v1/games", "", body)
        path, token = f"/v1/games/{game['game_id']}", game["token"]
        stream = await Connection.open(port)
        await stream.begin("GET", f"{path}/events", token)
        view = await stream.next_view()
        while view["phase"] != "finished":
            if view["legal_actions"]:
                view = await posts.ask("POST", f"{path}/actions", token, first_action(view))
            elif (streamed := await stream.next_view())["version"] > view["version"]:
                view = streamed
        stream.close()
    posts.close()


async def run(args: argparse.Namespace) -> None:
    step = args.games // _READINGS
    with scratch_server(args.db) as (server, process):
        for done in range(step, args.games + 1, step):
            games = iter(range(step))
            await asyncio.gather(
                *(play_games(server.port, games, args.teammate) for _ in range(_PLAYERS))
            )
            print(f"{done:>7,} games: {process.memory_info().rss / 1e6:.1f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", metavar="URL", help="by default, a scratch SQLite file")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--teammate", default="default")
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
