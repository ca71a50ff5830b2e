"""How much one client, and all together, may ask of the server."""

import asyncio
import time
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from ipaddress import IPv6Address
from weakref import WeakValueDictionary

from starlette.types import Scope

from matchme.api.problems import RateLimited

_CLIENTS_TRACKED = 100_000
_PAUSE_SECONDS = 0.001


def client_of(scope: Scope) -> str:
    """The client's address. Behind a trusted proxy, uvicorn takes it from X-Forwarded-For."""
    address: str = scope["client"][0] if scope.get("client") else ""
    if ":" not in address:
        return address
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    # One household has a whole /64.
    return str(parsed.ipv4_mapped or parsed.exploded[:19])


class RateLimit:
    """A token bucket for each client. A rate of 0 is no limit."""

    def __init__(self, per_second: float, burst_seconds: float, counted: str) -> None:
        self._per_second = per_second
        self._burst_seconds = burst_seconds
        self._counted = counted
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def spend(self, client: str, amount: float = 1) -> None:
        if not self._per_second:
            return
        now = time.monotonic()
        full_at = max(now, self._full_at.get(client, now))
        if full_at - now >= self._burst_seconds:
            raise RateLimited(f"Too many {self._counted}. Wait a moment.", reason=self._counted)
        self._full_at[client] = full_at + amount / self._per_second
        self._full_at.move_to_end(client)
        if len(self._full_at) > _CLIENTS_TRACKED:
            self._full_at.popitem(last=False)


class Capacity:
    """Something that is held for a while, such as a stream."""

    def __init__(self, total: int, per_client: int, refusal: type[RateLimited], noun: str) -> None:
        self.in_use = 0
        self._total = total
        self._per_client = per_client
        self._refusal = refusal
        self._noun = noun
        self._held: Counter[str] = Counter()

    @contextmanager
    def hold(self, client: str, amount: int = 1) -> Iterator[None]:
        if self._held[client] + amount > self._per_client:
            raise self._refusal(
                f"One client may have {self._per_client:,} {self._noun} at once.",
                reason="client",
                limit=self._per_client,
            )
        if self.in_use + amount > self._total:
            raise self._refusal(
                f"This server has too many {self._noun}. Try again in a moment.", reason="server"
            )
        self._held[client] += amount
        self.in_use += amount
        try:
            yield
        finally:
            self.in_use -= amount
            self._held[client] -= amount
            if not self._held[client]:
                del self._held[client]


class OneAtATime:
    """A client's long jobs go one step at a time, with a pause in which the tables are served."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, client: str) -> AsyncIterator[None]:
        async with self._locks.setdefault(client, asyncio.Lock()):
            yield
            await asyncio.sleep(_PAUSE_SECONDS)
