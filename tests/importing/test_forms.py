"""Each way in which a study is kept gives its picks, or a message that says what to do."""

import pytest

from matchme_eval.importing.options import CannotImport
from tests.decks import SODA_FOLDER

COUNTS = [("banana", "yellow", 8), ("banana", "green", 2), ("sky", "blue", 10)]
ANSWERS = [("banana", "yellow", 1), ("sky", "blue", 1), ("banana", "green", 1)]


def picks(study):
    return [(row["word"], row["pick"], row["weight"]) for row in study.rows()]


def column(study, name):
    return [row[name] for row in study.rows()]


TABLES = {
    "words in rows": ["word,Yellow,Green,Blue,Red", "banana,8,2,0,0", "sky,,0,10,0"],
    "blank corner": [",yellow,green,blue", "banana,8,2,0", "sky,0,0,10"],
    "no corner, as R writes": ["yellow,green,blue", "banana,8,2,0", "sky,0,0,10"],
    "cards in rows": ["colour,banana,sky,Total", "yellow,8,0,8", "green,2,0,2", "blue,0,10,10"],
    "cards in rows, blank corner": [",banana,sky", "yellow,8,0", "green,2,0", "blue,0,10"],
    "title and totals": [
        "Table 1,n = 10",
        "",
        "id,Thing,yellow,green,blue,Total",
        "1,banana,8,2,0,10",
        "2,sky,0,0,10,10",
        ",Total,8,2,10,20",
    ],
    "id and name": ["id,name,yellow,green,blue", "1,banana,8,2,0", "2,sky,0,0,10"],
    "semicolons": ["word;yellow;green;blue", "banana;8,0;2,0;-", "sky;NA;0;10"],
    "percent": ["word,yellow (%),green (%),blue (%)", "banana,8%,2 %,0%", "sky,0%,0%,10%"],
    "prefixes": ["word,n_yellow,n_green,n_blue", "banana,8,2,0", "sky,0,0,10"],
    "hex headings": ["word,#FFFF00,#008000,#00f", "banana,8,2,0", "sky,0,0,10"],
    "long counts": ["cue,color,n", "banana,yellow,8", "banana,green,2", "sky,blue,10", "sky,red,0"],
    "joined": ["word,yellow,green,blue", "banana,8,2,0", "word,yellow,green,blue", "sky,0,0,10"],
}
QUALTRICS = [
    "StartDate,Status,IPAddress,Finished,ResponseId,Q1_1,Q1_2,Q2",
    "Start Date,Response Type,IP Address,Finished,Response ID,Pick. - banana,Pick. - sky,Age?",
    ",".join(f'"{{""ImportId"":""{n}""}}"' for n in range(8)),
    "2026-01-01,Survey Preview,,True,R_0,Red,Red,1",
    "2026-01-01,IP Address,192.0.2.1,True,R_1,Yellow,Blue,30",
    "2026-01-02,IP Address,192.0.2.2,False,R_2,Green,,40",
]
PEOPLE = {
    "long": [
        "participant,word,response",
        "a,banana,Yellow",
        "a,sky,blue",
        "b,banana,green",
        "b,sky,",
    ],
    "long, odd headings": ["sbj,thing,said", "s1,banana,yellow", "s1,sky,blue", "s2,banana,green"],
    "bare words": ["Timestamp,banana,sky", "1/2/2026,Yellow,Blue", "1/3/2026,Green,Don't know"],
    "questions": [
        "Timestamp,1. What colour is a banana?,2. What colour is the sky?",
        "1/2/2026,Yellow,Blue",
        "1/3/2026,Green,",
    ],
    "grid": ["Timestamp,Pick one [banana],Pick one [sky]", "1,Yellow,Blue", "2,Green,"],
    "quoted": ["ID,Match “banana” please,Match “sky” please", "1,Yellow,Blue", "2,Green,"],
    "colons": ["ID,Word 1: banana,Word 2: sky", "1,Yellow,Blue", "2,Green,"],
    "variable names": ["id,color_banana,color_sky", "1,Yellow,Blue", "2,Green,"],
    "the person's own colours": [
        "Race,Your favourite colour?,banana,sky",
        "White,Red,Yellow,Blue",
        "Black,Pink,Green,",
    ],
    "people in columns": ["word,P1,P2", "banana,yellow,green", "sky,blue,"],
    "Qualtrics": QUALTRICS,
    "Qualtrics, two rows": QUALTRICS[:2] + QUALTRICS[3:],
    "ratings": [
        "participant,word,yellow,green,blue",
        "a,banana,5,2,0",
        "a,sky,1,1,4",
        "b,banana,3,4,1",
        "b,sky,2,2,2",
    ],
    "long ratings": [
        "subject,concept,color,rating",
        *("a,banana,yellow,5", "a,banana,green,2", "a,sky,blue,4", "a,sky,green,-1"),
        *("b,banana,yellow,3", "b,banana,green,4"),
    ],
    "a grid of ratings": [
        "Timestamp,banana [Yellow],banana [Green],sky [Blue],sky [Green]",
        "1,5,2,4,1",
        "2,3,4,,",
    ],
}


