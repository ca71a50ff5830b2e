"""The shipped lexicon: well formed, complete, and the one that was fitted."""

from collections import Counter

import numpy as np
import pytest

from matchme.game.clues import card_named_in
from matchme_embeddings.candidates import listed_under
from matchme_embeddings.lexicon import FITTED, shipped_lexicon
from matchme_embeddings.source import LexiconError, hash_of, read_entries
from matchme_embeddings.spelling import key_of
from tests.decks import DECKS

every_deck = pytest.mark.parametrize("deck", DECKS.values(), ids=DECKS)


@every_deck
def test_the_fitted_lexicon_is_that_of_the_text_files(deck):
    lexicon = shipped_lexicon(deck.id)
    assert tuple(lexicon.cards) == deck.card_ids
    assert lexicon.source_hash == hash_of(deck.id, read_entries(deck.id)), (
        "Run python -m matchme_embeddings.fit"
    )


@pytest.mark.parametrize(("deck", "words"), [("color", 12_000), ("shape", 5_000)])
def test_it_is_broad_and_every_card_tops_a_hundred_words(deck, words):
    entries = {key_of(entry.word): entry for entry in read_entries(deck)}
    tops = Counter(np.argmax(entry.spread) for entry in entries.values())
    assert len(entries) >= words
    assert len(tops) == len(DECKS[deck].cards)
    assert min(tops.values()) >= 100


def test_the_shipped_data_is_small():
    data = [*FITTED.glob("*.npz"), *FITTED.parent.glob("lexicon/*/*.txt")]
    assert sum(path.stat().st_size for path in data) < 10_000_000


@every_deck
def test_every_topic_is_a_known_word_and_has_legal_clues(deck):
    lexicon = shipped_lexicon(deck.id)
    topics = {t for side in deck.subjects.values() for card in side for t in card.topics}
    for topic in topics:
        assert lexicon.find(topic.text) is not None, topic
        if topic.special != "player":
            clues = listed_under(lexicon, topic.text).words
            assert sum(not card_named_in(clue, deck) for clue in clues) >= 4, topic


@every_deck
def test_a_cards_name_points_at_that_card(deck):
    lexicon = shipped_lexicon(deck.id)
    for card in deck.cards:
        assert lexicon.cards[lexicon.spreads[lexicon.find(card.name)].argmax()] == card.id


@pytest.mark.parametrize(
    ("typed", "entry"),
    [
        ("Pokemon", "Pokémon"),
        ("  the   Banana! ", "banana"),
        ("ｇｉｒａｆｆｅｓ", "giraffe"),
        ("bannana", "banana"),
        ("strawbery", "strawberry"),
        ("elehpant", "elephant"),
        ("giraffes", "giraffe"),
        ("pomegranite", "pomegranate"),
        ("wolves", "wolf"),
        ("BANANA", "banana"),
        ("spider man", "Spider-Man"),
        ("1,000", "1000"),
        ("7!", "7"),
        ("Statue of Libery", "Statue of Liberty"),
    ],
)
def test_a_word_is_found_however_it_is_typed(typed, entry):
    lexicon = shipped_lexicon("color")
    assert lexicon.keys[lexicon.find(typed)] == key_of(entry)


@pytest.mark.parametrize("word", ["lemur", "grope", "tulle", "brood", "carat", "citron"])
def test_a_real_word_is_not_taken_for_a_typo_of_another(word):
    lexicon = shipped_lexicon("shape")
    row = lexicon.find(word)
    assert row is None or lexicon.keys[row] == word


def test_symbols_are_told_apart():
    lexicon = shipped_lexicon("color")
    assert len({lexicon.find(symbol) for symbol in "+?!&$"} - {None}) == 5


@pytest.mark.parametrize(
    ("text", "other"), [("1/2", "12"), ("1+1", "11"), ("<3", "3"), (":D", "D")]
)
def test_a_sum_or_a_smiley_is_not_taken_for_a_number_or_a_letter(text, other):
    lexicon = shipped_lexicon("shape")
    assert lexicon.find(other) is not None
    assert lexicon.find(text) != lexicon.find(other)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("The Plums!: red 100", None),
        ("a PLUM: red 100", "duplicate of color/a.txt:1"),
        ("fig red 100", "expected"),
        ("fig: mauve 100", "no such card: mauve"),
        ("fig: red 50, blue 40", "add up to 90"),
        ("fig: red 50, red 50", "twice"),
    ],
)
def test_a_faulty_entry_is_named_by_file_and_line(tmp_path, line, fault):
    (tmp_path / "color").mkdir()
    (tmp_path / "color.cards").write_text("red: blue 100\nblue: red 100")
    (tmp_path / "color/a.txt").write_text(f"plum: red 60, blue 40\n{line}\n[Fruit]\nPlum: red 100")
    if fault is None:
        assert len(read_entries("color", tmp_path)) == 3
    else:
        with pytest.raises(LexiconError, match=f"color/a.txt:2: .*{fault}"):
            read_entries("color", tmp_path)
