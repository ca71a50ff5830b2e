"""Finding a sheet's headings, and what kind of thing each column holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, islice, pairwise

from matchme.sheets import HEADER_WITHIN, NumberedRow, Sheet
from matchme_eval.importing.options import CannotImport, ImportOptions, listed
from matchme_eval.importing.vocabulary import HEADINGS, is_no_answer, plain

QUESTION_ID = re.compile(r"Q(ID)?\d+([._#]\d+)*", re.I)
NUMBER_IN_BRACKETS = r" ?\([\d., %]+\)"
"""A paper's table has cells such as `3 (15%)` and `4.2 (0.8)`."""
_NUMBER = re.compile(
    rf"'?[-+−]?[\d.,]*\d[\d., \xa0\u202f']*([eE][-+]?\d+)?%?({NUMBER_IN_BRACKETS})?"
)
_QUALTRICS_ANNEX = re.compile(
    r"_(TEXT|DO(_\w+)?|(First|Last)[ .]Click|Page[ .]Submit|Click[ .]Count)$|^DO-"
)
_SAMPLED_CELLS = 500
_SAMPLED_ROWS = 20_000
_BATCH = 500
_QUALTRICS_IDS = {"startdate", "responseid", "recordeddate"}
_TEST_RESPONSES = {"surveypreview", "surveytest", "spam", "preview", "test"}


@dataclass(eq=False)
class Column:
    at: int
    heading: str
    text: str
    """The heading, or the question that a Qualtrics export has under it."""
    sample: Counter[str] = field(default_factory=Counter)
    """Its first cells that hold anything."""
    is_annex: bool = False
    """It is about another question: the order of its choices, its timing, or its quiz score."""

    def __str__(self) -> str:
        return repr(self.heading[:60]) if self.heading else f"column {self.at + 1}"

    @cached_property
    def key(self) -> str:
        return plain(self.heading)

    @cached_property
    def values(self) -> Counter[str]:
        return Counter({cell: n for cell, n in self.sample.items() if not is_no_answer(cell)})

    @cached_property
    def is_numeric(self) -> bool:
        numbers = sum(n for cell, n in self.values.items() if _NUMBER.fullmatch(cell.strip()))
        return 2 * numbers > self.values.total()

    def mentions(self, *roles: str) -> bool:
        """Whether any word of the heading is usual for one of them, as in `frequency_feature`."""
        words = {self.key, *map(plain, re.split(r"[\W_]+", self.heading))}
        return any(words.intersection(HEADINGS[role]) for role in roles)

    def is_headed(self, *roles: str) -> bool:
        return any(self.key in HEADINGS[role] for role in roles)


