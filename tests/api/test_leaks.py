"""Two games that differ only in other seats' picks look the same, until the reveal."""

import shutil

from tests.api.clients import Client, ok, say_the_word
from tests.servers import running_server


def observe(seat):
    """All that this seat can get out of each route of a game, without changing it."""
    view = seat.view()
    answers = [
        seat.request("GET"),
        seat.request("GET", "?after=0"),
        seat.request("GET", "/invite"),
        seat.request("POST", "/seats", json={"name": "Eve"}),
        seat.request("POST", "/seats/mine", json={"player_key": "the secret key of Eve"}),
        seat.request("GET", "/latest"),
        seat.request("GET", "/daily"),
        seat.request("PUT", "/options", json={}),
        seat.request("POST", "/start"),
        seat.request("POST", "/rematch"),
        seat.request("PUT", "/seats/9/stand-in"),
        *(seat.request("DELETE", f"/seats/{number}/stand-in") for number in range(3)),
        *(seat.act({"type": "play", "turn": view["turn"], "card": c}) for c in view["removed"]),
        *(
            seat.act({"type": "play", "turn": 1, "card": c})
            for c in view["played"] and view["dealt"]
        ),
        seat.client.post("/v1/suggestions", json={"words": ["banana"], "hand": ["red", "yellow"]}),
    ]
    with seat.events() as views:
        streamed = next(views)
    return streamed, [(a.status_code, {**a.headers, "date": ""}, a.text) for a in answers]


def test_no_route_tells_of_another_seats_picks(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir()
    with running_server(f"sqlite:///{first}/games.db") as server, Client(server) as client:
        dealt = client.people(3)
    shutil.copytree(first, second)

    def story(folder, position):
        """Seats 1 and 2 play the card at this position; seat 0 plays its first, and last."""
        seen = []
        with (
            running_server(f"sqlite:///{folder}/games.db", port=server.port) as copy,
            Client(copy) as client,
        ):
            seats = [seat.on(client) for seat in dealt]
            for _ in range(5):
                say_the_word(seats)
                for seat in seats[1:]:
                    ok(seat.act(seat.view()["legal_actions"][position]))
                seen += [observe(seats[0]), observe(seats[0].spectator)]
                seen.append(ok(seats[0].act(seats[0].view()["legal_actions"][0])))
        return seen

    matching, missing = story(first, 0), story(second, -1)
    assert matching[:-1] == missing[:-1]
    assert (matching[-1]["result"]["won"], missing[-1]["result"]["won"]) == (True, False)


def test_only_their_holder_sees_the_two_subject_cards(client):
    seats = client.people(2, clue_mode="select")
    leader = seats[0].view()["leader"]
    assert len(seats[leader].view()["choices"]) == 2
    for onlooker in (seats[1 - leader], seats[0].spectator):
        assert "thing " not in onlooker.request("GET").text


def test_a_bots_reasons_wait_for_the_reveal(client):
    seat = client.create(bots=2)
    seat.play(lambda view: view["turn"] == 5 and view["phase"] == "pick")
    seat.until(lambda view: view["face_down"] == [4, 5, 5])
    assert "confidence" not in seat.request("GET").text


def test_secrets_reach_neither_the_database_nor_the_log(tmp_path):
    key, url = "a key that only Ann knows", f"sqlite:///{tmp_path}/games.db"
    with (
        running_server(url, env={"MATCHME_LOG_LEVEL": "debug"}) as server,
        Client(server) as client,
    ):
        seat = client.create(bots=1, player_key=key)
        seat.play()
        assert seat.request("GET").headers["cache-control"] == "no-store"
        log = server.log.read_text()
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert '"route": "/v1/games/{game_id}/actions"' in log and seat.game_id.encode() in stored
    assert not any(secret in log for secret in (seat.token, key, seat.game_id, "Ann"))
    assert not any(secret.encode() in stored for secret in (seat.token, key))
