"""Deadlines, sharing, the cache and the daily bound."""

import asyncio
import threading
import time

import pytest

from matchme.teammates.default import DefaultTeammate
from matchme.teammates.interface import Cue
from matchme_prompts import model, store
from tests.llm.mock_server import Response, fails, plays
from tests.llm.playing import COLOR, card_of, client, pick, until

pytestmark = pytest.mark.anyio

WORDS = [f"word {number}" for number in range(12)]


async def test_a_games_deadline_covers_the_wait_for_a_slot(llm, server):
    server.script = [server.held(plays("red"))]
    teammate = llm(deadline=0.5, calls_in_flight=1)
    guesses = await asyncio.gather(*(pick(teammate, word) for word in WORDS))
    assert all("in time" in guess.fallback for guess in guesses)
    assert len(server.requests) < len(WORDS)


async def test_a_game_does_not_wait_for_examples(llm, server, monkeypatch):
    monkeypatch.setattr(DefaultTeammate, "examples", lambda *_: asyncio.Event().wait())
    assert (await pick(llm(deadline=2, examples=8))).fallback is None
    assert "Hint" not in server.question


async def test_a_benchmark_waits_its_turn_at_a_server_with_one_slot(llm, server):
    one_at_a_time = threading.Lock()

    def slow(request):
        with one_at_a_time:
            time.sleep(0.25)
        return plays("red")

    server.script = [slow]
    guesses = await llm(deadline=0.7).guess(COLOR, [Cue(word) for word in WORDS])
    assert [guess.fallback for guess in guesses] == [None] * len(WORDS)


async def test_a_silent_server_ends_a_benchmarks_queue(llm, server):
    server.script = [server.held(plays("red"))]
    guesses = await llm(deadline=0.1).guess(COLOR, [Cue(word) for word in WORDS])
    assert all("in time" in guess.fallback for guess in guesses)
    assert len(server.requests) < len(WORDS)


async def test_calls_run_side_by_side_up_to_the_bound(llm, server):
    server.script = [server.held(plays("red"))]
    teammate = llm()
    picks = asyncio.gather(*(pick(teammate, word) for word in WORDS))
    await until(lambda: len(server.requests) >= 4)
    await asyncio.sleep(0.2)
    assert len(server.requests) == 4
    server.released.set()
    assert {card_of(guess) for guess in await picks} == {"red"}


async def test_a_game_overtakes_a_long_list_of_words(llm, server):
    server.script = [*[server.held(plays("red"))] * 3, plays("blue")]
    teammate = llm()
    batch = asyncio.create_task(teammate.guess(COLOR, [Cue(word) for word in WORDS]))
    await until(lambda: len(server.requests) == 3)
    assert card_of(await pick(teammate)) == "blue"
    assert not batch.done()
    server.released.set()
    await batch


async def test_seats_share_a_call_even_when_one_gives_up(llm, server):
    server.script = [server.held(plays("red"))]
    teammate = llm(cached_answers=0)
    first, *others = [asyncio.create_task(pick(teammate)) for _ in range(5)]
    await until(lambda: server.requests)
    first.cancel()
    server.released.set()
    assert {card_of(guess) for guess in await asyncio.gather(*others)} == {"red"}
    assert len(server.requests) == 1


async def test_the_last_card_needs_no_call(llm, server):
    assert card_of(await pick(llm(), hand=("pink",))) == "pink"
    assert not server.requests


async def test_an_answer_is_paid_for_once_across_restarts(llm, server):
    first, again = await pick(llm()), await pick(llm())
    assert (first.tokens, again.tokens, len(server.requests)) == (100, 0, 1)
    assert (again.probabilities, again.reason) == (first.probabilities, first.reason)


async def test_whatever_can_change_an_answer_misses_the_cache(llm, server):
    await pick(llm())
    await pick(llm(), topic="Fruit")
    await pick(llm(), hand=("red", "purple"))
    await pick(llm("other"))
    await pick(llm(examples=4))
    await pick(llm(reasoning_effort="low"))
    await pick(llm(base_url=server.url + "/other"))
    await pick(llm(blend=0.3, deadline=9))
    assert len(server.requests) == 7


async def test_new_weights_under_an_old_name_miss_the_cache(llm, server):
    tokens = []
    for size in (1, 2, 1):
        server.models = Response({"data": [{"id": "mock", "meta": {"size": size}}]})
        teammate = llm()
        await teammate.start()
        tokens.append((await pick(teammate)).tokens)
    assert tokens == [100, 100, 0]


async def test_an_illegal_answer_is_counted_but_not_cached(llm, server):
    server.script = [plays("green"), plays("red")]
    teammate = llm()
    assert (await pick(teammate)).tokens == 100
    assert card_of(await pick(teammate)) == "red"


async def test_the_cache_drops_its_oldest_answers(llm, server):
    teammate = llm(cached_answers=2)
    tokens = [(await pick(teammate, word)).tokens for word in ("a", "b", "c", "c", "b", "a")]
    assert tokens == [100, 100, 100, 0, 0, 100]


