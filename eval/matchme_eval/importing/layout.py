"""Where a study keeps its words, answers, people and numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from matchme_eval.importing.answers import Meaning
from matchme_eval.importing.columns import QUESTION_ID, Column, Grid
from matchme_eval.importing.options import CannotImport, ImportOptions, listed
from matchme_eval.importing.questions import is_question, matching, words_in
from matchme_eval.importing.vocabulary import HEADINGS, TOTALS, is_no_answer, plain

Form = Literal["long", "table", "wide"]

_ABOUT_THE_PERSON = re.compile(
    r"favou?rit|\b(eye|hair|skin)[ _]colou?r|\byour (eyes|hair|race|skin)|^race$|ethnic|surname"
    r"|last ?name|好きな",
    re.I,
)
_OPENING = 12
"""Headings that begin with this many equal characters put the same question."""
_ID = re.compile(r"[^\W\d]{0,12}[ _-]?\d+|(?=.*\d)[\w-]{8,}")
_CARD_IN_HEADING = (
    re.compile(r"(?P<stem>.*?) ?\[(?P<card>[^\[\]]+)\]"),
    re.compile(r"(?P<stem>.*) [-–] (?P<card>.+)"),
    re.compile(r"(?P<stem>)(?P<card>.+)"),
    re.compile(r"(?P<stem>.+?)[_.:](?P<card>.+)"),
    re.compile(r"(?P<card>.+)[_.](?P<stem>n|count|pct|percent|prop|mean|rating)"),
)


class Heading(NamedTuple):
    """What a column's heading says about every cell below it."""

    word: str = ""
    response: str = ""
    player: str = ""


@dataclass
class Layout:
    form: Form
    description: str
    word: Column | None = None
    response: Column | None = None
    player: Column | None = None
    number: Column | None = None
    hand: Column | None = None
    language: Column | None = None
    headed: dict[Column, Heading] = field(default_factory=dict)
    """In a table their cells are numbers, and in a wide file they are answers."""
    is_ticked: bool = False
    """A table whose cells hold their own card's name where it was chosen, and not numbers."""
    warnings: list[str] = field(default_factory=list)

    @property
    def used(self) -> set[Column]:
        roles = (self.word, self.response, self.player, self.number, self.hand, self.language)
        return {*filter(None, roles), *self.headed}


