import json

import pytest

from tests.api.clients import Seat, refusal, say_the_word

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"deck": "tarot"}, "unknown_deck"),
        ({"deck": "\ud800"}, "unknown_deck"),
        ({"bots": 0}, "invalid_options"),
        ({"bots": 10**30}, "invalid_options"),
        pytest.param({"bots": 10**4300 - 1}, "invalid_options", id="too long to print"),
        ({"bots": 3, "open_seats": -1}, "invalid_options"),
        ({"bots": True}, "invalid_request"),
        ({"bot": 1}, "invalid_request"),
        ({"name": " "}, "invalid_text"),
        ({"name": "a\x00"}, "invalid_text"),
        ({"name": "\ud800"}, "invalid_text"),
        ({"subjects": [["x"]] * 201}, "invalid_options"),
        ({"subjects": [["x" * 101]]}, "invalid_text"),
        ({"teammate": "llm:costly"}, "unknown_teammate"),
        ({"teammate": "python:json:loads"}, "unknown_teammate"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_game(client, options, code):
    answer = client.post("/v1/games", content=json.dumps(options), headers=JSON)
    assert refusal(answer) == (422, code)


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ({"words": ["a"] * 257}, "invalid_request"),
        ({"words": [""]}, "invalid_text"),
        ({"words": ["a"], "hand": ["mauve"]}, "unknown_card"),
        ({"words": ["a"], "hand": []}, "invalid_options"),
        ({"words": ["a"], "teammate": "similarity:any"}, "unknown_teammate"),
    ],
)
def test_a_bad_question(client, asked, code):
    assert refusal(client.post("/v1/suggestions", json=asked)) == (422, code)


def test_a_bad_action_says_why_and_changes_nothing(client):
    seats = client.people(2)
    view = seats[0].view()
    leader, other = seats[view["leader"]], seats[1 - view["leader"]]

    def refused(seat, kind, **fields):
        before = [seat.view() for seat in seats]
        answer = refusal(seat.act({"type": kind, "turn": 1, **fields}))
        assert [seat.view() for seat in seats] == before
        return answer

    assert refused(other, "say", word="pear") == (409, "not_your_turn")
    assert refused(other, "play", card=view["hand"][0]) == (409, "too_early")
    assert refused(leader, "say", word="") == (422, "invalid_text")
    assert refused(leader, "say", word="x" * 10_000) == (422, "invalid_text")
    assert refused(leader, "say", word="Goldfish") == (422, "clue_names_card")
    assert refused(leader, "choose", index=0) == (409, "nothing_to_choose")
    assert refused(leader, "shout") == (422, "invalid_request")
    assert refused(leader, "redraw", turn=True) == (422, "invalid_request")
    assert refused(leader.spectator, "redraw") == (401, "missing_token")
    say_the_word(seats)
    assert refused(leader, "say", word="pear") == (409, "step_taken")
    assert refused(other, "play", card="mauve") == (422, "unknown_card")
    assert refused(other, "play", card=view["removed"][0]) == (422, "card_not_in_hand")


SEATED_ROUTES = [
    ("GET", "", None),
    ("GET", "?after=99", None),
    ("GET", "/events", None),
    ("POST", "/actions", {"type": "redraw", "turn": 1}),
    ("POST", "/start", None),
    ("POST", "/rematch", None),
    ("PUT", "/seats/0/stand-in", None),
    ("DELETE", "/seats/0/stand-in", None),
]


@pytest.mark.parametrize(("method", "path", "body"), SEATED_ROUTES)
def test_another_games_token_and_an_unknown_game(client, method, path, body):
    mine, theirs = client.create(), client.create()
    answer = Seat(client, theirs.game_id, mine.token).request(method, path, json=body)
    assert refusal(answer) == (401, "bad_token")
    for game_id in ("0" * 24, "%00"):
        answer = Seat(client, game_id, mine.token).request(method, path, json=body)
        assert refusal(answer) == (404, "unknown_game")


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 10_000], ids=len)
def test_a_body_that_is_no_json_object(client, body):
    seat = client.create()
    headers = {**JSON, "Authorization": f"Bearer {seat.token}"}
    for path in ("/v1/games", f"/v1/games/{seat.game_id}/actions"):
        assert refusal(client.post(path, content=body, headers=headers))[1] == "invalid_request"


def test_a_forgotten_content_type_is_named(client):
    assert "Content-Type" in client.post("/v1/games", content="{}").json()["detail"]


def test_an_action_without_a_type_is_told_so(client):
    assert "needs a type" in client.create().act({"turn": 1, "card": "red"}).json()["detail"]


def test_unknown_routes_and_methods(client):
    assert refusal(client.get("/v1/nothing")) == (404, "not_found")
    assert refusal(client.get("/v1/games")) == (405, "method_not_allowed")


def test_a_host_name_too_long_for_a_qr_code(client):
    host = "a" * 9000 + ".localhost"
    answer = client.get(f"/v1/games/{client.create().game_id}/invite", headers={"Host": host})
    assert refusal(answer) == (421, "unknown_host")
