from matchme.languages import language_named
from matchme_embeddings.lexicon import archive
from matchme_embeddings.lexicon.lexicon import Lexicon
from matchme_embeddings.training.fitting import fit
from matchme_embeddings.training.labels import Category, read_entries


def test_a_small_lexicon_is_fitted_saved_and_loaded(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "matchme_embeddings.training.vector_cache.user_cache_path", lambda _: tmp_path
    )
    entries = [entry for entry in read_entries("color") if entry.topic == "Fruit"]
    sharks = Category("en", ("Shark",), ("Hammerhead", "Mako"))
    archive.save(fit("color", entries, [sharks]), tmp_path / "fitted.npz")
    lexicon, english = archive.load(Lexicon, tmp_path / "fitted.npz"), language_named("en")
    assert lexicon.words == [entry.word for entry in entries]
    banana = lexicon.in_context(lexicon.index.find("bananas", english), "Fruit", english)
    assert lexicon.cards[banana.argmax()] == "yellow"
    [topic] = lexicon.topics.reworded("kinds of sharks", english)
    assert lexicon.topics.members_of(topic) == ["Hammerhead", "Mako"]
