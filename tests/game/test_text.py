import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchme.game.errors import InvalidText
from matchme.game.text import clean_text, fold, skeleton
from matchme.languages import language_named

ENGLISH, JAPANESE, SPANISH = map(language_named, ["en", "ja", "es"])


@pytest.mark.parametrize(
    "words", ["ガラス カラス", "फूल फल", "papa papá", "año ano", "-1 1", "A- A"]
)
def test_different_words_stay_apart(words):
    one, other = words.split()
    assert fold(one) != fold(other)
    assert all(lang.key(one) != lang.key(other) for lang in (ENGLISH, JAPANESE, SPANISH))


@pytest.mark.parametrize(
    ("one", "other"),
    [("ｶﾞﾗｽ", "ガラス"), ("ＰＡＰÁ", "papa\u0301"), (" Ice\u00a0 Cream", "ice cream"), ("❤️", "❤")],
)
def test_case_width_and_spacing_make_no_new_word(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("language", "typed", "entry"),
    [
        (ENGLISH, "The Lion-King!", "lion king"),
        (ENGLISH, "cherries", "cherry"),
        (ENGLISH, "hopping", "hop"),
        (ENGLISH, "baked", "bake"),
        (ENGLISH, "👍🏽", "👍"),
        (SPANISH, "los limones", "limón"),
        (SPANISH, "nueces", "nuez"),
        (JAPANESE, "ﾘﾝｺﾞ", "りんご"),
    ],
)
def test_forms_of_a_word_lead_to_it(language, typed, entry):
    assert language.same_word(typed, entry)


@pytest.mark.parametrize(
    "text", ["\u3164", "\u2800", "\U0001d159", "\ufe0f", "\u200b \uffa0", "\u0958" * 51]
)
def test_invisible_and_overlong_text_is_refused(text):
    with pytest.raises(InvalidText):
        clean_text(text)


@given(st.text(st.sampled_from("a e\u0301\u0958\u2000\u2126\u0344\U0001d160"), max_size=110))
def test_clean_text_stays_clean(text):
    try:
        cleaned = clean_text(text)
    except InvalidText:
        return
    assert clean_text(cleaned) == cleaned


def test_lookalike_names_share_a_skeleton():
    assert skeleton("B\u043e\u3164") == skeleton("bo") != skeleton("Bob")
