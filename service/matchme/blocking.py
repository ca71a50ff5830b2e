"""Calling the asynchronous core from ordinary code, a notebook's running event loop included."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_this_thread = threading.local()
_starting = threading.Lock()


def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    """Its result. The loop that runs it lives on, and so do connections made there."""
    # A teammate may call the library in turn, and a loop cannot wait for itself.
    depth = getattr(_this_thread, "depth", 0) + 1
    with _starting:
        loop = _background_loop(os.getpid(), depth)
    future = asyncio.run_coroutine_threadsafe(coroutine, loop)
    try:
        return future.result()
    finally:
        future.cancel()


@cache
def _background_loop(process: int, depth: int) -> asyncio.AbstractEventLoop:
    """One for each process, since threads do not survive a fork."""
    # psycopg refuses the loop that Windows would choose.
    loop = asyncio.SelectorEventLoop()

    def run() -> None:
        _this_thread.depth = depth
        loop.run_forever()

    threading.Thread(target=run, name="matchme", daemon=True).start()
    return loop
