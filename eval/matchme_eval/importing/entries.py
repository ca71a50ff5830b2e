"""Reading each cell that holds an answer, and turning numbers into weights."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter

from matchme.game.errors import Invalid
from matchme.game.text import fold
from matchme_eval.importing.columns import NUMBER_IN_BRACKETS, Column, Grid
from matchme_eval.importing.layout import Layout
from matchme_eval.importing.options import CannotImport
from matchme_eval.importing.vocabulary import TOTALS, is_no_answer, plain
from matchme_eval.logs.cells import parse_number

Entry = tuple[int, str, str, str, float, tuple[str, ...]]
"""Line, player, word, answer, number (NaN for a gap) and the row's hand, language and the rest."""

_WIDEST_TIE = 3
_LARGEST = 1e9
_PLAINLY_A_FRACTION = re.compile(r"-?(?:0([.,])\d+|\d+([.,])(?:\d{1,2}|\d{4,}))%?")


def read_entries(
    grid: Grid, layout: Layout, kept: Sequence[Column], decimal: str | None, left_out: Counter[str]
) -> Iterator[Entry]:
    """Text is as it stands in the file, with equal cells sharing one string."""
    word_at, answer_at, player_at, number_at, *others = (
        column.at if column else -1
        for column in (
            *(layout.word, layout.response, layout.player, layout.number),
            *(layout.hand, layout.language, *kept),
        )
    )
    shared, others_of = cache(lambda value: value), itemgetter(*others)
    mark = decimal or _decimal_mark(layout)
    number_of = cache(
        lambda cell: _tick(cell) if layout.is_ticked else _number(cell, mark, grid.sheet.delimiter)
    )
    is_total = cache(lambda label: plain(label) in TOTALS)
    headed = [(column.at, *heading) for column, heading in layout.headed.items()]
    is_table, is_long = layout.form == "table", layout.form == "long"
    has_numbers = is_table or layout.number is not None
    is_row_a_person = not (layout.player or layout.word or layout.response)
    line = 0
    try:
        for row, (line, cells) in enumerate(grid.rows(), 1):
            word, answer = shared(cells[word_at]), shared(cells[answer_at])
            player = f"p{row}" if is_row_a_person else shared(cells[player_at])
            rest = shared(others_of(cells))
            if has_numbers and _is_a_total(word, answer, player, is_total):
                left_out["rows of totals"] += 1
            elif is_long:
                number = number_of(cells[number_at]) if has_numbers else 1
                yield line, player, word, answer, number, rest
            elif is_table:
                for at, its_word, its_answer, _ in headed:
                    number = number_of(cells[at])
                    yield line, player, its_word or word, its_answer or answer, number, rest
            else:
                for at, its_word, _, its_player in headed:
                    yield line, its_player or player, its_word or word, shared(cells[at]), 1, rest
    except CannotImport:
        raise
    except Invalid as problem:
        raise CannotImport(f"{grid.sheet.path}:{line}: {problem}") from None


def top_rated(entries: Iterable[Entry], left_out: Counter[str]) -> Iterator[Entry]:
    """Each person's highest rating for a word. A narrow tie splits it; a wide one is no opinion."""
    ratings: dict[tuple[object, str], list[Entry]] = {}
    entries, same = list(entries), cache(fold)
    # With no names, a row is a person, unless a person's ratings take several rows.
    is_row_a_person = len({entry[0] for entry in entries[:2]}) == 1 and (
        len({entry[2] for entry in entries[:2]}) == 1
    )
    # Among ticks, a blank is a card that was not chosen.
    are_ticks = all(entry[4] == 1 or math.isnan(entry[4]) for entry in entries)
    for entry in entries:
        line, player, word, *_ = entry
        ratings.setdefault((same(player) or is_row_a_person * line, same(word)), []).append(entry)
    for given in ratings.values():
        rated = [entry for entry in given if not math.isnan(entry[4])]
        numbers = [entry[4] for entry in rated]
        highest = max(numbers, default=0)
        top = [entry for entry in rated if entry[4] == highest]
        if not rated:
            left_out["skipped answers"] += 1
        elif not any(numbers):
            left_out["zeros"] += len(rated)
        elif len(top) > _WIDEST_TIE or len(top) == len(given if are_ticks else rated) > 1:
            left_out["ratings with no favourite"] += 1
        else:
            left_out["zeros"] += numbers.count(0) if highest else 0
            yield from ((*entry[:4], 1 / len(top), entry[5]) for entry in top)


def _is_a_total(word: str, answer: str, player: str, is_total: Callable[[str], bool]) -> bool:
    # "all" and "n" head a column of totals, but in the column of words they are words.
    return is_total(answer) or any(
        is_total(label) and label.strip().lower() not in ("all", "n") for label in (word, player)
    )


def _decimal_mark(layout: Layout) -> str | None:
    """The mark that numbers such as 0,25 show, which settles one such as 3,125."""
    columns = [layout.number] if layout.number else layout.headed
    cells = {fold(cell) for column in columns for cell in column.values}
    marks = {found[1] or found[2] for found in map(_PLAINLY_A_FRACTION.fullmatch, cells) if found}
    return marks.pop() if len(marks) == 1 else None


def _tick(cell: str) -> float:
    return math.nan if is_no_answer(cell) else 1


def _number(cell: str, decimal_mark: str | None, delimiter: str) -> float:
    if is_no_answer(cell):
        return math.nan
    text = re.sub(NUMBER_IN_BRACKETS, "", fold(cell))
    text = text.replace(" ", "").lstrip("'").removesuffix("%").replace("−", "-")
    if decimal_mark:
        grouping = "," if decimal_mark == "." else r"\."
        text = re.sub(rf"(?<=\d)(?<!^0){grouping}(?=\d{{3}}\b)", "", text).replace(",", ".")
    # A workbook gives a true number no trailing zero, so "1.200" was typed as text.
    typed_as = delimiter or ";" * text.endswith("0")
    try:
        number = parse_number(text, "" if decimal_mark else typed_as)
    except Invalid as problem:
        raise Invalid(f"{problem} Or give the file's decimal mark with --decimal.") from None
    if not abs(number) <= _LARGEST:
        raise Invalid(f"{cell[:40]!r} is not a number, or is over a billion.")
    return number
