"""Every kind of reply that servers are known to send."""

import json

import pytest

from matchme.teammates.interface import Cue
from matchme.teammates.roster import Roster
from tests.llm.mock_server import Response, fails, plays, says
from tests.llm.playing import COLOR, HAND, card_of, pick

pytestmark = pytest.mark.anyio

BLUE = '{"card": "blue", "reason": "Why not."}'
DRAFT = '{"card": "red", "reason": "A first thought."}'
THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}
UNUSABLE = {
    "draft, then cut off": (says(f"Maybe {DRAFT}? No, I would rather", "length"), "ran out"),
    "draft at the cut": (says(f"One idea: {DRAFT}", "length"), "ran out"),
    "draft first, then cut off": (says(f"{DRAFT} But then", "length"), "ran out"),
    "draft cut off in its reason": (says(f"One idea: {DRAFT[:-5]}", "length"), "ran out"),
    "draft, and an answer cut off": (says(DRAFT + BLUE[:12], "length"), "ran out"),
    "draft, and a broken answer": (says(DRAFT + ' {"card": blue}'), "not the JSON"),
    "draft, and an answer in prose": (says(DRAFT + "</think>Blue."), "not the JSON"),
    "draft in an open thought": (says("<think>" + DRAFT), "not the JSON"),
    "draft in reasoning": (says("", reasoning=DRAFT), "not the JSON"),
    "draft in more reasoning": (says("", reasoning_content=DRAFT + " Or not."), "not the JSON"),
    "draft taken back": (says(DRAFT + " No, that is not it."), "took its answer back"),
    "draft replaced in prose": (says(DRAFT + " I play Pale Blue."), "took its answer back"),
    "draft on reflection": (says(DRAFT + " On reflection, cooler."), "took its answer back"),
    "draft as a question": (says(f"Is it {DRAFT}?"), "took its answer back"),
    "draft alone": (says(f"Draft:\n```json\n{DRAFT}\n```"), "not the JSON"),
    "draft in its own tag": (says(f"<draft>{DRAFT}", "length"), "ran out"),
    "draft in a fenced thought": (says(f"```thinking\n{DRAFT}\n```"), "not the JSON"),
    "draft in an open channel": (says(f"<|channel>thought\n{DRAFT}"), "not the JSON"),
    "runner-up": (says(f"Final answer: {BLUE}\nSecond choice: {DRAFT}"), "not the JSON"),
    "rejected card": (says(f"I play {BLUE}. But I rejected {DRAFT}."), "not the JSON"),
    "made-up next turn": (says(f'{BLUE}\n\nWord: "fire"\n{DRAFT}'), "not the JSON"),
    "part of a broken answer": (says('{"spread": [80%, ' + DRAFT + "]}"), "not the JSON"),
    "choices null": (Response({"choices": None}), "no answer"),
    "choices empty": (Response({"choices": []}), "no answer"),
    "choices of another type": (Response({"choices": "blue"}), "not a chat completion"),
    "web page": (Response("<html>Sign in</html>"), "not a chat completion"),
    "broken JSON": (
        Response('{"choi', headers={"content-type": "application/json"}),
        "not a chat completion",
    ),
    "refusal": (says(None, refusal="I cannot help."), "refused"),
    "filtered": (says(None, "content_filter"), "refused"),
    "moderated": (fails(403, "Your input was flagged"), "refused"),
    "no content": (says(""), "not the JSON"),
    "prose": (says("Not blue, I would say."), "not the JSON"),
    "deep nesting": (says('{"card":' + "[" * 3000), "not the JSON"),
    "cut off in the card": (says('{"card": "pale', "length"), "ran out of tokens"),
    "only padding": (says("{" + " " * 300, "length"), "ran out of tokens"),
    "endless thought": (says("", "length", reasoning=BLUE), "ran out of tokens"),
    "card not in hand": (plays("green"), "no card in its hand"),
    "part of a name": (plays("pale"), "no card in its hand"),
    "two cards": (plays(["red", "blue"]), "no card in its hand"),
    "no credit": (fails(429, type="insufficient_quota"), "out of credit"),
    "no credit at OpenRouter": (fails(402), "out of credit"),
    "error with status 200": (Response({"error": {"code": 402}}), "out of credit"),
    "long Retry-After": (fails(429, headers={"retry-after": "120"}), "busy"),
    "server error": (fails(500), "status 500"),
    "bad request": (fails(400, "Context too long"), "status 400"),
    "key withdrawn": (fails(401), "key"),
}
USABLE = {
    "only a closing tag": (says(f"Maybe {DRAFT}? No.</think>{BLUE}"), "blue"),
    "draft before the answer": (says(f"Draft: {DRAFT}\nFinal: {BLUE}"), "blue"),
    "corrected": (says(f"Maybe {DRAFT}? No. {BLUE}"), "blue"),
    "settled": (says(f"I thought of {DRAFT}, but my answer is {BLUE}"), "blue"),
    "said twice": (says(f"{BLUE}\nOnce more: {BLUE}"), "blue"),
    "doubt in an earlier sentence": (says(f"Maybe red. I play {BLUE}"), "blue"),
    "stray brace in a thought": (says(f'[THINK]{{"card[/THINK]{BLUE}'), "blue"),
    "channels": (says(f"<|channel|>analysis{DRAFT}<|channel|>final<|message|>{BLUE}"), "blue"),
    "tag in the reason": (plays("blue", "It said </think> {"), "blue"),
    "afterword": (says(f"{BLUE}\nBlue it is. I hope that this helps!"), "blue"),
    "content in parts": (
        Response(
            {"choices": [{"message": {"content": [THOUGHT, {"type": "text", "text": BLUE}]}}]}
        ),
        "blue",
    ),
    "fenced": (says(f"Sure!\n```json\n{BLUE}\n```"), "blue"),
    "padded to the cap": (says(BLUE + " \n" * 90, "length"), "blue"),
    "padded before the brace": (says(BLUE[:-1] + " \n" * 90, "length"), "blue"),
    "rambling reason": (says('{"card": "blue", "reason": "Well, so', "length"), "blue"),
    "thought first": (says('<think>{"card": "red"}?</think>' + BLUE), "blue"),
    "thought apart": (says(BLUE, reasoning_content='{"card": "red"}'), "blue"),
    "answer filed as thought": (says("", reasoning_content=BLUE), "blue"),
    "name that holds another": (plays("Pale Blue"), "pale_blue"),
    "British spelling": (plays("grey"), "gray"),
    "no usage": (Response({"choices": [{"message": {"content": BLUE}}]}), "blue"),
}


