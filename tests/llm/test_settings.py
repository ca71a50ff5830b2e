"""Where calls and keys go, and what the operator is told at start."""

import logging
import socket
import threading

import pytest

from matchme.teammates.errors import TeammateUnavailable, TeammateUnreachable, UnknownTeammate
from tests.llm.mock_server import MockServer, Response, fails
from tests.llm.playing import card_of, pick

pytestmark = pytest.mark.anyio


async def test_without_an_address_the_client_is_set_for_openai(llm, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai\n")
    client = llm(api_key="for-another").model.endpoint.client
    assert (str(client.base_url), client.api_key) == ("https://api.openai.com/v1/", "for-openai")


async def test_another_servers_key_is_not_for_openai(llm):
    with pytest.raises(TeammateUnavailable, match="needs OPENAI_API_KEY"):
        llm(api_key="for-another")


async def test_openai_base_url_cannot_divert_the_key(llm, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    with pytest.raises(TeammateUnavailable, match="MATCHME_LLM_BASE_URL"):
        llm()


@pytest.mark.parametrize(("key", "header"), [("", None), ("ours", "Bearer ours")])
async def test_nothing_of_openais_reaches_another_server(llm, server, monkeypatch, key, header):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private\nX-Key: private")
    teammate = llm(api_key=key)
    await teammate.start()
    await pick(teammate)
    assert [headers.get("authorization") for headers in server.headers] == [header] * 3
    assert "private" not in str(server.headers)


@pytest.mark.parametrize("status", [400, 401, 500])
async def test_a_key_quoted_by_the_server_goes_no_further(llm, server, caplog, tmp_path, status):
    caplog.set_level(logging.INFO)
    server.script = [fails(status, "Bad key hunter2hunter2, or hunt****ter2")]
    guess = await pick(llm(api_key="hunter2hunter2"))
    assert guess.fallback and server.url not in guess.fallback
    assert "hunt" not in f"{guess}{caplog.text}{(tmp_path / 'llm.db').read_bytes()}"


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (fails(401), "did not accept the key. Check MATCHME_LLM_API_KEY"),
        (fails(400, "API key not valid. Please pass a valid API key."), "did not accept the key"),
        (Response([{"error": {"message": "Please pass a valid API key"}}], 400), "accept the key"),
        (fails(400, "Incorrect API key provided"), "did not accept the key"),
        (fails(404, code="model_not_found"), "has no model 'mock'"),
        (fails(400, "mock is not a valid model ID"), "has no model 'mock'"),
        (Response("", 307, {"location": "/elsewhere"}), "redirects"),
    ],
)
async def test_start_names_what_is_wrong(llm, server, response, advice):
    server.script = [response]
    with pytest.raises(TeammateUnavailable, match=advice):
        await llm().start()
    assert len(server.requests) == 1


async def test_start_lists_the_models_on_offer(llm, server):
    server.script = [fails(404)]
    with pytest.raises(TeammateUnavailable, match=r"no model 'mokc'\. It serves 'mock'"):
        await llm("mokc").start()


@pytest.mark.parametrize(
    "models",
    [
        Response({"data": [{"id": "mock:latest"}]}),
        Response({"data": [{"id": "/models/Mock.gguf"}]}),
        Response({"data": [{"id": "the-model-behind-a-deployment"}]}),
        Response("<html>"),
        fails(404),
    ],
)
async def test_the_trial_call_decides_whatever_the_list_says(llm, server, models):
    server.models = models
    await llm().start()
    assert len(server.requests) == 1


async def test_start_says_when_nothing_listens(llm):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        teammate = llm(base_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        with pytest.raises(TeammateUnreachable, match="Is the server running"):
            await teammate.start()


async def test_a_fault_that_may_pass_does_not_stop_the_start(llm, server, caplog):
    server.script = [fails(402)]
    await llm().start()
    assert "out of credit" in caplog.text
    server.script = [server.held(fails(500))]
    await llm(deadline=0.2).start()
    assert "slow" in caplog.text


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("base_url", "127.0.0.1:8080"),
        ("base_url", "http://me:hunter2@127.0.0.1/v1"),
        ("api_key", "hunter2…"),
        ("method", "vote"),
        ("deadline", "nan"),
        ("blend", "1.5"),
        ("calls_in_flight", "0"),
        ("prompts", "no-such-folder"),
        ("store", "."),
    ],
)
async def test_a_bad_setting_is_named_but_not_quoted(llm, server, name, value):
    with pytest.raises(TeammateUnavailable, match=f"MATCHME_LLM_{name.upper()}") as refusal:
        llm(**{name: value})
    assert "hunter2" not in str(refusal.value)


async def test_options_go_before_variables_and_hold_for_one_teammate(llm, server, tmp_path):
    (tmp_path / "word.txt").write_text("Own $word")
    await pick(llm(f"mock?method=spread&prompts={tmp_path}&answer_tokens=50"))
    assert server.question == 'Own "banana"' and '"spread"' in str(server.requests[0])
    await pick(llm())
    assert [request["max_tokens"] for request in server.requests] == [50, 120]


async def test_each_server_gets_only_its_own_key(llm, server, other_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("SECOND", "for-second")
    await pick(llm(f"mock?base_url={server.url}/", api_key="for-first"))
    await pick(llm(f"mock?base_url={other_server.url}"))
    await pick(llm(f"mock?base_url={other_server.url}&key_env=SECOND"), "sun")
    keys = [headers.get("authorization") for headers in server.headers + other_server.headers]
    assert keys == ["Bearer for-first", None, "Bearer for-second"]
    assert (
        llm("mock?base_url=https://api.openai.com/v1").model.endpoint.client.api_key == "for-openai"
    )


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("key_env=OPENAI_API_KEY", "is for https://api.openai.com/v1 alone"),
        ("key_env=MATCHME_LLM_API_KEY", "Put the key for .* in another variable"),
        ("key_env=gsk_hunter2", "must name a variable"),
        ("key_env=hunter2-hunter2", "The option key_env"),
        ("method=vote", "The option method"),
        ("metod=card", "no option 'metod'"),
        ("api_key=hunter2", "may not stand in"),
    ],
)
async def test_a_bad_option_is_named_but_not_quoted(
    llm, server, other_server, monkeypatch, options, complaint
):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    with pytest.raises((TeammateUnavailable, UnknownTeammate), match=complaint) as refusal:
        llm(f"mock?base_url={other_server.url}&{options}", api_key="hunter2")
    assert "hunter2" not in str(refusal.value)


async def test_a_server_that_was_down_at_the_start_is_used_once_it_is_up(llm):
    with MockServer(listening=False) as late:
        teammate = llm(base_url=late.url)
        with pytest.raises(TeammateUnreachable):
            await teammate.start()
        late.server_activate()
        threading.Thread(target=late.handle_request, daemon=True).start()
        assert card_of(await pick(teammate)) == "purple"