@pytest.mark.parametrize("lines", TABLES.values(), ids=TABLES)
def test_counts_become_weights(imported, lines):
    study = imported(*lines)
    assert sorted(picks(study)) == sorted(COUNTS)
    assert (study.deck, study.people, study.warnings) == ("color", 0, [])


@pytest.mark.parametrize("lines", PEOPLE.values(), ids=PEOPLE)
def test_each_persons_answer_becomes_a_pick(imported, lines):
    assert sorted(picks(imported(*lines))) == sorted(ANSWERS)


@pytest.mark.parametrize("name", PEOPLE.keys() - {"long, odd headings"})
def test_people_are_told_apart(imported, name):
    assert imported(*PEOPLE[name]).people == 2


def test_zeros_and_gaps_are_counted_and_a_card_that_nobody_chose_was_still_on_offer(imported):
    study = imported(*TABLES["words in rows"])
    assert study.left_out == {"zeros": 4, "skipped answers": 1}
    assert set(column(study, "hand")) == {"red|yellow|green|blue"}


def test_a_qualtrics_log_has_no_preview_and_no_address(imported):
    study = imported(*QUALTRICS)
    assert study.left_out == {"preview responses": 1, "skipped answers": 1}
    assert column(study, "player") == ["R_1", "R_1", "R_2"]
    assert "192.0.2" not in str(study.picks)


def test_a_narrow_tie_and_several_answers_split_the_weight(imported):
    halves = [("sea", "blue", 0.5), ("sea", "green", 0.5)]
    assert picks(imported("rater,word,blue,green,red", "a,sea,4,4,1")) == halves
    assert picks(imported("word,response", 'sea,"Blue, Green"')) == halves


def test_mean_ratings_are_weights_unless_the_top_is_asked_for(imported):
    lines = ["word,blue,green", "sea,0.75,.25"]
    assert picks(imported(*lines)) == [("sea", "blue", 0.75), ("sea", "green", 0.25)]
    assert picks(imported(*lines, numbers="top")) == [("sea", "blue", 1)]


def test_words_that_are_the_names_of_colours_stay_words(imported):
    study = imported("a,b", "lemon,yellow", "sky,blue", "grass,green", "orange,orange", "mud,brown")
    assert column(study, "word") == ["lemon", "sky", "grass", "orange", "mud"]


def test_words_that_share_a_start_stay_whole(imported):
    study = imported("id,sweet tea,sweet corn", "1,brown,yellow")
    assert column(study, "word") == ["sweet tea", "sweet corn"]


def test_a_question_that_is_put_differently_is_not_a_word(imported):
    headings = [f"What colour is {word}?" for word in ("snow", "an egg", "tea")]
    study = imported(",".join([*headings, "Which colour are you wearing"]), "white,white,brown,red")
    assert column(study, "word") == ["snow", "egg", "tea"] and "wearing" in study.warnings[0]


@pytest.mark.parametrize(
    ("lines", "language", "words"),
    [
        (["タイムスタンプ,バナナの色は？,空の色は？", "1,黄色,みずいろ"], "ja", ["バナナ", "空"]),
        (
            ["id,¿De qué color es el pan?,¿De qué color es la uva?", "1,Marrón,morado"],
            "es",
            ["pan", "uva"],
        ),
        (["word,response,language", "pan,brown,Spanish"], "es", ["pan"]),
    ],
)
def test_the_language_is_worked_out(imported, lines, language, words):
    study = imported(*lines)
    assert (set(column(study, "language")), column(study, "word")) == ({language}, words)


