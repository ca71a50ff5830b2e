"""The terminal game while the encoder is still downloading."""

import pytest

from matchme.cli.terminal import solo
from matchme.decks import Catalog
from matchme.game.options import agree_options
from tests.decks import COLOR


@pytest.mark.parametrize(
    ("answer", "said", "waited"),
    [("", "zxqv wqpl", True), ("zxqv wqpl", "zxqv wqpl", False), ("banana", "banana", False)],
)
def test_a_player_may_wait_insist_or_say_another_word(monkeypatch, capsys, answer, said, waited):
    monkeypatch.setenv("MATCHME_ENCODER", "off")
    typed = iter(["zxqv wqpl", answer, "/quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    # Whoever has a colour in their name starts.
    seating = solo.Seating("Ms Brown", None, 1, "default", human_like=False, characters=True)
    with solo.solo_table(Catalog(), COLOR, seating, "sqlite:///:memory:") as table:
        encoder, default = table.tables.roster.encoder, table.tables.roster.default
        encoder.downloaded = 40
        monkeypatch.setattr(default, "can_read", default.knows)
        monkeypatch.setattr(solo, "sleep", lambda _: setattr(encoder, "downloaded", None))
        table.play(agree_options(COLOR, subjects=[["Fruit"]]))
    before, _, after = capsys.readouterr().out.partition("cannot read this word")
    assert "downloading (40%)" in before and f" {said} " in after
    assert (encoder.downloaded is None) == waited
