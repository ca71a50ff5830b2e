"""Kill the server at random moments under load, and check what it had told its clients.

    python -m benchmarks.crash [--kills 100] [--db URL]

After each restart, every view that was answered or streamed must still hold, an answered action
sent again must change nothing, and the bots must carry on. In the end every game is finished,
and the export holds each person's picks exactly once.
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from benchmarks.load_client import ONE_CLIENT_FOR_ALL, Connection, Json, first_action
from matchme.tables.state.seats import digest
from matchme.tables.storage.picks import read_picks
from tests.servers import running_server

_PLAYERS = 12
_STALLED_SECONDS = 60


@dataclass
class Game:
    id: str
    token: str
    view: Json = field(default_factory=lambda: {"version": 0, "played": [], "said": []})
    answered: list[Json] = field(default_factory=list)

    def see(self, view: Json) -> None:
        """Whatever has been seen once must never be taken back."""
        assert view["version"] >= self.view["version"], f"{self.id} lost a version"
        for told in ("played", "said"):
            assert view[told][: len(self.view[told])] == self.view[told], f"{self.id} lost a move"
        self.view = view


@dataclass
class Player:
    games: list[Game] = field(default_factory=list)
    unchecked: list[Game] = field(default_factory=list)

    async def check(self, connection: Connection) -> None:
        for game in self.unchecked:
            path = f"/v1/games/{game.id}"
            game.see(await connection.ask("GET", path, game.token))
            for action in game.answered[-1:]:
                again = await connection.ask("POST", f"{path}/actions", game.token, action)
                assert again["played"] == game.view["played"], f"{game.id} doubled a move"
        self.unchecked = [game for game in self.unchecked if not game.view["result"]]

    async def play(self, port: int, connection: Connection, new_games: bool) -> None:
        for game in self.unchecked:
            await _finish(game, port, connection)
        while new_games:
            body = {"deck": random.choice(["color", "shape"]), "bots": 2}
            ticket = await connection.ask("POST", "/v1/games", "", body)
            game = Game(ticket["game_id"], ticket["token"])
            self.games.append(game)
            self.unchecked.append(game)
            await _finish(game, port, connection)


async def _finish(game: Game, port: int, connection: Connection) -> None:
    path = f"/v1/games/{game.id}"
    with closing(await Connection.open(port)) as stream:
        await stream.begin("GET", f"{path}/events", game.token)
        game.see(await stream.next_view())
        while not game.view["result"]:
            if game.view["legal_actions"]:
                action = first_action(game.view)
                game.see(await connection.ask("POST", f"{path}/actions", game.token, action))
                game.answered.append(action)
            elif (view := await stream.next_view())["version"] > game.view["version"]:
                game.see(view)


async def _one_life(db_url: str, players: list[Player], seconds: float | None) -> None:
    """Check, then play until the kill; with no `seconds`, until the open games are finished."""
    with running_server(db_url, env=ONE_CLIENT_FOR_ALL) as server:
        pairs = [(player, await Connection.open(server.port)) for player in players]
        await asyncio.gather(*(player.check(connection) for player, connection in pairs))
        playing = asyncio.gather(
            *(player.play(server.port, posts, seconds is not None) for player, posts in pairs),
            return_exceptions=True,
        )
        await asyncio.wait([playing], timeout=seconds or _STALLED_SECONDS)
        assert seconds or playing.done(), "the bots did not carry on"
        server.kill()
        for outcome in await playing:
            if outcome and not (seconds and isinstance(outcome, ConnectionError | EOFError)):
                raise outcome
        for _, connection in pairs:
            connection.close()


async def crash_test(db_url: str, kills: int) -> Json:
    players: list[Player] = []
    for _ in range(kills):
        # Newcomers keep the server busy while the games of earlier lives wait for their bots.
        players = [*players, *(Player() for _ in range(_PLAYERS))]
        await _one_life(db_url, players[-3 * _PLAYERS :], random.uniform(0.3, 1.2))
    await _one_life(db_url, players, None)
    games = [game for player in players for game in player.games]
    exported = Counter((pick.game, pick.turn, pick.pick) for pick in read_picks(db_url))
    for game in games:
        for action in game.answered:
            if action["type"] == "play":
                assert exported[digest("game", game.id), action["turn"], action["card"]] == 1
    actions = sum(len(game.answered) for game in games)
    return {"kills": kills, "games_finished": len(games), "answered_actions": actions}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", metavar="URL", help="by default, a scratch SQLite file")
    parser.add_argument("--kills", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        counts = asyncio.run(crash_test(args.db or f"sqlite:///{folder}/games.db", args.kills))
    print(f"Nothing lost, doubled or stalled: {counts}")


if __name__ == "__main__":
    main()
