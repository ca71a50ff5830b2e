"""Importing a study, from the file to its picks and an account of how it was read."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from matchme.decks import Catalog
from matchme.game.errors import Invalid, UnknownLanguage
from matchme.game.text import clean_text, fold
from matchme.languages import DEFAULT_LANGUAGE, language_named
from matchme.sheets import parse_sheet, read_sheet
from matchme.tables.picklog import HAND_SEPARATOR, Row, guard_cell, is_json_lines, unguard_cell
from matchme_eval.importing.answers import SKIP, CardFinder, Meaning
from matchme_eval.importing.columns import Column, Grid
from matchme_eval.importing.entries import Entry, read_entries, top_rated
from matchme_eval.importing.layout import Layout, LayoutFinder
from matchme_eval.importing.options import CannotImport, ImportOptions, Numbers, listed
from matchme_eval.importing.vocabulary import plain

_OWN_COLUMNS = ("deck", "word", "pick", "hand", "weight", "player", "language")
_PRIVATE = re.compile(r"name|mail|phone|address|birth|postcode|zip|nombre|correo|氏名|名前|メール")
_MOST_GROUPS = 30
"""A column with up to this many different values is copied, to slice by."""
_LONGEST_GROUP = 100
_STRAY_SHARE = 0.1
_NUMBERS = {
    "weights": "Each number is its card's weight. For the highest alone, add --numbers top.",
    "top": "A person's highest rating is their pick, and a tie of up to three splits it. "
    "To use every number as a weight, add --numbers weights.",
}
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs"}


class Mapped(NamedTuple):
    answer: str
    cards: tuple[str, ...]
    how: str
    cells: int


@dataclass
class Imported:
    deck: str = ""
    language: str = ""
    hand: tuple[str, ...] = ()
    """The cards on offer, in rows that state none of their own."""
    columns: tuple[str, ...] = ()
    picks: list[tuple[str | float, ...]] = field(default_factory=list)
    words: int = 0
    people: int = 0
    """0 if the file does not tell them apart."""
    mapping: list[Mapped] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def rows(self) -> Iterator[Row]:
        """The pick log, as `matchme_eval.evaluate` and pandas take it."""
        return (dict(zip(self.columns, pick, strict=True)) for pick in self.picks)


def import_study(path: str | Path, options: ImportOptions | None = None) -> Imported:
    """Raises `Invalid`, naming the cause and the option that settles it."""
    options, catalog = options or ImportOptions(), Catalog()
    deck_ids = [catalog.add(options.deck)] if options.deck else catalog.ids
    finders = [CardFinder(catalog, deck_id, options.mapping) for deck_id in deck_ids]
    _check_mapping(options.mapping, finders)
    grid, layout = _find_table(Path(path), options, finders)
    study = Imported(notes=[_how_it_was_read(grid, layout)], warnings=layout.warnings)
    kept = _kept_columns(grid, layout, options, study.notes)
    entries = list(read_entries(grid, layout, kept, options.decimal, study.left_out))
    study.left_out["preview responses"] = grid.test_responses

    answers = Counter(entry[3] for entry in entries if not math.isnan(entry[4]))
    answers.update({heading.response: 0 for heading in layout.headed.values() if heading.response})
    finder = _finder_for(answers, finders)
    hand = _stated_hand(options.hand, finder)
    finder = CardFinder(catalog, finder.deck.id, options.mapping, hand) if hand else finder
    meanings = _meanings(answers, finder, hand, options.skip_unknown)
    study.deck, study.mapping = finder.deck.id, _mapping(answers, meanings)
    occurring = {card for meaning in meanings.values() for card in meaning.cards}
    study.hand = hand or finder.deck.hand(occurring)
    study.language = _language(options.language or _language_of(answers, meanings))
    study.notes += _what_was_worked_out(study, layout, options, finder)

    if layout.form == "table" or layout.number:
        numbers = options.numbers or _kind_of_numbers(layout, entries)
        study.notes.append(_NUMBERS[numbers])
        entries = list(top_rated(entries, study.left_out)) if numbers == "top" else entries
    if layout.player and _names_people(layout.player):
        study.notes.append("People are numbered, so that the log names no one.")
        entries = _with_people_numbered(entries)
    _add_picks(study, entries, meanings, finder, kept, grid.sheet.path)
    study.left_out = +study.left_out
    return study


def _check_mapping(mapping: Mapping[str, str], finders: Sequence[CardFinder]) -> None:
    for answer, card in mapping.items():
        if plain(card) not in (SKIP, "") and not any(f.card_for(card) for f in finders):
            cards = ", ".join(card for finder in finders for card in finder.deck.card_ids)
            raise CannotImport(
                f"--map gives {card[:40]!r} for {answer[:40]!r}. Use {SKIP}, or one of {cards}."
            )


def _find_table(
    path: Path, options: ImportOptions, finders: Sequence[CardFinder]
) -> tuple[Grid, Layout]:
    def meaning(text: str) -> Meaning | None:
        found = [m for finder in finders if (m := finder.meaning(text)) and m.cards]
        return max(found, key=lambda m: m.is_plainly_a_card, default=None)

    if is_json_lines(path):
        raise CannotImport(f"{path} is JSON. Save the study as CSV or xlsx.")
    first = read_sheet(path, options.sheet)
    others = () if options.sheet else first.names[1:]
    tables, problems = [], []
    for sheet in (first, *(parse_sheet(path, first.data, name) for name in others)):
        try:
            grid = Grid(sheet, options)
            tables.append((grid, LayoutFinder(grid, options, meaning).find()))
        except CannotImport as problem:
            problems.append(f"Sheet {sheet.name!r}: {problem}" if others else str(problem))
    if len(tables) > 1:
        names = listed([grid.sheet.name for grid, _ in tables])
        raise CannotImport(f"{path} has a study on several sheets: {names}. Choose with --sheet.")
    if not tables:
        raise CannotImport("\n".join(problems))
    return tables[0]


def _how_it_was_read(grid: Grid, layout: Layout) -> str:
    sheet = grid.sheet
    form = f"separated by {_DELIMITERS[sheet.delimiter]}" if sheet.delimiter else ""
    roles = {
        "People": layout.player,
        "Numbers": layout.number,
        "Hands": layout.hand,
        "Languages": layout.language,
    }
    return (
        f"Read {sheet.path} ({form or f'sheet {sheet.name!r}'}, headings on line "
        f"{grid.header_line}) as {layout.description}."
    ) + "".join(f" {role} are in {column}." for role, column in roles.items() if column)


def _kept_columns(
    grid: Grid, layout: Layout, options: ImportOptions, notes: list[str]
) -> list[Column]:
    """Columns that sort the picks into a few groups, but none that could name a person."""
    asked = [grid.column(name, "--keep") for name in options.keep]
    taken = {*layout.used, *asked, *(grid.column(name, "--ignore") for name in options.ignore)}
    rest = [column for column in grid.columns if column.values and column not in taken]
    groups = [
        column
        for column in rest
        if column.heading
        and (column.key == "topic" or len(column.values) <= _MOST_GROUPS)
        and not (column.is_headed("participant", "id") or column.mentions("bookkeeping"))
        and not (column.is_annex or _names_people(column))
        and not (column.is_numeric and layout.form == "table")
        and not any(len(cell) > _LONGEST_GROUP for cell in column.values)
    ]
    kept = list({_name_in_log(column): column for column in (*groups, *asked)}.values())
    if kept:
        notes.append(f"Copied, to slice by: {listed([_name_in_log(c) for c in kept], 20)}.")
    if unused := [c.text or str(c) for c in rest if c not in kept]:
        notes.append(f"Not used: {listed(unused, 20)}. To copy one, add --keep COLUMN.")
    return kept


def _names_people(column: Column) -> bool:
    is_private = _PRIVATE.search(column.key + plain(column.text))
    return bool(is_private) or any("@" in cell for cell in column.values)


def _with_people_numbered(entries: Sequence[Entry]) -> list[Entry]:
    numbers = count(1)
    pseudonym = cache(lambda name: name and f"p{next(numbers)}")
    return [(entry[0], pseudonym(entry[1].strip()), *entry[2:]) for entry in entries]


def _name_in_log(column: Column) -> str:
    name = re.sub(r"[\W_]+", "_", fold(column.heading)).strip("_") or f"column_{column.at + 1}"
    return f"study_{name}" if name in (*_OWN_COLUMNS, "keyed") else name


def _finder_for(answers: Counter[str], finders: Sequence[CardFinder]) -> CardFinder:
    def named(finder: CardFinder) -> int:
        return sum(n for a, n in answers.items() if (m := finder.meaning(a)) and m.cards)

    best, *others = sorted(finders, key=named, reverse=True)
    if others and named(others[0]) > max(_STRAY_SHARE * named(best), 1):
        raise CannotImport(
            f"Some answers are {best.deck.id} cards, and some {others[0].deck.id} cards. "
            "Import each deck in turn, with --deck and --skip-unknown."
        )
    return best


def _stated_hand(names: Sequence[str], finder: CardFinder) -> tuple[str, ...]:
    if [*map(plain, names)] == ["all"]:
        return finder.deck.card_ids
    found = ((name, finder.meaning(name)) for name in names if name.strip())
    return finder.deck.hand(c for name, m in found for c in (m.cards if m else [name]))


def _meanings(
    answers: Counter[str], finder: CardFinder, hand: Sequence[str], skip_unknown: bool
) -> dict[str, Meaning]:
    meanings, unknown = {}, []
    for answer, _ in answers.most_common():
        meaning = finder.meaning(answer)
        if meaning is None or (hand and not set(meaning.cards) <= set(hand)):
            unknown.append(answer.strip())
            meaning = Meaning((), "unknown")
        meanings[answer] = meaning
    if unknown and not skip_unknown:
        cards = hand or finder.deck.card_ids
        likely = get_close_matches(unknown[0].lower()[:60], cards, 1) or ["CARD"]
        raise CannotImport(
            f"These answers name none of the {finder.deck.id} cards{' in --hand' * bool(hand)}: "
            f"{listed(unknown, 12)}. Give each a card, as in --map "
            f"{shlex.quote(f'{unknown[0][:60]!r}'[1:-1] + f'={likely[0]}')}, or leave them out "
            f"with --skip-unknown. The cards are {', '.join(cards)}. For others, give --deck."
        )
    return meanings


def _mapping(answers: Counter[str], meanings: Mapping[str, Meaning]) -> list[Mapped]:
    """Spellings that differ only in case or spacing share a row."""
    rows: dict[str, Mapped] = {}
    for answer, (cards, how, _) in meanings.items():
        row = rows.setdefault(fold(answer), Mapped(answer.strip(), cards, how, 0))
        rows[fold(answer)] = row._replace(cells=row.cells + answers[answer])
    return list(rows.values())


def _language_of(answers: Counter[str], meanings: Mapping[str, Meaning]) -> str:
    """That in which most answers name their cards."""
    votes: Counter[str] = Counter()
    for answer, meaning in meanings.items():
        if meaning.language:
            votes[meaning.language] += answers[answer]
    return max(votes, key=votes.__getitem__, default=DEFAULT_LANGUAGE)


def _language(name: str) -> str:
    try:
        return language_named(name).id
    except UnknownLanguage:
        return _as_text(fold(clean_text(name, "language")))


def _what_was_worked_out(
    study: Imported, layout: Layout, options: ImportOptions, finder: CardFinder
) -> Iterator[str]:
    language = "" if layout.language else f" Language of the words: {study.language} (--language)."
    yield f"Deck: {study.deck} (--deck).{language}"
    if layout.hand:
        return
    if study.hand == finder.deck.card_ids:
        yield "Cards on offer: the whole deck."
    elif options.hand:
        yield f"Cards on offer: {', '.join(study.hand)}."
    else:
        yield (
            f"Cards on offer: the {len(study.hand)} that the file names ({', '.join(study.hand)}). "
            "If people had others too, give --hand a,b,c or --hand all."
        )


def _kind_of_numbers(layout: Layout, entries: Sequence[Entry]) -> Numbers:
    if layout.number and layout.number.mentions("count"):
        return "weights"
    if any(map(itemgetter(1), entries)):
        return "top"
    if len(entries) >= 2 * len(set(map(itemgetter(2, 3, 5), entries))):
        raise CannotImport(
            "The words come several times over, with no column for people. If each row is one "
            "person's ratings, add --numbers top. To add the rows up, add --numbers weights."
        )
    return "weights"


def _add_picks(
    study: Imported,
    entries: Sequence[Entry],
    meanings: Mapping[str, Meaning],
    finder: CardFinder,
    kept: Sequence[Column],
    path: Path,
) -> None:
    @cache
    def context(cells: tuple[str, ...]) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
        stated, language, *rest = map(str.strip, cells)
        hand = _stated_hand(re.split("[|,;]", stated), finder) or study.hand
        language = _language(language) if language else study.language
        return hand, HAND_SEPARATOR.join(hand), (language, *map(_as_text, rest))

    word_of, player_of = cache(lambda cell: clean_text(unguard_cell(cell))), cache(_as_text)
    left_out, line = study.left_out, 0
    try:
        for line, player, word, answer, number, cells in entries:  # noqa: B007
            if math.isnan(number) or not (cards := meanings[answer].cards):
                if number:
                    is_unknown = answer in meanings and meanings[answer].how == "unknown"
                    left_out["unknown answers" if is_unknown else "skipped answers"] += 1
            elif number == 0:
                left_out["zeros"] += 1
            elif number < 0:
                raise Invalid(
                    f"{number:g} cannot be a weight. To take the highest rating for each word, "
                    "add --numbers top."
                )
            else:
                hand, joined, rest = context(cells)
                weight = _weight(number / len(cards))
                for card in cards:
                    if card not in hand:
                        raise Invalid(f"The answer, {card}, is not in the row's hand.")
                    pick = (study.deck, word_of(word), card, joined, weight, player_of(player))
                    study.picks.append(pick + rest)
    except Invalid as problem:
        raise CannotImport(f"{path}:{line}: {problem}") from None
    if not study.picks:
        raise CannotImport(f"{path} has no answer that names a card.")
    study.columns = (*_OWN_COLUMNS, *map(_name_in_log, kept))
    words = {fold(str(word)): str(word) for word in dict.fromkeys(map(itemgetter(1), study.picks))}
    study.words = len(words)
    study.notes.append(f"Words: {listed(list(words.values()))}.")
    study.people = len(set(map(itemgetter(5), study.picks)) - {""})


def _weight(number: float) -> float:
    return int(number) if number == int(number) else number


def _as_text(cell: str) -> str:
    """One line that no spreadsheet runs. An id or an age stays a number."""
    text = " ".join(cell.split())
    return text if text[:1].isdigit() and ";" not in text else guard_cell(unguard_cell(text))