def test_the_deck_is_worked_out_or_given(imported):
    shapes = imported(
        "word,response", "egg,Oval", "moon,semi-circle", "door,rectangle", "sun,stars"
    )
    assert (shapes.deck, shapes.hand) == ("shape", ("square", "star", "ellipse", "half_circle"))
    drinks = imported("word,7up,Red Wine,🥛", "cow,0,0,3", deck=SODA_FOLDER)
    assert (drinks.deck, picks(drinks)) == ("7up", [("cow", "milk", 3)])


def test_a_rows_own_hand_and_its_groups_are_kept(imported):
    study = imported(
        "participant,e-mail,Age group,word,response,options", "=1+1,a@b.c,20-29,sky,blue,Navy|Red"
    )
    [row] = study.rows()
    assert (row["hand"], row["age_group"], row["player"]) == ("red|blue", "20-29", "'=1+1")
    assert "a@b.c" not in str(row)


@pytest.mark.parametrize(
    ("lines", "message", "settled"),
    [
        (["word,response", "a,red", "b,yelow"], "--map yelow=yellow", {"skip_unknown": True}),
        (["word,red,blurbly,blue", "a,1,2,3"], "'blurbly'", {"mapping": {"blurbly": "skip"}}),
        (["word,colour,answer", "a,red,blue"], "--response", {"response": "answer"}),
        (["x,y,response", "sun,Sonne,red"], "'x' or 'y'.*--word", {"word": "1"}),
        (["word,red,blue", "a,1,2", "a,2,1"], "--numbers top", {"numbers": "weights"}),
        (["word,red,blue", "a,-1,2"], r"csv:2: -1 .*--numbers top", {"numbers": "top"}),
        (["id,sun,sky", "1,1,2"], "--map 1=red", {"mapping": {"1": "red", "2": "blue"}}),
        (["id,Is the sun warm?", "1,red"], "--question", {"question": "Is the {} warm?"}),
        (["word,n_red,n_blue,p_red,p_blue", "a,1,2,.3,.7"], "--question", {"question": "n_{}"}),
        (
            ["word,response", "a,red", "b,red", "a,star", "b,star"],
            "--deck",
            {"deck": "shape", "skip_unknown": True},
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(imported, lines, message, settled):
    with pytest.raises(CannotImport, match=message):
        imported(*lines)
    assert imported(*lines, **settled).picks


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "no answers"),
        (["word,response"], "no answers"),
        (["p1,banana,yellow", "p1,sky,blue"], "not headings"),
        (["id,Q1,Q2", "1,red,blue"], "do not say the words"),
        (["word,red,blue", "a,1,2", "b,3,4", "c,many,1"], "csv:4: 'many' is not a number"),
        (["word,red,blue", 'a,"1,200",2'], "csv:2: .* whole or a fraction"),
        (["word,response", "a,red", ",blue"], "csv:3: The word is empty"),
        (["word,response", "a,red", "a,b,red"], "csv:3: The row has more cells"),
        (["word,response,hand", "a,red,blue|green"], "csv:2: .* not in the row's hand"),
        (["word,red,blue", "a,0,0"], "no answer that names a card"),
    ],
)
def test_a_faulty_file_is_refused(imported, lines, message):
    with pytest.raises(CannotImport, match=message):
        imported(*lines)


def test_a_decimal_mark_is_learned_from_other_numbers_or_given(imported):
    def weights(row, **options):
        return column(imported("word;red;blue", row, **options), "weight")

    assert weights("a;3,125;0,5") == [3.125, 0.5]
    assert weights("a;1.200;０,５") == weights("a;1.200;0,5", decimal=",") == [1200, 0.5]
    assert weights("a;1,200;2", decimal=".") == [1200, 2]
    with pytest.raises(CannotImport, match="--decimal"):
        weights("a;1,200;2")


def test_a_question_with_unknown_answers_is_not_lost_unseen(imported):
    with pytest.raises(CannotImport, match="'blurbly'"):
        imported("id,WHAT COLOUR IS A SUN?,What colour is a fog?", "1,red,blurbly")
    study = imported("id,WHAT COLOUR IS A SUN?,What colour is a fog?", "1,red,grey")
    assert column(study, "word") == ["SUN", "fog"]


def test_a_log_names_no_one(imported):
    study = imported("Email,sun,sky,Any comments?", "a@b.c,red,blue,I am Ann", "d@e.f,red,blue,")
    assert column(study, "player") == ["p1", "p1", "p2", "p2"] and "Ann" not in str(study.picks)
