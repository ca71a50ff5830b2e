"""Speech in and out, with stand-ins for the browser's recogniser and voices."""

import pytest
from playwright.sync_api import expect

from tests.web.players import click, lead, pick, play_until_leading, start_solo, step, view_of

STAND_INS = """
window.SpeechRecognition = class {
  start() { window.recogniser = this; }
  stop() { this.onend(); }
  abort() { window.recogniser = null; this.onend(); }
};
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.assign(speechSynthesis, {
  getVoices: () => [{ lang: "en-GB" }, { lang: "es-ES" }, { lang: "es-MX", localService: true }],
  speak: ({ text, lang }) => spoken.push([text, lang]),
});
"""
SECURE = "localhost"
MICROPHONE = ".microphone"


def visit_with(visit, script=STAND_INS, host=SECURE):
    return visit(host=host, before=lambda page: page.add_init_script(script))


def switch_on(page, label):
    click(page, "Language and voice")
    expect(page.get_by_label(label)).not_to_be_checked()
    expect(page.locator("label", has_text=label)).to_contain_text("to its maker")
    page.get_by_label(label).check()
    click(page, "Close")


@pytest.fixture
def speaker(visit):
    page = visit_with(visit)
    start_solo(page, bots=1, language="es", subjects="Fruta\n" * 12)
    play_until_leading(page)
    expect(page.locator(MICROPHONE)).to_have_count(0)
    switch_on(page, "Speak my clues")
    page.click(MICROPHONE)
    return page


def test_a_spoken_clue_is_heard_in_the_tables_language_and_waits_for_confirmation(speaker):
    assert speaker.evaluate("recogniser.lang") == "es"
    speaker.evaluate("recogniser.onresult({ results: [[{ transcript: 'Cereza.' }]] })")
    expect(speaker.locator("#clue")).to_have_value("Cereza")
    assert view_of(speaker)["word"] is None
    speaker.keyboard.press("Enter")
    expect(speaker.locator(".word:visible")).to_have_text("Cereza")
    speaker.wait_for_function("() => recogniser === null")
    assert speaker.evaluate("spoken") == []


@pytest.mark.parametrize(
    ("error", "said", "buttons"),
    [
        ("not-allowed", "not allowed", 0),
        ("audio-capture", "not work", 0),
        ("no-speech", "Nothing", 1),
    ],
)
def test_when_the_microphone_fails_the_clue_can_be_typed(speaker, error, said, buttons):
    speaker.evaluate("error => { recogniser.onerror({ error }); recogniser.onend(); }", error)
    expect(speaker.locator("#clue-error")).to_contain_text(said)
    expect(speaker.locator(MICROPHONE)).to_have_count(buttons)
    lead(speaker, "Cereza")
    expect(speaker.locator(".word:visible")).to_have_text("Cereza")


def test_bots_say_each_of_their_clues_once_in_a_local_voice(visit):
    page = visit_with(visit)
    switch_on(page, "Bots say their clues aloud")
    start_solo(page, bots=1, language="es")
    while step(page) != "reveal":
        lead(page, "Cereza")
        pick(page)
    clues = [[turn["word"], "es-MX"] for turn in view_of(page)["said"] if turn["leader"] == 1]
    assert page.evaluate("spoken") == clues


NO_SPEECH = """
delete window.SpeechRecognition; delete window.webkitSpeechRecognition;
speechSynthesis.getVoices = () => [];
"""


@pytest.mark.parametrize(
    ("script", "host", "offered"),
    [(NO_SPEECH, SECURE, 0), (STAND_INS, "table.test", 1)],
    ids=["no speech", "plain http"],
)
def test_nothing_is_offered_that_cannot_work(visit, script, host, offered):
    page = visit_with(visit, script, host)
    click(page, "Language and voice")
    page.wait_for_selector("dialog[open]")
    expect(page.get_by_role("checkbox")).to_have_count(offered)
    expect(page.get_by_label("Speak my clues")).to_have_count(0)


def test_beside_the_real_cards_a_topic_is_spoken_and_the_bot_answers_aloud(visit):
    page = visit_with(visit)
    page.locator('a[href="companion"]').click()
    click(page, "Deal the bots in")
    expect(page.locator(MICROPHONE)).to_have_count(0)
    switch_on(page, "Bots say their clues aloud")
    switch_on(page, "Speak my clues")
    page.click(f"#topic + {MICROPHONE}")
    page.evaluate("recogniser.onresult({ results: [[{ transcript: 'Fruit.' }]] })")
    page.keyboard.press("Enter")
    assert page.locator(".word").inner_text() == page.evaluate("spoken[0][0]")
