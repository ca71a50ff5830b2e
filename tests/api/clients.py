"""Playing over HTTP, as any frontend would."""

import json
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
from pydantic import TypeAdapter

from benchmarks.load_client import first_action
from matchme.tables.state.view import View

PLAIN = {"clue_mode": "think", "subjects": [[f"thing {n}"] for n in range(10)]}
"""No special card comes up."""

_VIEW = TypeAdapter(View)


class Client(httpx.Client):
    def __init__(self, server, **options):
        super().__init__(base_url=server.url, timeout=40, trust_env=False, verify=False, **options)

    def create(self, **options):
        ticket = ok(self.post("/v1/games", json={"deck": "color", "name": "Ann", **options}), 201)
        return Seat(self, ticket["game_id"], ticket["token"])

    def people(self, count, **options):
        host = self.create(**{"bots": 0, "open_seats": count - 1, **PLAIN, **options})
        return [host, *(host.invite(f"Friend {n}") for n in range(1, count))]


@dataclass
class Seat:
    client: Client
    game_id: str
    token: str | None

    @property
    def spectator(self):
        return Seat(self.client, self.game_id, None)

    def on(self, client):
        return Seat(client, self.game_id, self.token)

    def request(self, method, path="", **options):
        return self.client.request(method, self._url(path), headers=self._headers, **options)

    def view(self, **params):
        view = ok(self.request("GET", params=params))
        _VIEW.validate_python(view)
        return view

    def act(self, action):
        return self.request("POST", "/actions", json=action)

    def invite(self, name, **more):
        seated = ok(self.spectator.request("POST", "/seats", json={"name": name, **more}), 201)
        return Seat(self.client, **seated)

    def rematch(self):
        return Seat(self.client, **ok(self.request("POST", "/rematch")))

    def until(self, condition):
        view = self.view()
        while not condition(view):
            version = view["version"]
            view = self.view(after=version)
            assert view["version"] > version, "the game has stalled"
        return view

    def play(self, stop=lambda view: view["result"]):
        while not stop(view := self.until(lambda view: stop(view) or view["legal_actions"])):
            ok(self.act(first_action(view)))
        return view

    @contextmanager
    def events(self):
        with self.client.stream("GET", self._url("/events"), headers=self._headers) as stream:
            assert stream.headers["content-type"].startswith("text/event-stream")
            yield (json.loads(line[5:]) for line in stream.iter_lines() if line[:5] == "data:")

    def _url(self, path):
        return f"/v1/games/{self.game_id}{path}"

    @property
    def _headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refusal(response):
    """Its status and code, once it is seen to be a problem with a sentence."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert problem["status"] == response.status_code
    assert problem["detail"].endswith(".") and len(problem["detail"]) < 400
    return response.status_code, problem["code"]


def say_the_word(seats):
    leader = seats[seats[0].view()["leader"]]
    return leader.play(lambda view: view["phase"] == "pick")
