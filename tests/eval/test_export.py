import asyncio
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from matchme.cli.main import app
from matchme.game.actions import Play, Say
from matchme.game.cards import Subject, Topic
from matchme.game.options import agree_options
from matchme.tables.service import open_tables
from matchme.teammates.roster import Roster
from matchme_eval.logs.reading import read_picks
from tests.decks import COLOR, DECKS, SHAPE

DB = "sqlite:///games.db"


def play(options, stop_at_turn=None):
    """Annabel and a bot. Gives each of her picks as (word, card, hand, special)."""

    async def game():
        picks = []
        async with open_tables(DB, Roster()) as tables:
            game_id, token = await tables.create(options, "Annabel", bots=1)
            now = await tables.look(game_id)
            while (game := now.table.game).phase != "finished" and len(picks) != stop_at_turn:
                if not (legal := game.legal_actions(0)):
                    now = await tables.wait(game_id, now.version)
                    continue
                action = legal[0]
                if isinstance(action, Say):
                    action = Say(action.turn, action.word or "=1+1")
                if isinstance(action, Play):
                    picks.append(
                        (game.turn.word, action.card, game.hand(0), game.turn.topic.special)
                    )
                now = await tables.act(game_id, token, action)
        return picks

    return asyncio.run(game())


def export(*args, db=DB):
    return CliRunner().invoke(app, ["export", *args, "--db", db], catch_exceptions=False)


@pytest.mark.parametrize("name", ["picks.csv", "picks.jsonl"])
def test_a_persons_picks_from_finished_games_can_be_benchmarked(figures, name):
    played = play(agree_options(COLOR, subjects=[["Fruit"]] * 10))
    play(agree_options(SHAPE), stop_at_turn=4)
    assert "5 picks" in export(name).stdout
    picks, warnings = read_picks([Path(name)])
    assert [(picks.prompt.at(n).text, picks.hand.at(n)[1]) for n in range(5)] == [
        (word, hand) for word, _, hand, _ in played
    ]
    assert "=1+1" in [word for word, *_ in played] and not warnings
    assert ",=1+1" not in Path(name).read_text()
    [log] = figures("run", name)["logs"]
    assert (log["picks"], log["players"]) == (5, 1)


def test_the_players_card_is_left_out_with_its_name(monkeypatch):
    deck = DECKS["color"]
    players = Subject(1, "Special", (Topic("Fruit"), Topic("A player", "player"), Topic("Fruit")))
    monkeypatch.setitem(deck.subjects, "regular", (players,) * 10)
    played = play(agree_options(COLOR))
    export("picks.jsonl")
    text = Path("picks.jsonl").read_text()
    rows = [json.loads(line) for line in text.splitlines()]
    assert [(row["turn"], row["pick"]) for row in rows] == [
        (n, played[n - 1][1]) for n in (1, 3, 4, 5)
    ]
    assert "Annabel" not in text


def test_a_file_is_replaced_only_if_nothing_in_it_is_lost(write):
    for _ in range(2):
        play(agree_options(COLOR, subjects=[["Fruit"]] * 10))
        assert export("picks.csv").exit_code == 0
    assert len(Path("picks.csv").read_text().splitlines()) == 11
    text = Path("picks.csv").read_text() + "color,from elsewhere,red\n"
    path = write("picks.csv", text)
    result = export("picks.csv")
    assert result.exit_code == 1 and "--force" in result.stderr
    assert path.read_text() == text
    assert export("picks.csv", "--force").exit_code == 0 and "elsewhere" not in path.read_text()


def test_a_missing_database_or_folder_is_named(tmp_path):
    assert "no database" in export("picks.csv").stderr and not [*tmp_path.iterdir()]
    play(agree_options(SHAPE), stop_at_turn=0)
    assert "Cannot write absent/picks.csv" in export("absent/picks.csv").stderr
    assert "Wrote 0 picks" in export("picks.csv").stdout
