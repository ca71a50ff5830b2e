import asyncio
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from benchmarks.crash import crash_test
from benchmarks.load_client import first_action
from matchme.tables.storage.picks import read_picks
from tests.api.clients import Client, Seat, ok, refusal, say_the_word
from tests.servers import running_server


def test_kills_under_load_lose_and_double_nothing(db_url):
    assert asyncio.run(crash_test(db_url, kills=2))["answered_actions"] > 0


def test_two_replicas_share_a_game_and_one_is_killed(db_url):
    with (
        running_server(db_url) as doomed,
        running_server(db_url) as survivor,
        Client(doomed) as to_doomed,
        Client(survivor) as to_survivor,
        ThreadPoolExecutor() as threads,
    ):
        ann = to_doomed.create(bots=2, open_seats=1)
        bo = ann.on(to_survivor).invite("Bo")
        with bo.events() as views:
            list(threads.map(lambda seat: seat.play(lambda view: view["turn"] >= 3), [ann, bo]))
            doomed.kill()
            end, _ = threads.map(Seat.play, [ann.on(to_survivor), bo])
            assert next(view for view in views if view["result"])["result"] == end["result"]
    assert end["face_down"] == [5] * 4
    assert len(list(read_picks(db_url))) == 10


def lose_storage_mid_turn(server, lose, restore):
    with Client(server) as client:
        seats = client.people(2, bots=1)
        seats[0].until(lambda view: view["phase"] == "pick" or view["leader"] != 2)
        if seats[0].view()["phase"] == "clue":
            say_the_word(seats)
        before = seats[0].until(lambda view: view["face_down"][2])
        with seats[1].events() as views:
            next(views)
            lose()
            try:
                answer = seats[0].act(first_action(before))
                assert refusal(answer) == (503, "storage_unavailable")
                assert refusal(client.post("/v1/games", json={}))[0] == 503
                assert client.get("/readyz").status_code == 503
            finally:
                restore()
            assert seats[0].view() == before
            assert any(client.get("/readyz").is_success or time.sleep(0.1) for _ in range(300))
            ok(seats[0].act(first_action(before)))
            assert next(views)["face_down"] == [1, 0, 1]
        with ThreadPoolExecutor() as threads:
            assert all(end["result"] for end in threads.map(Seat.play, seats))


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's prlimit")
def test_a_full_disk_gives_503_and_the_game_resumes(sqlite_url):
    with running_server(sqlite_url) as server:
        process = psutil.Process(server.process.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        lose_storage_mid_turn(
            server,
            lambda: process.rlimit(psutil.RLIMIT_FSIZE, (4096, usual[1])),
            lambda: process.rlimit(psutil.RLIMIT_FSIZE, usual),
        )
        assert "The database failed" in server.log.read_text()


def test_a_lost_database_gives_503_and_the_game_resumes(postgres):
    with running_server(postgres.new_database()) as server:
        lose_storage_mid_turn(server, postgres.stop, postgres.start)
        assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_open_streams_do_not_hold_up_a_shutdown(sqlite_url, stop):
    with running_server(sqlite_url) as server, Client(server) as client, ExitStack() as stack:
        host = client.create(bots=0, open_seats=1)
        waiting = stack.enter_context(ThreadPoolExecutor()).submit(host.view, after=99)
        streams = [stack.enter_context(host.events()) for _ in range(20)]
        server.process.send_signal(stop)
        assert server.process.wait(10) == 0
        assert [len(list(views)) for views in streams] == [1] * 20
        assert waiting.result()["phase"] == "lobby"
        assert '"error"' not in server.log.read_text()


def test_a_frozen_database_is_reported_and_does_not_hold_up_a_shutdown(postgres):
    with running_server(postgres.new_database()) as server, Client(server) as client:
        seat = client.create(bots=0, open_seats=1)
        with postgres.frozen():
            assert refusal(seat.request("POST", "/start")) == (503, "storage_unavailable")
            assert client.get("/readyz").status_code == 503
            server.process.terminate()
            server.process.wait(30)
