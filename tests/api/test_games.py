import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from benchmarks.load_client import first_action
from matchme.api.routes.streams import view_events
from matchme.tables.service import open_tables
from matchme.teammates.roster import Roster
from tests.api.clients import PLAIN, Seat, ok, refusal, say_the_word
from tests.tables import playing


@pytest.mark.parametrize("deck", ["color", "shape"])
@pytest.mark.parametrize("clue_mode", ["think", "select"])
def test_a_solo_game_is_played_to_the_reveal(client, deck, clue_mode):
    end = client.create(deck=deck, clue_mode=clue_mode, bots=2).play()
    turns = end["result"]["turns"]
    assert (end["phase"], len(turns), end["legal_actions"]) == ("finished", 5, [])
    assert [turn["picks"][0] for turn in turns] == end["played"]
    assert end["result"]["won"] == all(len(set(turn["picks"])) == 1 for turn in turns)
    assert all([bool(reason) for reason in t["reasons"]] == [False, True, True] for t in turns)


def test_play_starts_when_the_last_seat_is_taken_and_latecomers_watch(client):
    host = client.create(bots=1, open_seats=1)
    lobby = host.view()
    assert (lobby["phase"], lobby["hand"], lobby["turn"]) == ("lobby", [], 1)
    assert [seat["kind"] for seat in lobby["seats"]] == ["person", "open", "bot"]
    assert refusal(host.act({"type": "redraw", "turn": 1})) == (409, "too_early")
    assert len(host.invite("<b>Bo</b>").view()["hand"]) == 10
    assert refusal(host.request("POST", "/seats", json={"name": "Cy"})) == (409, "table_full")
    watched = host.spectator.view()
    assert (watched["names"][1], watched["seat"], watched["hand"]) == ("<b>Bo</b>", None, [])


def test_the_host_fills_the_table_with_bots(client):
    host = client.create(bots=0, open_seats=3)
    friend = host.invite("Bo")
    assert refusal(friend.request("POST", "/start")) == (403, "not_allowed")
    seats = ok(host.request("POST", "/start"))["seats"]
    assert [seat["kind"] for seat in seats] == ["person", "person", "bot", "bot"]
    assert ok(host.request("POST", "/start"))["seats"] == seats


def test_an_absent_host_blocks_nobody_and_can_come_back(client):
    host = client.create(bots=0, open_seats=2)
    friend = host.invite("Bo")
    assert refusal(friend.request("PUT", "/seats/2/stand-in")) == (422, "unknown_seat")
    assert ok(friend.request("PUT", "/seats/0/stand-in"))["host"] == 1
    ok(friend.request("POST", "/start"))
    friend.play(lambda view: view["turn"] == 3)
    assert refusal(friend.request("DELETE", "/seats/0/stand-in")) == (403, "not_allowed")
    assert not ok(host.request("DELETE", "/seats/0/stand-in"))["seats"][0]["stand_in"]
    with ThreadPoolExecutor() as threads:
        end, _ = threads.map(Seat.play, [host, friend])
    assert end["result"]["turns"][0]["reasons"][0] and not end["result"]["turns"][4]["reasons"][0]


def test_six_picks_at_once_all_count_and_double_taps_do_not(client):
    seats = client.people(6)
    before = say_the_word(seats)
    with ThreadPoolExecutor(12) as threads:
        list(threads.map(lambda seat: ok(seat.act(first_action(before))), seats * 2))
    after = seats[0].view()
    assert (after["turn"], after["version"]) == (2, before["version"] + 6)


def test_an_action_for_an_earlier_turn_cannot_land_on_this_one(client):
    seats = client.people(2)
    first, second = say_the_word(seats)["legal_actions"][:2]
    for seat in seats:
        ok(seat.act(first))
    say_the_word(seats)
    now = seats[0].view()
    assert ok(seats[0].act(first)) == now
    assert refusal(seats[0].act(second)) == (409, "step_taken")


def test_a_stream_opens_with_the_whole_view_and_follows_it(client):
    seats = client.people(2)
    action = first_action(say_the_word(seats))
    with seats[1].events() as views:
        assert next(views) == seats[1].view()
        ok(seats[0].act(action))
        assert next(views) == seats[1].view()
    # The page was reloaded, or the phone slept.
    ok(seats[1].act(action))
    with seats[1].events() as views:
        assert next(views)["played"] == [action["card"]]


def test_a_waiting_get_returns_with_the_next_version(client):
    host = client.create(bots=0, open_seats=2)
    version = host.view(after=0)["version"]
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(host.view, after=version)
        with pytest.raises(TimeoutError):
            waiting.result(0.2)
        host.invite("Bo")
        assert waiting.result()["seats"][1]["name"] == "Bo"


def test_a_chain_of_rematches_keeps_its_settings_and_repeats_no_subject(client):
    seat = client.create(bots=1, teammate="random", level=2, hand_size=7, clue_mode="select")
    assert refusal(seat.request("POST", "/rematch")) == (409, "not_finished")
    ends = []
    for _ in range(3):
        ends.append(seat.play())
        ticket = ok(seat.request("POST", "/rematch"))
        assert ticket == ok(seat.request("POST", "/rematch"))
        assert ticket == {"game_id": seat.view()["rematch"], "token": seat.token}
        seat = Seat(client, **ticket)
    assert all((e["options"], e["seats"]) == (ends[0]["options"], ends[0]["seats"]) for e in ends)
    assert len({said["topic"] for end in ends for said in end["said"]}) == 15


