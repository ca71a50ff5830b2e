"""No message is missing: in any language, for any key of the page, or for any refusal."""

import json
import re

import pytest

from tests.web.refusals import PACKAGE, raised_refusals

LANGUAGES = sorted(path.parent for path in PACKAGE.glob("languages/*/language.toml"))
ENGLISH = PACKAGE / "languages" / "en"
SCRIPTS = "\n".join(path.read_text("utf-8") for path in (PACKAGE / "web" / "js").rglob("*.js"))
SOURCE = SCRIPTS + (PACKAGE / "web" / "index.html").read_text("utf-8")


def read(folder, name):
    return json.loads((folder / name).read_text("utf-8"))


def forms(message):
    return list(message.values()) if isinstance(message, dict) else [message]


def parameters(message):
    return set(re.findall(r"\{(\w+)\}", " ".join(forms(message))))


@pytest.mark.parametrize("name", sorted(path.name for path in ENGLISH.glob("*.json")))
@pytest.mark.parametrize("folder", LANGUAGES, ids=lambda folder: folder.name)
def test_every_language_has_every_message(folder, name):
    english, catalogue = read(ENGLISH, name), read(folder, name)
    assert catalogue.keys() == english.keys()
    for key, message in catalogue.items():
        assert all(forms(message)), key
        assert isinstance(message, str) or "other" in message, key
        assert parameters(message) <= parameters(english[key]) | {"count"}, key


def test_every_key_that_the_page_spells_out_has_a_message():
    """A key that is put together at run time fails any browser test that meets it."""
    messages = read(ENGLISH, "page.json")
    groups = "|".join({key.split(".")[0] for key in messages})
    named = re.findall(r'(?:\bt\(|\brich\(|data-t[\w-]*=)"([\w.]+)"', SOURCE)
    lookalikes = re.findall(rf'(?<!\bh\()"((?:{groups})\.[\w.]+)"', SCRIPTS)
    dialogs = [path.stem for path in (PACKAGE / "web" / "js" / "dialogs").glob("*.js")]
    titles = [f"{name}.title" for name in dialogs if name not in ("dialog", "fields")]
    assert len(named) > 100
    assert {*named, *lookalikes, *titles} - messages.keys() == {"refusal.line"}


def test_every_refusal_has_a_message_that_needs_only_its_parameters():
    messages, raised = read(ENGLISH, "refusals.json"), raised_refusals()
    assert {"clue_names_card", "step_taken.play", "unknown_game", "too_many_streams"} <= set(raised)
    # These reasons are about the form of a request, which a player cannot mend.
    keys = {key: "invalid_request" if key.startswith("invalid_request") else key for key in raised}
    assert set(keys.values()) - messages.keys() == set()
    assert [key for key in raised if not parameters(messages[keys[key]]) <= raised[key]] == []
