"""Columns that survey tools put beside a question, and answers that they split over several."""

import pytest


def picks(study):
    return [(row["word"], row["pick"], row["weight"]) for row in study.rows()]


def qualtrics(questions, *rows):
    ids = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in questions)
    return ",".join(questions), ",".join(questions.values()), ids, *rows


BANANA, SKY = "Which colour goes with banana?", "Which colour goes with sky?"
ANNEXES = {
    "display order": qualtrics(
        {"Q1": BANANA, "Q1_DO": f"{BANANA} - Display Order", "Q2": SKY},
        "Yellow,Red|Yellow|Blue,Blue",
    ),
    "display order by choice": qualtrics(
        {"Q1": BANANA, "Q2": SKY}
        | {f"Q1_DO_{card}": f"{BANANA} - Display Order - {card}" for card in ("Red", "Blue")},
        "Yellow,Blue,2,1",
    ),
    "timing": qualtrics(
        {"Q1": BANANA, "Q3_First Click": "Timing - First Click", "Q2": SKY}, "Yellow,1.5,Blue"
    ),
    "quiz": (
        f"{BANANA},{BANANA} [Score],{BANANA} [Feedback],{SKY},{SKY} [Puntuación]",
        "Yellow,-- / 0,,Blue,-- / 0",
    ),
}


@pytest.mark.parametrize("lines", ANNEXES.values(), ids=ANNEXES)
def test_columns_about_a_question_are_not_answers(imported, lines):
    study = imported(*lines)
    assert picks(study) == [("banana", "yellow", 1), ("sky", "blue", 1)]
    assert study.columns[-1] == "language"


@pytest.mark.parametrize(
    "rows", [("Yellow,Green,,,,Blue", "Yellow,,,,,"), ("1,1,,,,1", "1,,,,,")], ids=["text", "codes"]
)
def test_ticked_choices_share_a_persons_pick(imported, rows):
    questions = {
        f"Q{number}_{at}": f"{question} - {card}"
        for number, question in enumerate((BANANA, SKY))
        for at, card in enumerate(("Yellow", "Green", "Blue"))
    }
    study = imported(*qualtrics(questions, *rows))
    assert picks(study) == [
        ("banana", "yellow", 0.5),
        ("banana", "green", 0.5),
        ("sky", "blue", 1),
        ("banana", "yellow", 1),
    ]
    assert study.left_out["skipped answers"] == 1


def test_every_row_of_a_grid_is_a_word(imported):
    words = ["gold", "silver", "favourite", "score"]
    study = imported(",".join(f"Pick one [{word}]" for word in words), "gold,silver,red,blue")
    assert [word for word, *_ in picks(study)] == words


def test_a_published_table_may_give_shares_in_brackets(imported):
    study = imported("word,yellow,green", "banana,8 (80%),2 (20.0%)")
    assert picks(study) == [("banana", "yellow", 8), ("banana", "green", 2)]


@pytest.mark.parametrize(
    "answer", ['"hsl(0, 100%, 50%)"', '"rgba(255,0,0,1)"', "firebrick", "🔴", "赤い"]
)
def test_other_ways_to_write_red(imported, answer):
    study = imported("participant,word,response", f"1,blood,{answer}", "1,sky,blue")
    assert picks(study)[0] == ("blood", "red", 1)