def test_whoever_joins_the_rematch_has_their_seat_back(client):
    host, friend = client.people(2)
    ok(host.request("PUT", "/seats/1/stand-in"))
    host.play()
    again = Seat(client, **ok(host.request("POST", "/rematch")))
    assert again.view()["seats"][1]["stand_in"]
    ok(friend.request("POST", "/rematch"))
    assert not again.view()["seats"][1]["stand_in"]


def test_own_topics_carry_over_to_the_rematch(client):
    seat = client.create(bots=1, **PLAIN)
    seat.play()
    again = Seat(client, **ok(seat.request("POST", "/rematch"))).play()
    assert all(said["topic"].startswith("thing") for said in again["said"])


def test_the_invitation_is_a_link_and_a_picture(client, server):
    host = client.create(bots=0, open_seats=1)
    invite = ok(host.request("GET", "/invite"))
    assert (invite["url"], invite["local_only"]) == (f"{server.url}/?game={host.game_id}", True)
    assert ElementTree.fromstring(invite["qr"]).tag == "{http://www.w3.org/2000/svg}svg"
    assert re.fullmatch("[0-9a-f]{24}", host.game_id)


def test_suggestions_come_from_the_hand(client):
    asked = {"deck": "color", "words": ["banana", "zzxq"], "hand": ["Yellow", "pale blue"]}
    banana, nonsense = ok(client.post("/v1/suggestions", json=asked))["suggestions"]
    assert (banana["word"], banana["pick"]) == ("banana", "yellow")
    assert set(nonsense["probabilities"]) == {"yellow", "pale_blue"}
    assert sum(nonsense["probabilities"].values()) == pytest.approx(1)


def test_a_full_batch_is_answered_in_order(client):
    words = [f"banana {n}" for n in range(256)]
    found = ok(client.post("/v1/suggestions", json={"words": words}))["suggestions"]
    assert [suggestion["word"] for suggestion in found] == words


def test_a_memory_can_be_erased(client):
    assert client.post("/v1/memory/erase", json={"player_key": "k" * 16}).status_code == 204
    assert refusal(client.post("/v1/memory/erase", json={"player_key": "k"}))[0] == 422


def test_status_routes(client):
    assert ok(client.get("/healthz")) == {"status": "ok"}
    assert ok(client.get("/readyz"))["encoder"] == "off"
    assert ok(client.get("/v1/teammates")) == {"teammates": ["default", "random"]}
    seat = client.create(bots=1)
    seat.play()
    metrics = client.get("/metrics").text
    assert re.search(r"^matchme_games_finished_total [1-9]", metrics, re.MULTILINE)
    assert 'route="/v1/games/{game_id}/actions",status="200"' in metrics
    assert seat.game_id not in metrics


@pytest.mark.anyio
async def test_a_slow_listener_skips_to_the_latest_view(sqlite_url):
    async with open_tables(sqlite_url, Roster()) as tables:
        game_id, token = await tables.create(playing.PLAIN, "Ann", bots=0, open_seats=1)
        with tables.hall.cache.holding(game_id) as live:
            events = view_events(live, token)
            assert b'"version":1,' in await anext(events)
            for n in range(50):
                await tables.set_stand_in(game_id, token, 0, n % 2 == 0)
            assert b'"version":51,' in await anext(events)


def test_the_daily_game_from_the_landing_page_to_the_crowd(client):
    key = "the secret key of a regular"
    status = ok(client.post("/v1/daily", json={"player_key": key}))
    seat = client.create(daily=status["date"], player_key=key)
    assert seat.view()["daily"] == {"date": status["date"], "counts": True}
    assert refusal(seat.request("GET", "/daily")) == (409, "not_finished")
    end = seat.play()
    assert refusal(seat.spectator.request("GET", "/daily")) == (401, "missing_token")
    result = ok(seat.request("GET", "/daily"))
    assert [turn["pick"] for turn in result["turns"]] == end["played"]
    after = ok(client.post("/v1/daily", json={"player_key": key, "date": status["date"]}))
    assert [(s["state"], s["streak"]) for s in (status, after)] == [("new", 0), ("finished", 1)]


@pytest.mark.parametrize(
    "options",
    [
        {"daily": "tomorrow"},
        {"daily": "2001-01-01"},
        {"hand_size": 7},
        {"open_seats": 1},
        {"bots": 0},
    ],
    ids=str,
)
def test_a_daily_game_is_the_same_for_everyone(client, options):
    answer = client.post("/v1/games", json={"daily": "today", **options})
    assert refusal(answer) == (422, "invalid_options")


def test_an_action_of_great_length_is_refused_undecided(client):
    answer = client.create(bots=1).act({"type": "play", "turn": 1, "card": "é" * 20_000})
    assert refusal(answer) == (413, "body_too_large")
