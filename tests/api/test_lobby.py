"""Coming late, leaving, changing options, and moving a seat."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.clients import PLAIN, Seat, ok, refusal, say_the_word

KEY = "the secret key of Bo"


def names(seat):
    return [info["name"] for info in seat.view()["seats"]]


def finish(*seats):
    with ThreadPoolExecutor() as threads:
        end, *_ = threads.map(Seat.play, seats)
    return end


def test_joining_twice_with_one_key_gives_the_same_seat(client):
    host = client.create(bots=0, open_seats=2, player_key="the secret key of Ann")
    with ThreadPoolExecutor() as threads:
        bo, *tabs = threads.map(lambda _: host.invite("Bo", player_key=KEY), range(4))
    assert tabs == [bo] * 3
    assert host.invite("Ann", player_key="the secret key of Ann") == host
    host.invite("Cy")
    assert names(host) == ["Ann", "Bo", "Cy"]
    assert host.invite("Bob", player_key=KEY).view()["seat"] == 1


def test_a_key_finds_its_seat_and_never_takes_one(client):
    host = client.create(bots=0, open_seats=2)
    asked = {"json": {"player_key": KEY}}
    assert refusal(host.spectator.request("POST", "/seats/mine", **asked)) == (404, "no_seat")
    bo = host.invite("Bo", player_key=KEY)
    assert Seat(client, **ok(host.spectator.request("POST", "/seats/mine", **asked))) == bo
    assert client.create(player_key=KEY).token != bo.token


@pytest.mark.parametrize(
    "name", ["You", "you", "Υou", "Tú", "あなた", "ANN", "Аnn", "Ａｎｎ", "Ann\u200b"]
)
def test_a_name_that_could_be_taken_for_another_gets_a_number(client, name):
    host = client.create(bots=0, open_seats=1)
    assert names(host.invite(name)) == ["Ann", f"{name} 2"]


@pytest.mark.parametrize("name", ["\u3164", "\u2800", "\ufe0f"])
def test_a_name_that_cannot_be_seen_is_refused(client, name):
    host = client.create(bots=0, open_seats=1)
    assert refusal(host.request("POST", "/seats", json={"name": name})) == (422, "invalid_text")


def test_you_is_a_name_only_among_bots(client):
    assert names(client.create(name="You", bots=0, open_seats=1))[0] == "You 2"
    alone = client.create(name="You", bots=1)
    assert alone.play()["names"][0] == "You"
    alone.invite("Bo", wait=True)
    assert names(alone.rematch()) == ["You 2", "Bo"]


def test_a_latecomer_gets_a_bots_seat_in_the_next_game(client):
    host = client.create(bots=2)
    bo = host.invite("Bo", wait=True)
    view = bo.view()
    assert (view["waiting"], view["waiting_place"], view["seat"], view["hand"]) == (
        ["Bo"],
        0,
        None,
        [],
    )
    assert refusal(bo.act({"type": "redraw", "turn": 1})) == (403, "not_allowed")
    host.play()
    assert refusal(bo.request("POST", "/rematch")) == (403, "not_allowed")
    again = host.rematch()
    assert names(again) == ["Ann", "Ada", "Bo"] and again.view()["waiting"] == []
    assert finish(bo.rematch(), again)["seat"] == 2


def test_the_table_grows_to_six_people_and_no_further(client):
    host, friend = client.people(2)
    late = [host.invite(f"Late {n}", wait=True) for n in range(4)]
    full = host.request("POST", "/seats", json={"name": "Eve", "wait": True})
    assert refusal(full) == (409, "table_full")
    assert refusal(friend.request("DELETE", "/waiting/0")) == (403, "not_allowed")
    assert ok(late[1].request("DELETE", "/waiting/1"))["waiting_place"] is None
    assert ok(host.request("DELETE", "/waiting/0"))["waiting"] == ["Late 2", "Late 3"]
    finish(host, friend)
    assert names(host.rematch()) == ["Ann", "Friend 1", "Late 2", "Late 3"]


def test_the_first_link_works_all_evening(client):
    first = client.create(bots=1, open_seats=1)
    bo, host = first.invite("Bo", player_key=KEY), first
    link = ok(first.request("GET", "/invite"))["url"]
    ok(host.request("PUT", "/seats/1/stand-in"))
    for _ in range(2):
        end = host.play()
        assert [turn["stand_ins"] for turn in end["result"]["turns"]] == [[1]] * 5
        host = host.rematch()
    assert ok(host.request("GET", "/invite"))["url"] == link
    assert ok(first.spectator.request("GET", "/latest")) == {"game_id": host.game_id}
    assert host.view()["table_id"] == first.game_id
    assert first.invite("Bo", player_key=KEY) == Seat(client, host.game_id, bo.token)
    assert first.invite("Cy", wait=True).game_id == host.game_id
    assert refusal(first.request("DELETE", "/seats/1")) == (409, "superseded")


def test_a_stand_ins_clue_is_marked(client):
    host, _ = client.people(2)
    ok(host.request("PUT", "/seats/1/stand-in"))
    assert {(said["leader"], said["stand_in"]) for said in host.play()["said"]} == {
        (0, False),
        (1, True),
    }


def test_leaving_the_lobby_opens_the_seat_and_passes_on_the_hosts_part(client):
    host = client.create(bots=0, open_seats=2)
    bo = host.invite("Bo")
    assert refusal(bo.request("DELETE", "/seats/0")) == (403, "not_allowed")
    left = ok(host.request("DELETE", "/seats/0"))
    assert (left["seat"], left["host"], left["seats"][0]["kind"]) == (None, 1, "open")
    assert refusal(host.request("GET")) == (401, "bad_token")
    assert ok(bo.request("POST", "/start", json={"bots": 1}))["names"] == ["Bo", "Ada"]


def test_a_bot_finishes_for_someone_removed_and_their_seat_is_then_free(client):
    host, bo, cy = client.people(3)
    with bo.events() as views:
        assert next(views)["hand"]
        assert ok(host.request("DELETE", "/seats/1"))["seats"][1]["left"]
        watched = next(views)
    assert (watched["seat"], watched["hand"]) == (None, [])
    assert refusal(bo.request("DELETE", "/seats/1/stand-in")) == (401, "bad_token")
    ok(cy.request("DELETE", "/seats/2"))
    host.play()
    host.invite("Di", wait=True)
    assert names(host.rematch()) == ["Ann", "Di"]


def test_whoever_is_left_alone_gets_a_bot(client):
    host, bo = client.people(2)
    ok(host.request("DELETE", "/seats/0"))
    bo.play()
    assert names(bo.rematch()) == ["Friend 1", "Ada"]


def test_the_host_starts_with_whoever_came_and_no_bots(client):
    host = client.create(bots=1, open_seats=4)
    assert refusal(host.request("POST", "/start", json={"bots": 0})) == (422, "invalid_options")
    bo = host.invite("Bo")
    assert ok(host.request("POST", "/start", json={"bots": 0}))["names"] == ["Ann", "Bo"]
    assert finish(host, bo)["face_down"] == [5, 5]


def test_the_host_changes_the_options_in_the_lobby_and_between_games(client):
    host = client.create(bots=1, open_seats=2)
    bo = host.invite("Bo")
    assert refusal(bo.request("PUT", "/options", json={})) == (403, "not_allowed")
    assert refusal(host.request("PUT", "/options", json={"bots": 4}))[1] == "invalid_options"
    lobby = ok(host.request("PUT", "/options", json={"deck": "shape", "turns": 6, "bots": 0}))
    assert (lobby["deck"], lobby["turns"], len(lobby["seats"])) == ("shape", 6, 3)
    ok(host.request("POST", "/start"))
    assert refusal(host.request("PUT", "/options", json={})) == (409, "not_finished")
    finish(host, bo)
    changed = {"language": "ja", "hand_size": 7, "characters": False, "bots": 2}
    end = ok(host.request("PUT", "/options", json=changed))
    assert end["deck"] == "shape" and changed.items() <= end["next_options"].items()
    view = bo.rematch().view()
    assert (view["deck"], view["language"], len(view["dealt"])) == ("color", "ja", 7)
    assert [seat["name"].isascii() for seat in view["seats"]] == [True, True, False, False]


def test_a_stand_in_plays_one_step_when_the_turn_timer_runs_out(client):
    host, bo = client.people(2, turn_seconds=1)
    assert 0 <= host.view()["seconds_left"] <= 1
    view = host.until(lambda view: view["turn"] > 1)
    assert view["said"][0]["stand_in"] and not any(seat["stand_in"] for seat in view["seats"])
    for number, seat in enumerate((host, bo)):
        ok(seat.request("PUT", f"/seats/{number}/stand-in"))
    end = host.until(lambda view: view["result"])
    assert (end["result"]["turns"][0]["stand_ins"], end["seconds_left"]) == ([0, 1], None)


def test_those_who_play_in_time_are_left_alone(client):
    seats = client.people(2, turn_seconds=3600)
    assert say_the_word(seats)["seconds_left"] > 3000
    assert not any(turn["stand_ins"] for turn in finish(*seats)["result"]["turns"])


def test_a_seat_moves_to_another_device_once(client):
    phone = client.create(bots=1, **PLAIN)
    stale, link = (ok(phone.request("POST", "/seat-link"), 201) for _ in range(2))
    assert link["url"].endswith(f"/?game={phone.game_id}#seat={link['code']}")
    phone.play()
    again = phone.rematch()

    def claim(link):
        return phone.spectator.request("POST", "/seat-link/claim", json={"code": link["code"]})

    assert refusal(claim(stale)) == (403, "bad_seat_link")
    tablet = Seat(client, **ok(claim(link)))
    assert refusal(claim(link)) == (403, "bad_seat_link")
    assert refusal(again.request("GET")) == (401, "bad_token")
    assert tablet.game_id == again.game_id and tablet.play()["seat"] == 0


def test_removed_cards_and_the_language_hold_for_the_rematch(client):
    out = ["red", "lime", "gold"]
    seat = client.create(bots=1, language="Spanish", removed=["Rojo", "lime", "gold"])
    for view in (seat.play(), seat.rematch().view()):
        assert (view["language"], view["removed"], len(view["dealt"])) == ("es", out, 12)


def test_options_can_be_checked_without_opening_a_game(client):
    assert client.post("/v1/games/check", json={"turns": 8}).status_code == 204
    for bad in ({"turns": 8, "hand_size": 6}, {"open_seats": 5, "bots": 4}, {"turn_seconds": 0}):
        assert refusal(client.post("/v1/games/check", json=bad)) == (422, "invalid_options")
