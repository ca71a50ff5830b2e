"""What a researcher gets back: a survey's progress, and its answers as a pick log."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

import sqlalchemy as sa

from matchme.surveys.storage import find_survey
from matchme.surveys.taking_part import card_order
from matchme.tables.picklog import HAND_SEPARATOR, Row
from matchme.tables.storage.schema import picks
from matchme.tables.storage.schema import survey_participants as participants
from matchme.tables.storage.schema import survey_words as words

COLUMNS = (
    *("deck", "word", "pick", "hand", "player", "game", "turn", "language", "time", "origin"),
    *("keyed", "participant", "instruction", "position", "seconds", "consented"),
)


@dataclass(frozen=True, slots=True)
class Progress:
    survey_id: str
    title: str | None
    open: bool
    words: int
    words_each: int
    participants: int
    finished: int
    answers: int
    fewest_answers: int
    """For one word."""
    most_answers: int
    median_minutes: float | None
    """From consent to the last answer, of those who finished."""


def progress_of(db: sa.Connection, survey_id: str) -> Progress:
    survey = find_survey(db, survey_id)
    duration = participants.c.finished_at - participants.c.consented_at
    durations = db.scalars(sa.select(duration).where(participants.c.survey_id == survey.id)).all()
    finished = [seconds for seconds in durations if seconds is not None]
    answers = db.scalars(sa.select(words.c.answers).where(words.c.survey_id == survey.id)).all()
    return Progress(
        survey_id=survey.id,
        title=survey.design.title,
        open=survey.is_open,
        words=survey.design.words,
        words_each=survey.design.words_each,
        participants=len(durations),
        finished=len(finished),
        answers=sum(answers),
        fewest_answers=min(answers),
        most_answers=max(answers),
        median_minutes=round(statistics.median(finished) / 60, 1) if finished else None,
    )


def answer_rows(db: sa.Connection, survey_id: str, finished_only: bool = False) -> Iterator[Row]:
    """Oldest first, with `COLUMNS`."""
    survey = find_survey(db, survey_id)
    is_author = (participants.c.survey_id == survey.id) & (participants.c.player == picks.c.player)
    query = (
        sa.select(
            *picks.c["word", "pick", "hand", "player", "turn", "saved_at", "keyed", "seconds"],
            *participants.c["participant", "consented_at"],
        )
        .join_from(picks, participants, is_author)
        .where(picks.c.game == survey.id)
        .order_by(picks.c.serial)
        .execution_options(yield_per=1000)
    )
    if finished_only:
        query = query.where(participants.c.finished_at.is_not(None))
    design = survey.design
    for word, pick, hand, player, turn, at, keyed, seconds, name, consented in db.execute(query):
        yield {
            "deck": design.deck,
            "word": word,
            "pick": pick,
            "hand": hand,
            "player": player,
            "game": survey.id,
            "turn": turn,
            "language": design.language,
            "time": _iso_time(at),
            "origin": "survey",
            "keyed": keyed,
            "participant": name,
            "instruction": design.instruction,
            "position": _shown(player, hand).index(pick) + 1,
            "seconds": seconds,
            "consented": _iso_time(consented),
        }


@lru_cache(4096)
def _shown(player: str, hand: str) -> list[str]:
    return card_order(player, hand.split(HAND_SEPARATOR))


@lru_cache(4096)
def _iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