async def test_the_daily_bound_holds_across_restarts_until_tomorrow(llm, server, monkeypatch):
    teammates = [llm(tokens_per_day=2000) for _ in range(2)]
    for number in range(15):
        await asyncio.gather(*(pick(t, f"{number} {id(t)}") for t in teammates))
    assert 0 < 100 * len(server.requests) <= 2000
    assert await teammates[0].model.store.spent_today() == 100 * len(server.requests)
    assert "used up" in (await pick(llm())).fallback
    monkeypatch.setattr(store, "today", lambda: "9999-01-01")
    assert (await pick(llm())).fallback is None


async def test_a_refused_call_is_free_but_an_abandoned_one_is_not(llm, server):
    server.script = [fails(400), server.held(plays("red"))]
    teammate = llm(deadline=1)
    await pick(teammate)
    assert await teammate.model.store.spent_today() == 0
    await pick(teammate)
    assert await teammate.model.store.spent_today() > 120


async def test_no_call_is_made_that_cannot_be_counted(llm, server, tmp_path):
    teammate = llm()
    (tmp_path / "llm.db").write_text("Not a database. " * 100)
    assert "cannot be counted" in (await pick(teammate)).fallback
    assert not server.requests


async def answered(teammate, words, in_game=False):
    guesses = [await pick(teammate, word, in_game=in_game) for word in words]
    return sum(guess.fallback is None for guess in guesses), guesses[-1].fallback


async def test_a_client_has_a_share_for_games_and_one_for_the_rest(llm, server):
    settings = {"tokens_per_day": 10_000, "client_share": 0.05, "cached_answers": 0}
    with client("ann"):
        assert await answered(llm(**settings), WORDS) == (
            5,
            "Your share of the model's tokens for today is used up.",
        )
        assert (await answered(llm(), WORDS))[0] == 0
        assert (await answered(llm(), WORDS, in_game=True))[0] == 5
    with client("bo"):
        assert (await answered(llm(), WORDS))[0] == 5
    assert await answered(llm(), WORDS) == (len(WORDS), None)


async def test_many_clients_together_leave_games_their_reserve(llm, server):
    teammate = llm(tokens_per_day=4000, cached_answers=0)
    for name in "abcd":
        with client(name):
            _, why = await answered(teammate, WORDS)
    assert "kept for games" in why and 0 < await teammate.model.store.spent_today() <= 2000
    with client("a"):
        assert (await pick(teammate)).fallback is None


async def test_clients_take_turns(llm, server):
    server.script = [server.held(plays("red"))]
    teammate = llm(calls_in_flight=2)
    with client("ann"):
        long = asyncio.create_task(teammate.guess(COLOR, [Cue(word) for word in WORDS]))
    await until(lambda: len(teammate.model._calls) == len(WORDS))
    with client("bo"):
        short = asyncio.create_task(pick(teammate, in_game=False))
    await until(lambda: len(teammate.model._calls) > len(WORDS))
    server.released.set()
    await asyncio.gather(long, short)
    assert "banana" in str(server.requests[1])


async def test_calls_end_with_their_request_and_give_back_their_booking(llm, server):
    server.script = [*[server.held(plays("red"))] * 3, plays("blue")]
    teammate = llm(answer_tokens=10_000)
    request = asyncio.create_task(teammate.guess(COLOR, [Cue(word) for word in WORDS]))
    await until(lambda: len(server.requests) == 3)
    assert await teammate.model.store.spent_today() > 30_000
    request.cancel()
    assert card_of(await pick(teammate, in_game=False)) == "blue"
    await teammate.close()
    assert len(server.requests) == 4
    assert await teammate.model.store.spent_today() < 3 * 600


async def test_a_hung_server_is_waited_for_once_and_is_used_again_once_back(
    llm, server, monkeypatch
):
    server.script = [server.held(plays("red"))]
    monkeypatch.setattr(model, "_WAIT_WHILE_HUNG", 0)
    monkeypatch.setattr(model, "_PAUSE_WHILE_HUNG", 0)
    teammate = llm(deadline=3600)
    with monkeypatch.context() as soon:
        soon.setattr(teammate, "_deadline", lambda: asyncio.get_running_loop().time() + 0.2)
        assert "in time" in (await pick(teammate, "one")).fallback
    async with asyncio.timeout(30):
        for word in WORDS:
            assert "in time" in (await pick(teammate, word)).fallback
    server.released.set()
    await until(lambda: not teammate.model._is_hung)
    assert card_of(await pick(teammate)) == "red"


async def test_one_cause_is_logged_once(llm, server, caplog):
    server.script = [fails(400)]
    await llm().guess(COLOR, [Cue(word) for word in WORDS])
    assert caplog.text.count("falls back") == 1


async def test_the_rest_of_a_turn_does_not_wait_for_a_hung_server(llm, server, monkeypatch):
    server.script = [server.held(plays("red"))]
    monkeypatch.setattr(model, "_PAUSE_WHILE_HUNG", 10_000)
    teammate = llm(deadline=0.2)
    await pick(teammate, "one")
    server.released.set()
    assert "in time" in (await pick(teammate, "two")).fallback
    assert '"two"' not in str(server.requests)
