"""Four-seat tables over loopback, with a client light enough to keep a server busy."""

import asyncio
import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import psutil

from tests.servers import Server, running_server

SEATS = range(4)
TURNS = range(1, 6)
ONE_CLIENT_FOR_ALL = {
    "MATCHME_REQUESTS_PER_SECOND": 0,
    "MATCHME_GAMES_PER_SECOND": 0,
    "MATCHME_MAX_STREAMS_PER_CLIENT": 16_000,
}
"""Every player has the same address here, so the limits for each client are lifted."""

Json = dict[str, Any]


class Refused(Exception):
    pass


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    async def open(cls, port: int) -> Self:
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    def close(self) -> None:
        self._writer.close()

    async def begin(self, method: str, path: str, token: str, body: Json | None = None) -> bytes:
        """Send a request, and return the head of its answer."""
        content = json.dumps(body) if body else ""
        bearer = f"Authorization: Bearer {token}\r\n" if token else ""
        self._writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{bearer}"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
            f"{content}".encode()
        )
        return await self._reader.readuntil(b"\r\n\r\n")

    async def ask(self, method: str, path: str, token: str = "", body: Json | None = None) -> Any:
        head = await self.begin(method, path, token, body)
        length = int(head.partition(b"content-length:")[2].partition(b"\r")[0])
        answer = json.loads(await self._reader.readexactly(length))
        if not head.startswith(b"HTTP/1.1 2"):
            raise Refused(answer)
        return answer

    async def next_view(self) -> Any:
        while not (line := await self._reader.readline()).startswith(b"data:"):
            if not line:
                raise ConnectionError("The stream ended.")
        return json.loads(line[5:])


class Table:
    """Four people, each with a connection to post on and an event stream."""

    def __init__(self, port: int, posts: Sequence[Connection]) -> None:
        self.port = port
        self.posts = posts
        self.streams: list[Connection] = []
        self.views: list[Json] = []
        self.views_read = 0

    @classmethod
    async def connect(cls, port: int) -> Self:
        return cls(port, [await Connection.open(port) for _ in SEATS])

    async def new_game(self) -> None:
        self.stop_listening()
        body = {"deck": "shape", "name": "p0", "bots": 0, "open_seats": len(SEATS) - 1}
        game = await self.posts[0].ask("POST", "/v1/games", "", body)
        self.path, self.tokens = f"/v1/games/{game['game_id']}", [game["token"]]
        for seat in SEATS[1:]:
            seated = await self.posts[seat].ask("POST", f"{self.path}/seats", "", {"name": "p"})
            self.tokens.append(seated["token"])
        self.streams = [await Connection.open(self.port) for _ in SEATS]
        for stream, token in zip(self.streams, self.tokens, strict=True):
            await stream.begin("GET", f"{self.path}/events", token)
        self.views = [await stream.next_view() for stream in self.streams]

    async def lead(self) -> None:
        while self.views[0]["phase"] == "clue":
            await self.act([self.views[0]["leader"]])

    async def act(self, seats: Sequence[int]) -> float:
        """These seats act at once. The seconds until every listener has seen them all."""
        began = time.perf_counter()
        answers = await asyncio.gather(*map(self._post, seats))
        version = max(answer["version"] for answer in answers)
        for seat, stream in enumerate(self.streams):
            while self.views[seat]["version"] < version:
                self.views[seat] = await stream.next_view()
                self.views_read += 1
        return time.perf_counter() - began

    def stop_listening(self) -> None:
        for stream in self.streams:
            stream.close()

    def close(self) -> None:
        for connection in (*self.posts, *self.streams):
            connection.close()

    async def _post(self, seat: int) -> Any:
        action = first_action(self.views[seat])
        return await self.posts[seat].ask("POST", f"{self.path}/actions", self.tokens[seat], action)


def first_action(view: Json) -> Json:
    action: Json = view["legal_actions"][0]
    return {**action, "word": "banana"} if action.get("word") == "" else action


@contextmanager
def scratch_server(
    db_url: str | None, encoder: bool = False
) -> Iterator[tuple[Server, psutil.Process]]:
    env = {**ONE_CLIENT_FOR_ALL, "MATCHME_ENCODER": "" if encoder else "off"}
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server(db_url or f"sqlite:///{folder}/games.db", env=env) as server,
    ):
        yield server, psutil.Process(server.process.pid)


def cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def percentile_ms(seconds: Sequence[float], share: float) -> float:
    return round(1000 * sorted(seconds)[int(share * len(seconds))], 1)
