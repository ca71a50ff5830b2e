import csv
import io
import re
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchme.tables.picklog import guard_cell, replacing, unguard_cell, write_rows
from matchme_eval.errors import BadLog
from matchme_eval.logs.reading import read_picks

CLEAN = "deck,word,pick,hand,weight\ncolor,café,pale_blue,pale_blue|gray,0.5\ncolor,ash,gray,,\n"


def contents(path):
    picks, _ = read_picks([path])
    return [
        (picks.prompt.at(row), picks.card[row], picks.hand.at(row), picks.weight[row])
        for row in range(len(picks))
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("0.5", "0,5"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("pale_blue", "Pale Blue").replace("gray", "Grey").replace("color", "Colour"),
        CLEAN.replace("\n", "\n\n,,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        'Our "picks, by word; spring\n\n' + CLEAN,
        CLEAN.replace("deck,word,pick", '"Deck","Word", Pick '),
        CLEAN.replace("\ncolor,ash", "\n\ufeffdeck,word,pick,hand,weight\ncolor,ash"),
        CLEAN.replace("é", "e\u0301"),
    ],
)
def test_a_log_as_people_save_it_reads_as_the_clean_one(write, saved):
    assert contents(write("saved.csv", saved)) == contents(write("clean.csv", CLEAN))


def test_json_lines_read_as_csv_does(write):
    lines = (
        '{"deck": "color", "word": "café", "pick": "Pale Blue", "hand": ["gray", "pale_blue"], '
        '"weight": 0.5}\n\n{"deck": "color", "word": "ash", "pick": "gray", "hand": null}'
    )
    assert contents(write("log.jsonl", lines)) == contents(write("clean.csv", CLEAN))
    array = f"[{lines.replace('}', '},', 1)}]"
    assert contents(write("log.json", array)) == contents(write("clean.csv", CLEAN))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("color,ash,teal,,", "no card 'teal'"),
        ("color,ash,,,", "pick is empty"),
        ("dice,ash,red,,", "no deck 'dice'"),
        (",ash,red,,", "deck is empty"),
        ("color,,red,,", "word is empty"),
        (f"color,{'a' * 101},red,,", "too long"),
        ("color,\x1b[2J,red,,", "control character"),
        ("color,ash,red,blue|gray,", "not in the hand"),
        ("color,ash,red,,-1", "weight"),
        ("color,ash,red,,nan", "weight"),
        ('color,ash,red,,"1,250"', "Write 1250 or 1.2500"),
        ("color,salt,pepper,red,red,1", "More cells than columns"),
        ('color,"ash,red,,\ncolor,sky,blue,,', "quotation mark"),
        ("deck,pick,word", "second header"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(write, row, cause):
    with pytest.raises(BadLog, match=rf"log\.csv:6: .*{re.escape(cause)}"):
        read_picks([write("log.csv", f"A title\n{CLEAN}\n{row}\n")])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("log.csv", "", "no column named deck or word or pick"),
        ("log.csv", "deck,word,colour\n", "no column named pick"),
        ("log.csv", "deck,word,pick\n", "no picks"),
        ("log.csv", "deck,word,pick,pick\n", "Two columns"),
        ("log.csv", CLEAN.encode("utf-16"), "not UTF-8"),
        ("log.csv", CLEAN.encode("cp1252"), "not UTF-8"),
        ("log.csv", "deck;word;pick;weight\ncolor;ash;red;1.200", "whole or a fraction"),
        ("log.jsonl", "[1]\n", ":1: Expected one whole JSON object"),
        ("log.jsonl", '{"deck": "color", "word": {}, "pick": "red"}', ":1: Every field"),
    ],
)
def test_a_file_that_is_no_log_is_refused_with_the_cause(write, name, text, cause):
    with pytest.raises(BadLog, match=cause):
        read_picks([write(name, text)])


def test_many_bad_rows_give_a_short_message(write):
    with pytest.raises(BadLog, match="and more, from line 12 on") as refusal:
        read_picks([write("log.csv", "deck,word,pick\n" + "color,ash,teal\n" * 500)])
    assert len(str(refusal.value).splitlines()) == 11


def test_a_misspelled_column_is_pointed_out(write):
    _, [warning, _] = read_picks([write("log.csv", "deck,word,pick,wieght\ncolor,ash,gray,3\n")])
    assert "wieght" in warning


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl"])
@pytest.mark.parametrize(
    "word", ["=1+1", "+", "-", "@me", "'=1", "'tis", "007", "1/2", 'a "b", c', "NA", "＝1", "deck"]
)
def test_any_word_reads_back_unchanged(write, name, word):
    file, row = io.StringIO(), {"deck": "color", "word": word, "pick": "red", "topic": word}
    write_rows(file, row, [row], name.endswith("jsonl"))
    assert contents(write(name, file.getvalue()))[0][0][1:] == (word, word)
    if name.endswith("csv"):
        [cells] = csv.DictReader(io.StringIO(file.getvalue()))
        assert cells["word"][0] not in "=+-@＝0123456789"


def test_a_workbook_reads_as_csv_does(write, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this study"])
    sheet = book.create_sheet("Picks")
    for row in (["Picks"], [], *csv.reader(CLEAN.splitlines()), ["color", 7, "red", None, 2]):
        sheet.append(row)
    book.save(tmp_path / "log.xlsx")
    assert contents(tmp_path / "log.xlsx") == contents(write("log.csv", CLEAN + "color,7,red,,２"))
    sheet.append(["color", "ash", "red", None, "#DIV/0!"])
    book.save(tmp_path / "log.xlsx")
    with pytest.raises(BadLog, match=":7: The weight '#DIV/0!'"):
        contents(tmp_path / "log.xlsx")


def test_whatever_an_early_server_stored_can_be_read(write):
    long = unicodedata.normalize("NFC", "\u0958" * 51)
    rows = [f"color,{long},red,{long}", "color,\u3164,red,", "color,ash,red,\u2800"]
    picks, warnings = read_picks([write("log.csv", "\n".join(["deck,word,pick,topic", *rows]))])
    assert [prompt[1:] for prompt in picks.prompt.to_list()] == [(long, long), ("ash", None)]
    assert "1 picks are left out" in warnings[0]


def test_only_case_width_and_spacing_fold_within_a_language(write):
    apart = ["ja,ガラス", "ja,カラス", "hi,फूल", "hi,फल", "es,papa", "es,papá", "es,pie", "en,pie"]
    same = ["ja-JP,ｶﾞﾗｽ", "HI,फूल", "Spanish,PAPÁ", ",  Ｐｉｅ"]
    text = "deck,pick,language,word\n" + "".join(f"color,red,{row}\n" for row in apart + same)
    picks, _ = read_picks([write("log.csv", text)])
    assert picks.word.codes.tolist() == [*range(8), 0, 2, 5, 7]


def test_cards_may_be_named_in_the_rows_language(write):
    log = write(
        "log.csv", "deck,word,pick,language\ncolor,a,Rojo,es\ncolor,a,赤,ja\ncolor,a,Red,de"
    )
    assert read_picks([log])[0].card.tolist() == [0, 0, 0]


@given(st.text("'=+-@1./ a"))
def test_guarding_a_cell_can_be_undone(text):
    assert unguard_cell(guard_cell(text)) == text


def test_a_write_that_fails_leaves_the_old_file(write, tmp_path):
    path = write("log.csv", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and [*tmp_path.iterdir()] == [path]