@pytest.mark.parametrize(("response", "why"), UNUSABLE.values(), ids=UNUSABLE)
async def test_default_plays_and_says_why(llm, server, caplog, response, why):
    server.script = [response]
    guess = await pick(llm())
    assert why in guess.fallback
    assert guess.fallback in caplog.text
    assert guess.probabilities == (await pick(Roster().default)).probabilities
    assert guess.source == "lexicon"


@pytest.mark.parametrize(("response", "card"), USABLE.values(), ids=USABLE)
async def test_untidy_answers_are_played(llm, server, response, card):
    server.script = [response]
    guess = await pick(llm())
    assert (card_of(guess), guess.fallback, guess.source) == (card, None, "llm")
    assert sum(guess.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "complaint", ["System role not supported", "Developer instruction is not enabled for gemma"]
)
async def test_a_model_with_no_system_role_still_gets_the_instructions(llm, server, complaint):
    server.script = [fails(400, complaint), plays("blue")]
    assert card_of(await pick(llm())) == "blue"
    (system, question, *rest), accepted = (request["messages"] for request in server.requests)
    opening = {"role": "user", "content": f"{system['content']}\n\n{question['content']}"}
    assert accepted == [opening, *rest]


async def test_a_reason_is_one_short_printable_line(llm, server):
    server.script = [plays("red", "One\nTwo \x1b[31m\u202e" + "la " * 200)]
    reason = (await pick(llm())).reason
    assert reason.startswith("One Two") and reason.isprintable() and len(reason) == 140


async def test_a_stated_spread_keeps_its_proportions(llm, server):
    spread = [{"card": "red", "percent": "20%"}, {"card": "blue", "percent": 60}]
    server.script = [says({"spread": spread, "reason": "Mostly blue."})]
    split = (await pick(llm(method="spread"))).within(HAND)
    assert list(split)[:2] == ["blue", "red"]
    assert split["blue"] - split["gray"] == pytest.approx(3 * (split["red"] - split["gray"]))


