"""Short ways to put a teammate to work."""

import asyncio
from contextlib import contextmanager

from matchme.teammates.interface import Cue
from matchme_prompts.clients import current_client
from tests.decks import COLOR

HAND = ("red", "yellow", "pale_blue", "blue", "purple", "gray")


async def pick(teammate, word="banana", *, hand=HAND, topic=None, in_game=True, deck=COLOR):
    [guess] = await teammate.guess(
        deck, [Cue(word, topic, hand, 10.0 if in_game else None, in_game)]
    )
    return guess


def card_of(guess):
    return max(guess.probabilities, key=guess.probabilities.get)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@contextmanager
def client(name):
    token = current_client.set(name)
    try:
        yield
    finally:
        current_client.reset(token)
