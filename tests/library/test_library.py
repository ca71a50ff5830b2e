"""The Python API, as docs/python.md describes it."""

import asyncio
import doctest
import subprocess
import sys
from pathlib import Path

import pytest

import matchme
from tests.decks import SODA_FOLDER

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def without_the_encoder(monkeypatch):
    monkeypatch.setenv("MATCHME_ENCODER", "off")
    matchme.close()
    yield
    matchme.close()


def play_out(game):
    while not game.finished:
        if game.word:
            game.play(game.hand[0])
        elif game.choices:
            game.choose(0)
        else:
            game.say(game.legal_actions[0].word or "?")
    return game.result


def test_the_examples_in_the_docs_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs/python.md").read_text("utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", "docs/python.md", 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried > 10 and not failed


def test_importing_it_imports_nothing_else():
    code = "import sys; old = set(sys.modules); import matchme; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if not name.startswith(("importlib", "warn"))] == ["matchme"]


def test_every_public_name_is_there():
    assert all(getattr(matchme, name) for name in matchme.__all__)


def test_it_works_inside_a_running_loop():
    async def notebook_cell():
        return matchme.pick("banana").card, play_out(matchme.SoloGame(seed=1))

    card, result = asyncio.run(notebook_cell())
    assert (card, len(result.turns)) == ("yellow", 5)


def test_a_teammate_may_call_the_library_in_turn():
    class Echo(matchme.Teammate):
        async def guess(self, deck, cues):
            return [matchme.Guess(matchme.pick(cue.word).probabilities, "echo") for cue in cues]

    assert matchme.pick("snow", teammate=Echo).card == "white"
    assert matchme.pick("snow", teammate=lambda word: matchme.pick(word).card).card == "white"
    assert matchme.pick("snow", teammate={"snow": "gold"}.get).card == "gold"


def test_a_teammate_is_started_once_and_closed():
    class Counted(matchme.Teammate):
        async def start(self):
            calls.append("start")

        async def guess(self, deck, cues):
            return [matchme.Guess({"red": 1}, "mine")] * len(cues)

        async def close(self):
            calls.append("close")

    calls, teammate = [], Counted()
    for word in ("one", "two"):
        matchme.pick(word, teammate=teammate)
    matchme.close()
    assert calls == ["start", "close"]


@pytest.mark.parametrize("language", ["en", "es", "ja"])
@pytest.mark.parametrize("deck", ["color", "shape", SODA_FOLDER, ROOT / "examples/seasons"])
def test_a_seed_settles_a_game_in_any_deck_and_language(deck, language):
    one, same, other = (
        play_out(matchme.SoloGame(deck, language=language, seed=seed)) for seed in (1, 1, 2)
    )
    assert one == same != other


def test_reasons_stay_secret_until_the_reveal_and_a_refusal_changes_nothing():
    game = matchme.SoloGame(seed=1, name="Ms Brown", bots=5, subjects=["Fruit"])
    with pytest.raises(matchme.Refusal, match="names Blue"):
        game.say("blueberry")
    game.say("banana")
    game.play(game.hand[0])
    assert (game.turn, game.reasons, game.result) == (2, {}, None)
    play_out(game)
    assert len(game.reasons) == 25


@pytest.mark.parametrize(
    "wrong",
    [
        lambda: matchme.pick("sun", "tarot"),
        lambda: matchme.pick("sun", hand=[]),
        lambda: matchme.pick("sun", matchme.load_deck("color"), language="ja"),
        lambda: matchme.pick("sun", teammate=lambda word: "mauve"),
        lambda: matchme.SoloGame(bots=0),
        lambda: matchme.SoloGame(clue_mode="mime"),
    ],
)
def test_bad_input_is_a_refusal(wrong):
    with pytest.raises(matchme.Refusal):
        wrong()
