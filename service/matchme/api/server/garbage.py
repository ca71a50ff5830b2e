"""Python's garbage collector stops every table at once, so it runs often and briefly."""

import asyncio
import gc

_YOUNG_SECONDS = 0.1
_FULL_SECONDS = 3600
_NEW_OBJECTS = 20_000


def keep_pauses_short() -> None:
    # What is loaded by now is never freed, so the collector can skip it.
    gc.freeze()
    # A full collection visits every open stream, and there are few cycles to find.
    gc.set_threshold(_NEW_OBJECTS, 1, round(_FULL_SECONDS / _YOUNG_SECONDS))
    _collect_young()


def _collect_young() -> None:
    """Python waits until objects grow in number. New views replace old ones, so they never do."""
    gc.collect(1)
    asyncio.get_running_loop().call_later(_YOUNG_SECONDS, _collect_young)