class Grid:
    """A sheet's columns, and the rows below their headings."""

    def __init__(self, sheet: Sheet, options: ImportOptions) -> None:
        self.sheet = sheet
        rows = dropwhile(lambda row: row[0] < (options.header or 0), sheet.rows())
        first = list(islice(rows, 2 * HEADER_WITHIN))
        if len(first) < 2:
            raise CannotImport(f"{sheet.path} has no answers below its headings.")
        start = 0 if options.header else _header_among([cells for _, cells in first])
        self.header_line, headings = first[start]
        below = [cells for _, cells in first[start + 1 :]]
        if _lacks_corner(headings, below):
            headings = ["", *headings]
        extra = _further_heading_rows(headings, below)
        self.is_qualtrics = bool(extra)
        self._heading_rows = [headings, *extra]
        self._last_heading_line = first[start + len(extra)][0]
        texts = dict(enumerate(extra[0] if extra else headings))
        self.columns = [
            Column(at, " ".join(heading.split()), " ".join(texts.get(at, "").split()))
            for at, heading in enumerate(headings)
        ]
        self.test_responses = 0
        self._take_samples()
        self._mark_annexes()

    def rows(self) -> Iterator[NumberedRow]:
        """Each is as wide as the header, and then has an empty cell to stand for absent columns."""
        width, last_heading = len(self.columns), self._last_heading_line
        headings = {cells[0].lstrip("\ufeff") for cells in self._heading_rows}
        headings |= {f"\ufeff{cell}" for cell in headings}
        marks = [c.at for c in self.columns if c.key in ("status", "distributionchannel")]
        self.test_responses = 0
        for line, cells in dropwhile(lambda row: row[0] <= last_heading, self.sheet.rows()):
            # Files that were joined have their headings twice.
            if cells[0] in headings and any(cells[1:] == row[1:] for row in self._heading_rows):
                continue
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise CannotImport(
                        f"{self.sheet.path}:{line}: The row has more cells than the headings on "
                        f"line {self.header_line}. Quote any text that holds the separator, or "
                        "give the line of the headings with --header."
                    )
                cells = (cells + [""] * width)[:width]
            if self.is_qualtrics and any(plain(cells[at]) in _TEST_RESPONSES for at in marks):
                self.test_responses += 1
                continue
            cells.append("")
            yield line, cells

    def column(self, name: str, option: str) -> Column:
        found = [c for c in self.columns if name in (c.heading, c.text)] or [
            c for c in self.columns if plain(name) in (c.key, plain(c.text))
        ]
        if not found and name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return self.columns[int(name) - 1]
        if len(found) > 1:
            raise CannotImport(f"Several columns are headed {name!r}. Give {option} its number.")
        if not found:
            headings = listed([c.heading for c in self.columns], 20)
            raise CannotImport(f"{option}: there is no column {name!r}. There are {headings}.")
        return found[0]

    def _mark_annexes(self) -> None:
        for column in self.columns:
            column.is_annex = bool(_QUALTRICS_ANNEX.search(column.heading))
        # In any language, a quiz in Forms has "Question", "Question [Score]" and its feedback.
        for at, (question, score) in enumerate(pairwise(self.columns), 1):
            stem = f"{question.text} ["
            if score.text.startswith(stem) and all(" / " in cell for cell in score.sample):
                for column in self.columns[at : at + 2]:
                    column.is_annex |= column.text.startswith(stem)

    def _take_samples(self) -> None:
        # A row for each answer fills every sample soon. With a column for each word, some
        # columns may be empty until far down.
        has_word_column = any(column.is_headed("word") for column in self.columns)
        rows = islice(self.rows(), _SAMPLED_ROWS if has_word_column else None)
        wanting = self.columns
        while wanting and (batch := [cells for _, cells in islice(rows, _BATCH)]):
            for column in wanting:
                column.sample.update(filter(str.strip, [cells[column.at] for cells in batch]))
            wanting = [column for column in wanting if column.sample.total() < _SAMPLED_CELLS]


def _header_among(rows: Sequence[list[str]]) -> int:
    """The first row that heads the columns in use. A title above it fills fewer of them."""
    for at, cells in enumerate(rows[:HEADER_WITHIN]):
        keys = {*map(plain, cells)}
        if keys & {*HEADINGS["word"]} and keys & {*HEADINGS["response"]}:
            return at
    filled = [{at for at, cell in enumerate(cells) if cell.strip()} for cells in rows]
    widest, corner = max(map(len, filled)), {min(map(min, filled))}
    for at, cells in enumerate(rows[:HEADER_WITHIN]):
        # The corner above a table's words may be blank, or missing.
        is_full = len(filled[at] | corner) >= widest or len(filled[at]) >= max(0.75 * widest, 4)
        if len(filled[at]) > 1 and (is_full or _lacks_corner(cells, rows[at + 1 :])):
            return at
    return 0


def _lacks_corner(headings: list[str], below: Sequence[list[str]]) -> bool:
    """R writes no heading for its row names."""
    is_shifted = all(len(cells) == len(headings) + 1 for cells in below)
    return bool(below and is_shifted and _NUMBER.fullmatch(below[0][-1]))


def _further_heading_rows(headings: list[str], below: Sequence[list[str]]) -> Sequence[list[str]]:
    """Qualtrics puts the questions under their ids, and in CSV a row of import ids under those."""
    if len(below) > 1 and any(cell.lstrip('{ "').startswith("ImportId") for cell in below[1]):
        return below[:2]
    pairs = list(zip(headings, below[0] if below else (), strict=False))
    asked = [text for heading, text in pairs if QUESTION_ID.fullmatch(heading.strip())]
    is_labelled = any(plain(text) in _QUALTRICS_IDS for _, text in pairs)
    is_worded = asked and all(re.search(r"[?？:]| - | \S+ \S+ ", text) for text in asked)
    return below[:1] if is_labelled or is_worded else []
