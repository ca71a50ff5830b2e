"""Reading a researcher's words: one on each line, or a table with a `word` column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from matchme.game.cards import Deck
from matchme.game.errors import Invalid
from matchme.game.text import clean_text, fold
from matchme.sheets import (
    HEADER_WITHIN,
    NumberedRow,
    column_name,
    read_file,
    read_sheet,
    text_lines,
)
from matchme.surveys.design import Word, stated_hand
from matchme.surveys.errors import InvalidSurvey

MAX_WORDS = 100_000

_WORD_HEADINGS = ("word", "words")
_OTHER_HEADINGS = (
    *("stimulus", "stimuli", "item", "items", "cue", "cues", "concept", "concepts", "term"),
    *("terms", "palabra", "palabras", "estímulo", "estímulos", "単語", "言葉", "刺激語"),
)
"""In a plain list these could be the first word, so they count only in a table."""
_HAND_HEADINGS = ("hand", "hands", "mano", "手札")
_TITLE_LINES = 2
_CODE_FENCE = "```"
_LIST_MARKER = re.compile(r"^\s*(\d+[.)]|[-*•])\s+(?=\S)")
_SEPARATORS = re.compile("[|,;、]")


@dataclass(frozen=True, slots=True)
class WordList:
    words: list[Word]
    repeats: list[str]
    """Left out, since an earlier line has the same word and hand."""


def read_word_list(path: Path, deck: Deck) -> WordList:
    """Raises `InvalidSurvey`, naming the line."""
    words: dict[tuple[str, tuple[str, ...] | None], Word] = {}
    repeats = []
    for line, text, cards in _entries(path):
        try:
            hand = stated_hand(deck, _SEPARATORS.split(cards)) if cards else None
            word = Word(clean_text(text), hand)
        except Invalid as refusal:
            raise InvalidSurvey(f"{path}, line {line}: {refusal}") from None
        if words.setdefault((fold(word.text), hand), word) is not word:
            repeats.append(word.text)
        if len(words) > MAX_WORDS:
            raise InvalidSurvey(f"{path}: a survey can have up to {MAX_WORDS:,} words.")
    if not words:
        raise InvalidSurvey(f"{path} has no words.")
    return WordList(list(words.values()), repeats)


def read_text(path: Path) -> str:
    return "\n".join(line.rstrip("\r\n") for line in text_lines(path, read_file(path)))


def _entries(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each word with its line and its hand, as typed."""
    rows, headings = _rows(path)
    rows = [(line, cells) for line, cells in rows if not cells[0].startswith(_CODE_FENCE)]
    word_column, hand_column, width = 0, None, 1
    for place, (line, cells) in enumerate(rows[:HEADER_WITHIN]):
        names = [column_name(cell) for cell in cells]
        heading = next((name for name in headings if name in names), None)
        follows_title = place <= _TITLE_LINES and line > rows[place - 1][0] + 1
        # Otherwise, further down a single column, "word" is one of the words.
        if heading and (place == 0 or follows_title or sum(map(bool, names)) > 1):
            word_column, width, rows = names.index(heading), len(cells), rows[place + 1 :]
            hand_column = next(
                (at for at, name in enumerate(names) if name in _HAND_HEADINGS), None
            )
            break
    for line, cells in rows:
        if "".join(cells[width:]).strip():
            raise InvalidSurvey(
                f"{path}, line {line}: more cells than headings. Head the words' column `word`, "
                "and put a cell that holds a separator in quotes."
            )
        cells = cells + [""] * (width - len(cells))
        yield line, cells[word_column], "" if hand_column is None else cells[hand_column].strip()


def _rows(path: Path) -> tuple[list[NumberedRow], tuple[str, ...]]:
    """And the headings that may stand above the words."""
    if path.suffix.lower() not in ("", ".txt"):
        # The header picks a workbook's sheet. In CSV it would drop the words above "word".
        sheet = read_sheet(path, header=["word"] if path.suffix.lower() == ".xlsx" else [])
        return list(sheet.rows()), (*_WORD_HEADINGS, *_OTHER_HEADINGS)
    lines = read_text(path).split("\n")
    if all(_LIST_MARKER.match(line) for line in lines if line.strip()):
        lines = [_LIST_MARKER.sub("", line) for line in lines]
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()]
    first = [column_name(cell) for cell in _SEPARATORS.split(rows[0][1][0])] if rows else []
    if len(first) > 1 and (len(rows) == 1 or "word" in first):
        raise InvalidSurvey(f"{path}: put one word on each line, or save a table as .csv.")
    return rows, _WORD_HEADINGS
