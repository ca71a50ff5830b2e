"""A model gets no credit for the lexicon's skill, and the lexicon spares hybrid its calls."""

import pytest

from matchme.teammates.errors import UnknownTeammate
from matchme.teammates.interface import Cue
from matchme.teammates.roster import Roster
from tests.decks import COLOR
from tests.llm.playing import card_of, pick

pytestmark = pytest.mark.anyio


async def test_by_default_the_lexicon_has_no_part_in_an_answer(llm, server, monkeypatch):
    teammate = llm()
    monkeypatch.setattr(teammate, "_default", None)
    guess = await pick(teammate, "banana")
    assert (
        card_of(guess) == "purple" and guess.probabilities["yellow"] == guess.probabilities["red"]
    )
    assert "Hint" not in str(server.requests)


@pytest.mark.parametrize(
    ("spec", "variables", "label"),
    [
        ("llm:m", {}, "llm:m"),
        (
            "llm:m",
            {"BLEND": "0.5", "EXAMPLES": "8"},
            "llm:m + 8 lexicon examples + default blend 0.5",
        ),
        ("a=llm:m?blend=0.25", {}, "a + default blend 0.25"),
        ("a=llm:m?blend=0", {"BLEND": "0.5"}, "a"),
        ("a=hybrid:m", {"BLEND": "0.5"}, "a + lexicon"),
    ],
)
async def test_whatever_helps_is_in_the_label(server, monkeypatch, spec, variables, label):
    for name, value in variables.items():
        monkeypatch.setenv(f"MATCHME_LLM_{name}", value)
    roster = Roster()
    assert roster.label(spec) == label
    await roster.close()


async def test_hybrid_asks_only_about_words_that_the_lexicon_lacks(llm, server):
    cues = [Cue("Bananas"), Cue("a banana that is not ripe yet at all"), Cue("snow")]
    guesses = await llm(kind="hybrid", blend=0.9).guess(COLOR, cues)
    assert [(card_of(guess), guess.source) for guess in guesses] == [
        ("yellow", "lexicon"),
        ("purple", "llm"),
        ("white", "lexicon"),
    ]
    assert len(server.requests) == 1


async def test_hybrid_takes_no_blend(llm, server):
    with pytest.raises(UnknownTeammate, match="no option 'blend'"):
        llm("mock?blend=0.5", kind="hybrid")