async def test_by_default_a_spread_is_asked_for_and_one_card_will_do(llm, server, monkeypatch):
    monkeypatch.delenv("MATCHME_LLM_METHOD")
    server.script = [plays("red")]
    guess = await pick(llm())
    assert (card_of(guess), guess.fallback) == ("red", None)
    assert '"spread"' in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    "spread",
    [
        None,
        [],
        "blue",
        [{"card": "blue"}],
        [{"card": "green", "percent": 50}],
        *([{"card": "blue", "percent": p}] for p in (0, -5, "most", 10**400, float("nan"))),
    ],
)
async def test_a_senseless_spread_falls_back(llm, server, spread):
    server.script = [says({"spread": spread})]
    assert (await pick(llm(method="spread"))).fallback


async def test_a_passing_fault_is_retried(llm, server):
    server.script = [fails(503), fails(429, headers={"retry-after": "0"}), plays("red")]
    assert card_of(await pick(llm())) == "red"


async def test_exhausted_credit_is_not_asked_again_at_once(llm, server):
    server.script = [fails(429, type="insufficient_quota")]
    teammate = llm()
    assert all([(await pick(teammate, word)).fallback for word in ("sun", "sea")])
    assert len(server.requests) == 1


async def test_fields_that_a_server_rejects_are_dropped_for_good(llm, server):
    def reasoning_model(request):
        if "max_tokens" in request:
            return fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
        for name in ("temperature", "response_format", "n", "stop", "logprobs"):
            if name in request:
                return fails(400, f"Unsupported parameter: '{name}'")
        return plays("red")

    server.script = [reasoning_model]
    teammate = llm()
    assert card_of(await pick(teammate)) == "red"
    server.requests.clear()
    assert card_of(await pick(teammate, "sun")) == "red"
    assert [set(r) for r in server.requests] == [{"model", "messages", "max_completion_tokens"}]


@pytest.mark.parametrize(
    "thinking",
    [
        says("", "length", reasoning="Let me see"),
        says("<think>Let me see", "length"),
        says(None, "length"),
        says("Let me see.</think>", "length"),
        says({"card": "pal"}, "length"),
        says(
            "",
            "length",
            {"total_tokens": 100, "completion_tokens_details": {"reasoning_tokens": 9}},
        ),
    ],
)
async def test_a_model_that_thinks_gets_room_to(llm, server, thinking):
    server.script = [thinking, plays("red")]
    guess = await pick(llm())
    assert (card_of(guess), guess.tokens) == ("red", 200)
    assert [request["max_tokens"] for request in server.requests] == [120, 2120]


@pytest.mark.parametrize(
    "complaint",
    [
        "output_config.format.schema: For 'integer' type, maximum, minimum are not supported",
        "Provider returned error",
    ],
)
async def test_a_strict_server_gets_the_schema_without_bounds(llm, server, complaint):
    def strict(request):
        schema = json.dumps(request["response_format"])
        bounded = any(word in schema for word in ("minimum", "maximum", "maxItems"))
        return fails(400, complaint) if bounded else plays("red")

    server.script = [strict]
    teammate = llm(method="spread")
    await teammate.start()
    guesses = await teammate.guess(COLOR, [Cue(word) for word in "abcdef"])
    assert [guess.fallback for guess in guesses] == [None] * 6
    assert "enum" in json.dumps(server.requests[-1]["response_format"])


async def test_a_server_that_takes_no_schema_gets_none(llm, server):
    server.script = [
        lambda r: fails(400, "No json_schema") if "response_format" in r else plays("red")
    ]
    assert (await pick(llm(method="spread"))).fallback is None


async def test_the_raw_reply_comes_with_answers_fallbacks_and_cached_answers(llm, server):
    server.script = [says(f"Hm.</think>{BLUE}"), says("I like turtles."), fails(400, "Too long")]
    replies = [(await pick(llm(), word)).reply for word in "aabc"]
    assert replies[:3] == [f"Hm.</think>{BLUE}"] * 2 + ["I like turtles."]
    assert "Too long" in replies[3]
