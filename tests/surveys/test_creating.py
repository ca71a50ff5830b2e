"""Word lists as researchers keep them, and the options of `matchme survey`."""

import pytest
from openpyxl import Workbook

from matchme.game.errors import Invalid
from matchme.surveys.word_list import read_word_list
from tests.decks import COLOR
from tests.surveys.researcher import Researcher

WORDS = ["papá", "salt, pepper", "word"]


@pytest.fixture
def researcher(sqlite_url, tmp_path):
    return Researcher(sqlite_url, tmp_path)


def words_in(path):
    return [word.text for word in read_word_list(path, COLOR).words]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("w.txt", "papá\nsalt, pepper\nword"),
        ("w.txt", "\ufeff papá \r\n\r\nsalt,  pepper\r\nword\r\nPAPÁ\r\n"),
        ("w.txt", "Words\rpapá\rsalt, pepper\rword\r"),
        ("w.txt", "n\tword\n1\tpapá\n2\tsalt, pepper\n3\tword\n"),
        ("w.txt", "```text\npapá\nsalt, pepper\nword\n```"),
        ("w.txt", "1. papá\n2. salt, pepper\n3) word\n"),
        ("w.txt", "- papá\n- salt, pepper\n- word\n"),
        ("w.csv", 'Palabras\npapá\n"salt, pepper"\nword\n'),
        ("w.csv", 'papá,\n"salt, pepper",\nword,\n'),
        ("w.csv", 'papá\n"salt, pepper"\nword\n'),
        ("w.csv", 'word\npapá\n"salt, pepper"\nword\n'),
        ("w.csv", 'Stimulus,,\npapá,,\n"salt, pepper",,\nword,,\n,,\n'),
        ("w.csv", "Study 2;\n\nn;Word \n1;papá\n2;salt, pepper\n3;word\n"),
    ],
)
def test_a_list_gives_the_same_words_however_it_was_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert words_in(tmp_path / name) == WORDS


def test_a_workbook_is_read_with_its_numbers_as_typed(tmp_path):
    book = Workbook()
    for row in (["My study"], [], [None, "Word"], [None, "papa"], [None, "papá"], [None, 7]):
        book.active.append(row)
    book.save(tmp_path / "w.xlsx")
    assert words_in(tmp_path / "w.xlsx") == ["papa", "papá", "7"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("w.txt", b"\n \n", "has no words"),
        ("w.txt", b"pear, plum, fig\n", "one word on each line"),
        ("w.txt", "papá".encode("cp1252"), "UTF-8"),
        ("w.txt", b"pear\n" + b"x" * 101, "line 2: The word is too long"),
        ("w.csv", b"pear,3\nplum,4\n", "line 1: more cells than headings"),
        ("w.csv", b"word,hand\npear,red|mauve\n", "line 2: .* no card 'mauve'"),
        ("w.csv", b"word,hand\npear,red\n", "line 2: .* two cards"),
        ("w.csv", b"palabra;Mano\npera;red\n", "line 2: .* two cards"),
        ("w.csv", b"word,hand\n,red|blue\n", "line 2: The word is empty"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Invalid, match=cause):
        words_in(tmp_path / name)


def test_the_link_alone_goes_to_standard_output(researcher, monkeypatch):
    monkeypatch.setenv("MATCHME_PUBLIC_URL", "https://lab.example/")
    done = researcher.attempt("--words-each", "1", researcher.file("w.txt", "pear\nplum\nPear"))
    survey_id = done.stdout.removeprefix("https://lab.example/survey/").strip()
    assert f"Survey {survey_id} has 2 words (pear, plum). Each participant gets 1." in done.stderr
    assert "repeats: 1 word (Pear)" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--completion-url", "javascript:alert(1)"], "https://"),
        (["--words-each", "0"], "1 to 2,000"),
        (["--hand", "red"], "two cards"),
        (["--consent", "absent.txt"], "Cannot read"),
        (["--language", "tlh"], "no language"),
        (["--id-parameter", "id={{id}}"], "parameter alone"),
    ],
)
def test_a_bad_option_makes_no_survey(researcher, options, cause):
    study = researcher.create()
    done = researcher.attempt(researcher.folder / "words.txt", *options)
    assert done.exit_code == 1 and cause in done.stderr
    assert researcher.run("list").count("(open)") == 1 and study.progress()["open"]


def test_an_export_spares_other_files_and_the_database(researcher):
    study, notes = researcher.create(), researcher.file("notes.csv", "my notes\n")
    database = researcher.db.removeprefix("sqlite:///")
    for args in ([study.id, notes], [study.id, database, "--force"], ["f" * 16, notes, "--force"]):
        assert researcher.attempt("export", *args).exit_code == 1
    assert notes.read_text() == "my notes\n" and study.progress()["words"] == 3


def test_asking_a_mistyped_database_does_not_make_one(tmp_path):
    done = Researcher(f"sqlite:///{tmp_path}/typo.db", tmp_path).attempt("list")
    assert done.exit_code == 1 and not list(tmp_path.iterdir())
