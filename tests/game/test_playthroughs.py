"""A whole stored game of each deck. `>` lines are moves; the line below is what the table sees."""

from pathlib import Path

import pytest

from matchme.game.actions import Choose, Play, Redraw, Say
from matchme.game.errors import Refusal
from matchme.game.view import public_view
from tests.games import NAMES, new_game

ACTIONS = {
    "redraws": lambda turn, _: Redraw(turn),
    "chooses": lambda turn, index: Choose(turn, int(index)),
    "says": Say,
    "plays": Play,
}


def describe(game):
    table = public_view(game)
    if table.result:
        rows = "; ".join(f"{turn.word}: {' '.join(turn.picks)}" for turn in table.result.turns)
        return f"{'won' if table.result.won else 'lost'}. {rows}"
    held = " or ".join(card.topic(table.level).text for card in game.turn.held)
    about = f"word {table.word}" if table.word else f"{NAMES[table.leader]} has {held}"
    return f"turn {table.turn}, level {table.level}, {about}, face down {table.face_down}"


def transcript(deck, moves):
    game = new_game(deck, hand_size=15 if deck == "color" else 16)
    yield describe(game)
    for move in moves:
        _, name, verb, rest = f"{move} ".split(" ", 3)
        yield move
        try:
            game = game.apply(NAMES.index(name), ACTIONS[verb](game.turn.number, rest.strip()))
            yield describe(game)
        except Refusal as refusal:
            yield f"refused, {refusal.code}: {refusal}"


@pytest.mark.parametrize("deck", ["color", "shape"])
def test_playthrough(deck):
    stored = (Path(__file__).parent / "playthroughs" / f"{deck}.txt").read_text().splitlines()
    assert list(transcript(deck, [line for line in stored if line.startswith(">")])) == stored
