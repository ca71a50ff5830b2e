"""The labels: well formed, in order, and the ones that were fitted."""

from collections import Counter

import pytest

from matchme_embeddings.encoder.model import MODEL, REVISION
from matchme_embeddings.lexicon.lexicon import FITTED, shipped_lexicon
from matchme_embeddings.training.filing import files_for
from matchme_embeddings.training.labels import (
    LABELS,
    LabelError,
    hash_of,
    read_categories,
    read_entries,
    read_lookalikes,
)
from tests.decks import DECKS

REFIT = "Run python -m matchme_embeddings.fit"


@pytest.fixture(scope="module", params=DECKS)
def labels(request):
    return DECKS[request.param], read_entries(request.param)


def test_the_fitted_lexicon_is_that_of_the_labels_and_the_encoder(labels):
    deck, entries = labels
    lexicon = shipped_lexicon(deck.id)
    assert tuple(lexicon.cards) == deck.card_ids
    assert lexicon.encoder == f"{MODEL}@{REVISION}", REFIT
    expected = hash_of(read_lookalikes(deck.id), entries, read_categories())
    assert lexicon.labels_hash == expected, REFIT


def test_the_entries_are_filed_in_order(labels):
    deck, entries = labels
    folder = LABELS / deck.id
    filed = {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.glob("*/*/*")}
    wanted = files_for(entries)
    misfiled = [path for path in filed | wanted if filed.get(path) != wanted.get(path)]
    assert not misfiled, REFIT


def test_every_card_tops_a_hundred_entries(labels):
    deck, entries = labels
    tops = Counter(max(entry.shares, key=lambda share: share[1])[0] for entry in entries)
    assert min(tops[card] for card in deck.card_ids) >= 100


def test_the_shipped_data_is_under_20_mb():
    data = [*FITTED.glob("*.npz"), *LABELS.rglob("*.txt")]
    assert sum(path.stat().st_size for path in data) < 20e6


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("The Plums!: red 100", None),
        ("a PLUM: red 100", "duplicate of color/en/words/p.txt:1"),
        ("fig red 100", "expected"),
        ("fig: mauve 100", "no such card: mauve"),
        ("fig: red 50, blue 40", "add up to 90"),
        ("fig: red 50, red 50", "twice"),
    ],
)
def test_a_faulty_entry_is_named_by_file_and_line(tmp_path, line, fault):
    (tmp_path / "color/en/words").mkdir(parents=True)
    (tmp_path / "color/lookalikes.txt").write_text("red: blue 100\nblue: red 100")
    text = f"plum: red 60, blue 40\n{line}\n[Fruit]\nPlum: red 100"
    (tmp_path / "color/en/words/p.txt").write_text(text)
    if fault is None:
        assert len(read_entries("color", tmp_path)) == 3
    else:
        with pytest.raises(LabelError, match=f"color/en/words/p.txt:2: .*{fault}"):
            read_entries("color", tmp_path)
