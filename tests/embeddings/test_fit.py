from matchme_embeddings.fit import fit
from matchme_embeddings.lexicon import Lexicon
from matchme_embeddings.source import read_entries
from matchme_embeddings.spelling import key_of


def test_a_small_lexicon_is_fitted_saved_and_loaded(tmp_path, monkeypatch):
    monkeypatch.setattr("matchme_embeddings.vector_cache.user_cache_path", lambda _: tmp_path)
    entries = [entry for entry in read_entries("color") if entry.topic == "Fruit"]
    fit("color", entries).save(tmp_path / "fitted.npz")
    lexicon = Lexicon.load(tmp_path / "fitted.npz")
    assert lexicon.keys == [key_of(entry.word) for entry in entries]
    assert lexicon.cards[lexicon.spread(lexicon.find("bananas"), "Fruit").argmax()] == "yellow"
