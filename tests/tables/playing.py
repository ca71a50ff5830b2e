"""Playing at tables with no HTTP in between."""

import asyncio
from dataclasses import replace

from matchme.game.actions import Say
from matchme.game.options import agree_options
from matchme.teammates.chance import RandomTeammate
from tests.decks import COLOR

PLAIN = agree_options(COLOR, clue_mode="select", subjects=[[f"thing {n}"] for n in range(16)])
"""No special card, and no clue to think of."""


def first_action(snapshot, seat):
    action = snapshot.private(seat).legal_actions[0]
    is_blank = isinstance(action, Say) and not action.word
    return replace(action, word="banana") if is_blank else action


async def until(tables, game_id, condition):
    async with asyncio.timeout(30):
        snapshot = await tables.look(game_id)
        while not condition(snapshot):
            snapshot = await tables.wait(game_id, snapshot.version)
    return snapshot


async def play(tables, game_id, token, stop=lambda snapshot: snapshot.table.finished):
    """Take the seat's first legal action, again and again."""
    seat = (await tables.look(game_id)).table.seat_of(token)
    while True:
        snapshot = await until(tables, game_id, lambda s: stop(s) or s.private(seat).legal_actions)
        if stop(snapshot):
            return snapshot
        await tables.act(game_id, token, first_action(snapshot, seat))


def word_is_said(snapshot):
    return snapshot.public.phase == "pick"


class Scripted(RandomTeammate):
    """Runs `before` ahead of each guess, and counts the calls."""

    def __init__(self, before):
        self.before = before
        self.calls = 0

    async def guess(self, deck, cues):
        self.calls += 1
        await self.before()
        return await super().guess(deck, cues)


def enlist(roster, teammate):
    """The `teammates` argument that offers it as "scripted"."""
    roster._teammates["scripted"] = teammate
    return {"scripted": "scripted"}
