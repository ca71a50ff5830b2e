import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import program
from tests.servers import running_server
from tests.web.players import DESKTOP

# Under any name but localhost, plain http is not a secure context: just as on a home network.
HOME_NETWORK_NAME = "table.test"
TIMEOUT_MS = 20_000
USUAL_SETTINGS = {**DESKTOP, "reduced_motion": "reduce", "locale": "en-GB"}
FAULT = re.compile("Security Policy|Missing message")

expect.set_options(timeout=TIMEOUT_MS)


# Not for the whole session: Playwright's event loop would stand in the way of async tests.
@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=[f"--host-resolver-rules=MAP {HOME_NETWORK_NAME} 127.0.0.1", "--no-proxy-server"],
        )


@pytest.fixture(scope="session")
def web_server(tmp_path_factory):
    with running_server(f"sqlite:///{tmp_path_factory.mktemp('web')}/games.db") as server:
        yield server


@pytest.fixture
def visit(browser, web_server):
    """Opens the page in a new browser profile.

    The test fails on any script error, missing message, breach of the content policy, or request
    to another site, in any tab.
    """
    contexts, faults = [], []

    def open_page(server=web_server, host=HOME_NETWORK_NAME, before=None, **settings):
        origin = f"http://{host}:{server.port}/"
        context = browser.new_context(**{**USUAL_SETTINGS, **settings})
        context.set_default_timeout(TIMEOUT_MS)
        contexts.append(context)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("console", lambda line: FAULT.search(line.text) and faults.append(line.text))
        context.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
        page = context.new_page()
        if before:
            before(page)
        page.goto(origin)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
