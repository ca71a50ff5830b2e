"""Finding words in the shipped lexicon."""

import pytest

from matchme.languages import language_named
from matchme_embeddings.lexicon.lexicon import shipped_lexicon


def entry_for(text, language="en", deck="color"):
    lexicon = shipped_lexicon(deck)
    row = lexicon.index.find(text, language_named(language))
    return None if row is None else lexicon.words[row].lower()


@pytest.mark.parametrize(
    ("typed", "entry"),
    [
        ("Pokemon", "pokémon"),
        ("  the   Banana! ", "banana"),
        ("ｇｉｒａｆｆｅｓ", "giraffe"),
        ("bannana", "banana"),
        ("strawbery", "strawberry"),
        ("elehpant", "elephant"),
        ("pomegranite", "pomegranate"),
        ("wolves", "wolf"),
        ("skied", "ski"),
        ("swam", "swim"),
        ("spider man", "spider-man"),
        ("1,000", "1000"),
        ("7!", "7"),
        ("Statue of Libery", "the statue of liberty"),
        ("👍🏽", "👍"),
        ("manzana", "manzana"),
    ],
)
def test_a_word_is_found_however_it_is_typed(typed, entry):
    assert entry_for(typed) == entry


@pytest.mark.parametrize("word", ["lemur", "grope", "tulle", "brood", "carat", "citron"])
def test_a_real_word_is_not_taken_for_a_typo_of_another(word):
    assert entry_for(word, deck="shape") in (None, word)


def test_symbols_are_told_apart():
    assert [entry_for(symbol) for symbol in "+?!&$"] == list("+?!&$")


@pytest.mark.parametrize(
    ("text", "other"),
    [("1/2", "12"), ("1+1", "11"), ("<3", "3"), (":D", "D"), ("-1", "1"), ("A-", "A")],
)
def test_a_sign_is_not_dropped_from_a_number_or_a_letter(text, other):
    assert entry_for(other) is not None
    assert entry_for(text) != entry_for(other)


def test_accents_are_dropped_only_when_the_exact_form_has_no_entry():
    assert entry_for("papá", "es") == entry_for("papá") == "papá"
    assert entry_for("papa", "es") != "papá"
    assert entry_for("platano", "es") == "plátano"
    assert entry_for("ガラス", "ja") != entry_for("カラス", "ja")


def test_every_spelling_of_a_japanese_word_finds_one_entry():
    found = {entry_for(word, "ja") for word in ("林檎", "りんご", "リンゴ", "ﾘﾝｺﾞ")}
    assert len(found) == 1
    assert None not in found


@pytest.mark.parametrize("word", ["mayor", "dime", "sale"])
def test_a_spanish_word_does_not_find_the_english_one_of_the_same_letters(word):
    index = shipped_lexicon("shape").index
    english, spanish = (index.find(word, language_named(name)) for name in ("en", "es"))
    assert spanish is None or spanish != english
