"""A store of the first format, which kept answers without the replies that they came from."""

import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from matchme_prompts.questions import Questions
from matchme_prompts.store import today
from matchme_prompts.templates import Templates
from tests.decks import COLOR
from tests.llm.mock_server import plays, says
from tests.llm.playing import card_of, pick

pytestmark = pytest.mark.anyio

HAND = ("red", "purple")
WHOLE = {"card": "red", "reason": "Stored."}


def write_first_format(path, url, answer):
    question = Questions(Templates(), COLOR).pick("card", "a", "b", HAND, None)
    asked = [question.messages, question.schema]
    # Any change to the English prompts makes every stored answer miss.
    assert hashlib.sha256(json.dumps(asked).encode()).hexdigest().startswith("05d3b9b45a33")
    key = json.dumps([[url, "mock", None, None], [120, 2000], *asked])
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "CREATE TABLE answers (id INTEGER PRIMARY KEY, key TEXT UNIQUE, answer TEXT);"
            "CREATE TABLE tokens (url TEXT, day TEXT, spent INTEGER, PRIMARY KEY (url, day));"
        )
        row = [hashlib.sha256(key.encode()).hexdigest(), json.dumps(answer)]
        database.execute("INSERT INTO answers VALUES (1, ?, ?)", row)
        database.execute("INSERT INTO tokens VALUES (?, ?, 7000)", [url, today()])


@pytest.mark.parametrize(
    ("stored", "trial", "card"),
    [
        (WHOLE, says("{}"), "red"),
        (WHOLE, says("Hello!"), "purple"),
        (WHOLE, says("Maybe {}? No.</think>{}"), "purple"),
        (WHOLE, says("{}", reasoning="Hm."), "purple"),
        ({"card": "red"}, says("{}"), "purple"),
    ],
)
async def test_an_answer_is_replayed_unless_it_may_be_a_draft(
    llm, server, tmp_path, stored, trial, card
):
    write_first_format(tmp_path / "llm.db", server.url, stored)
    server.script = [trial, plays("purple")]
    teammate = llm()
    assert await teammate.model.store.spent_today() == 7000
    await teammate.start()
    assert card_of(await pick(teammate, "a", topic="b", hand=HAND)) == card
