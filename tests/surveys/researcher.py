"""A researcher at the command line, and participants over HTTP."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import httpx
from typer.testing import CliRunner

from matchme.cli.main import app
from tests.api.clients import ok

FRUIT = ["banana", "cherry", "lime"]


@dataclass
class Researcher:
    db: str
    folder: Path
    client: httpx.Client | None = None

    def attempt(self, *args):
        return CliRunner().invoke(app, ["survey", *map(str, args), "--db", self.db])

    def run(self, *args):
        done = self.attempt(*args)
        assert done.exit_code == 0, (done.output, done.exception)
        return done.stdout

    def file(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def create(self, words=FRUIT, *options):
        file = words if isinstance(words, Path) else self.file("words.txt", "\n".join(words))
        return Study(self, json.loads(self.run(file, *options, "--json"))["survey_id"])


@dataclass
class Study:
    researcher: Researcher
    id: str

    def request(self, method, path="", **options):
        return self.researcher.client.request(method, f"/v1/surveys/{self.id}{path}", **options)

    def knock(self, **who):
        return self.request("POST", "/participants", json={"consent": True, **who})

    def join(self, **who):
        place = ok(self.knock(**who))
        return Participant(self, place["token"], place)

    def progress(self):
        return json.loads(self.researcher.run("progress", self.id, "--json"))

    def rows(self, *options):
        file = self.researcher.folder / "answers.csv"
        self.researcher.run("export", self.id, file, "--force", *options)
        with file.open(encoding="utf-8-sig", newline="") as text:
            return list(csv.DictReader(text))


@dataclass
class Participant:
    study: Study
    token: str
    place: dict

    def post(self, **answer):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.study.request("POST", "/answers", json=answer, headers=headers)

    def answer(self, card=None, **more):
        """With the first card shown, unless told otherwise. Returns the question."""
        question = self.place["question"]
        self.place = ok(
            self.post(number=question["number"], card=card or question["hand"][0], **more)
        )
        return question

    def finish(self):
        return [self.answer() for _ in range(self.place["total"] - self.place["answered"])]