class LayoutFinder:
    def __init__(
        self, grid: Grid, options: ImportOptions, meaning: Callable[[str], Meaning | None]
    ) -> None:
        self._grid, self._options, self._meaning = grid, options, meaning
        ignored = {grid.column(name, "--ignore") for name in options.ignore}
        self._given = {
            role: grid.column(name, f"--{role}")
            for role in ("word", "response", "participant", "number")
            if (name := getattr(options, role))
        }
        taken = {*ignored, *self._given.values()}
        self._free = [c for c in grid.columns if not (c in taken or c.is_annex)]

    def find(self) -> Layout:
        layout = (None if "response" in self._given else self._table()) or self._by_answers()
        if layout.word:
            layout.hand, layout.language = self._headed("hand"), self._headed("language")
            # As a demographic, `options` or `hand` can hold other things.
            if layout.hand and not any("|" in cell or "," in cell for cell in layout.hand.values):
                layout.hand = None
        return layout

    def _table(self) -> Layout | None:
        """Numbers under the names of cards."""
        ticked = self._tick_boxes()
        numeric = [
            column
            for column in self._free
            if (column.is_numeric or column in ticked or not column.values) and self._title(column)
        ]
        cards = {c: found for c in numeric if (found := self._card_heading(c, plainly=True))}
        if sum(bool(column.values) for column in cards) < 2:
            return None
        word, stems = self._headed("word"), list({stem: None for stem, _ in cards.values()})
        if len(stems) > 1 and not word and all(stems):
            words = dict(zip(stems, words_in(stems), strict=True))
            headed = {c: Heading(words[stem] or stem, card) for c, (stem, card) in cards.items()}
            cells = "ticks" if ticked else "ratings"
            description = f"{cells}, with a row for each person and a column for each word and card"
            return Layout(
                "table", description, player=self._player(), headed=headed, is_ticked=bool(ticked)
            )
        if len(stems) > 1:
            raise CannotImport(
                f"The cards have several sets of columns: {listed(stems)}. Choose one with "
                f"--question, giving a heading with {{}} for the card."
            )
        first, *_, last = cards
        word = word or self._word_column(besides=numeric, before=first)
        if self._share_of_cards(word, plainly=True) > len(cards) / len(numeric):
            return None
        repeats = word.values.total() >= 2 * len(word.values)
        player = self._player() if repeats else self._headed("participant")
        description = f"a table with the words in {word} and a column for each card"
        layout = Layout("table", description, word, player=player)
        for column in numeric:
            found = self._card_heading(column, plainly=False)
            is_among_cards = first.at < column.at < last.at and column.is_numeric
            if column in (word, player) or column.key in TOTALS:
                continue
            if found or is_among_cards or (column.is_numeric and is_no_answer(column.text)):
                layout.headed[column] = Heading(response=found[1] if found else column.text)
            elif column.is_numeric and not column.mentions("id", "bookkeeping", "background"):
                layout.warnings.append(
                    f"The numbers in {column} are left out. If it is a card, add --map "
                    f"{column.text[:60] + '=CARD'!r}."
                )
        return layout

    def _tick_boxes(self) -> set[Column]:
        """Qualtrics can give each choice of a question a column, which repeats it where ticked."""
        questions = {
            column: found[0]
            for column in self._free
            if len(column.values) == 1
            and (found := self._card_heading(column, plainly=True))
            and found[0]
            and found[1] in column.values
        }
        # Under one question, these are words on which everyone agreed, such as "gold".
        return set(questions) if len(set(questions.values())) > 1 else set()

    def _by_answers(self) -> Layout:
        """Cells that name cards."""
        word = self._headed("word")
        if word and "word" not in self._given and self._is_one_of_many_words(word):
            word = None
        others = [column for column in self._free if column is not word]
        answers = [c for c in others if self._holds_answers(c, plainly=True)]
        if len(answers) != 1:
            answers = [c for c in others if self._holds_answers(c, plainly=False)]
        named = [c for c in self._free if c.is_headed("response") and c is not word]
        chosen = [c for c in named if c in answers] or (named if word and not answers else [])
        if response := self._given.get("response"):
            return self._long(word, response)
        if word and len(chosen) > 1:
            raise CannotImport(
                f"The answers could be in {' or '.join(map(str, chosen))}. Say which with "
                "--response."
            )
        if len(chosen) == 1 and (word or len(answers) <= 2):
            return self._long(word, chosen[0])
        if not answers:
            raise self._no_answers()
        if len(answers) == 1 and (word or self._could_be_long(answers[0])):
            return self._long(word, answers[0])
        if word or all(_ID.fullmatch(c.text) and not QUESTION_ID.match(c.text) for c in answers):
            word = word or self._word_column(besides=answers)
            player = self._headed("participant")
            headed = {c: Heading(player="" if player else c.text) for c in answers}
            description = f"the words in {word}, and a column for each person's answers"
            return Layout("wide", description, word, player=player, headed=headed)
        return self._wide(answers)

    def _could_be_long(self, answers: Column) -> bool:
        """Or else it is a form with one question."""
        has_others = self._text_columns([answers]) or self._numbers([answers])
        return bool(has_others) and not (self._options.question or is_question(answers.text))

    def _long(self, word: Column | None, response: Column) -> Layout:
        if not response.is_numeric and self._is_card(response.heading, plainly=True):
            raise CannotImport(
                f"Line {self._grid.header_line} holds an answer, {response}, and not headings. "
                "Add a first line such as participant,word,response."
            )
        numbers = self._numbers([response])
        if not word and numbers and not self._text_columns([response]):
            words = self._words_of([c for c in numbers if c.key not in TOTALS])
            description = f"a table with the cards in {response} and a column for each word"
            player = self._headed("participant")
            return Layout("table", description, response=response, player=player, headed=words)
        word = word or self._word_column(besides=[response])
        number = self._headed("number", "count", "rating", among=numbers)
        counts = [column for column in numbers if column.mentions("count")]
        if not number and len(counts) == 1 and not self._player():
            number = counts[0]
        description = f"a row for each answer, with the word in {word} and the card in {response}"
        player = self._headed("participant") if number else self._player()
        layout = Layout("long", description, word, response, player, number)
        if not number and not player and numbers and len(word.values) < word.values.total():
            layout.warnings.append(
                f"Each row counts once. If {numbers[0]} holds counts or ratings, add --number."
            )
        return layout

    def _wide(self, answers: Sequence[Column]) -> Layout:
        if not self._options.question:
            answers = self._with_their_like(answers)
        headed = self._words_of(answers)
        source = "a Qualtrics export" if self._grid.is_qualtrics else "a form's responses"
        description = f"{source}, with a row for each person and a column for each word"
        layout = Layout("wide", description, player=self._player(answers), headed=headed)
        if others := [column.text for column in answers if column not in headed]:
            layout.warnings.append(
                f"Left out, as they are put differently from the other questions: "
                f"{listed(others)}. To choose the questions, use --question."
            )
        return layout

    def _with_their_like(self, answers: Sequence[Column]) -> list[Column]:
        """Also the questions whose answers are mostly unknown, so that none is lost unseen."""
        known = set(answers)
        openings = {c.text[:_OPENING].lower() for c in answers if len(c.text) > _OPENING}
        grids = {*map(_grid_of, answers)} - {""}
        return [
            column
            for column in self._free
            if column in known
            or (_grid_of(column) in grids and not column.is_numeric)
            or (
                not (column.is_numeric or _is_personal(column) or column.is_headed(*HEADINGS))
                and (
                    column.text[:_OPENING].lower() in openings
                    or self._share_of_cards(column, True) > 0.2
                )
            )
        ]

    def _words_of(self, columns: Sequence[Column]) -> dict[Column, Heading]:
        titles = [self._title(column) or "" for column in columns]
        if len(set(titles)) == 1 < len(titles) and self._grid.is_qualtrics:
            titles = [column.heading for column in columns]
        words = titles if self._options.question else words_in(titles)
        headed = {c: Heading(word) for c, word in zip(columns, words, strict=True) if word}
        unclear = [h.word for h in headed.values() if is_question(h.word)]
        if unclear and not self._options.question:
            raise CannotImport(
                f"Cannot tell the word in {listed(unclear, 3)}. Give the question with {{}} for "
                "the word, as in --question 'What colour is {}?', or --ignore that column."
            )
        if not headed or all(QUESTION_ID.fullmatch(h.word) for h in headed.values()):
            raise CannotImport(
                f"The headings on line {self._grid.header_line} do not say the words: "
                f"{listed(titles, 3)}. Put the words there, or name their line with --header."
            )
        return headed

    def _headed(self, *roles: str, among: Sequence[Column] | None = None) -> Column | None:
        """The column given for the first role, or else the one with the likeliest heading."""
        if roles[0] in self._given:
            return self._given[roles[0]]
        for name in (name for role in roles for name in HEADINGS.get(role, ())):
            for column in self._free if among is None else among:
                if column.key == name and column.values:
                    return column
        return None

    def _player(self, besides: Sequence[Column] = ()) -> Column | None:
        return self._headed("participant", "id", among=[c for c in self._free if c not in besides])

    def _word_column(self, besides: Sequence[Column], before: Column | None = None) -> Column:
        columns = self._text_columns(besides)
        columns = [c for c in columns if before and c.at < before.at] or columns
        columns = columns or [c for c in self._free if c.is_headed("id") and not c.is_numeric]
        if len(columns) != 1:
            guesses = f"could be in {' or '.join(map(str, columns))}" if columns else "are missing"
            raise CannotImport(f"The words {guesses}. Name their column with --word.")
        return columns[0]

    def _text_columns(self, besides: Sequence[Column]) -> list[Column]:
        """Those that could hold the words."""
        return [
            column
            for column in self._free
            if column not in besides
            and not column.is_numeric
            and not column.is_headed("participant", "id", "bookkeeping", "background", "language")
            and not all(_ID.fullmatch(cell.strip()) for cell in column.values)
        ]

    def _numbers(self, besides: Sequence[Column]) -> list[Column]:
        return [
            column
            for column in self._free
            if column.is_numeric
            and column.heading
            and column not in besides
            and not column.is_headed("participant", "id", "bookkeeping")
        ]

    def _title(self, column: Column) -> str | None:
        question = self._options.question
        return matching(question, column.text) if question else column.text

    def _card_heading(self, column: Column, plainly: bool) -> tuple[str, str] | None:
        """The rest of the heading, and the part of it that names a card."""
        title = self._title(column) or ""
        for found in filter(None, (pattern.fullmatch(title) for pattern in _CARD_IN_HEADING)):
            if self._is_card(found["card"], plainly):
                return found["stem"], found["card"]
        return None

    def _holds_answers(self, column: Column, plainly: bool) -> bool:
        if self._options.question:
            return self._title(column) is not None
        is_coded = column.is_numeric and column.is_headed(*HEADINGS.keys() - {"response"})
        if is_coded or (column.is_headed("hand") and self._has_lists(column)):
            return False
        if _is_personal(column):
            return False
        is_an_id = column.is_headed("participant", "id")
        return self._share_of_cards(column, plainly or is_an_id) >= 0.5

    def _has_lists(self, column: Column) -> bool:
        return all(re.search("[|,;]", cell) for cell in column.values)

    def _is_one_of_many_words(self, column: Column) -> bool:
        """A study can ask for the colour of "object" or "emotion"."""
        of_cards = [c for c in self._free if self._share_of_cards(c, plainly=True) > 0.8]
        return column in of_cards and (len(of_cards) > 3 or not self._headed("response"))

    def _share_of_cards(self, column: Column, plainly: bool) -> float:
        cards = sum(n for cell, n in column.values.items() if self._is_card(cell, plainly))
        return cards / max(column.values.total(), 1)

    def _is_card(self, text: str, plainly: bool) -> bool:
        meaning = self._meaning(text)
        if not (meaning and meaning.cards):
            return False
        # Six digits are more likely an id or a count than a colour without its #.
        if meaning.how == "colour" and plain(text) == text and text.isdigit():
            return not plainly and text.startswith("0")
        return meaning.is_plainly_a_card or not plainly

    def _no_answers(self) -> CannotImport:
        columns = [c for c in self._free if not c.is_headed("participant", "id", "bookkeeping")]
        if 2 * sum(column.is_numeric for column in columns) > len(columns):
            advice = (
                "If the numbers are codes for answers, export the answers' text, or give each "
                "code's card, as in --map 1=red. If the headings stand for cards, --map those."
            )
        else:
            advice = (
                "Name the columns with --word and --response, say what the answers mean with "
                "--map, or give your own --deck."
            )
        headings = listed([column.text for column in self._grid.columns])
        return CannotImport(
            f"No cards were found under or among the headings on line {self._grid.header_line} "
            f"({headings}). {advice}"
        )


def _is_personal(column: Column) -> bool:
    return bool(_ABOUT_THE_PERSON.search(column.text))


def _grid_of(column: Column) -> str:
    """The question that a grid's rows share, as in `Pick a colour [banana]`."""
    return column.text.rpartition(" [")[0] or column.text.rpartition(" - ")[0]
