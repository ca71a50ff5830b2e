"""Making, finding and closing a survey. Each function runs in the caller's transaction."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import TypeAdapter

from matchme.game.cards import Deck
from matchme.game.errors import UnknownCard
from matchme.surveys.design import Design, Word
from matchme.surveys.errors import UnknownSurvey
from matchme.tables.picklog import HAND_SEPARATOR
from matchme.tables.storage.schema import survey_pictures, survey_words, surveys

_DESIGN = TypeAdapter(Design)

_IS_THIS = surveys.c.id == sa.bindparam("survey")
_FIND = sa.select(surveys).where(_IS_THIS)
# A write, since that is what takes SQLite's lock.
_LOCK = surveys.update().where(_IS_THIS).values(closed_at=surveys.c.closed_at).returning(surveys)


@dataclass(frozen=True, slots=True)
class Survey:
    id: str
    created_at: float
    closed_at: float | None
    design: Design

    @property
    def is_open(self) -> bool:
        return self.closed_at is None


def create_survey(db: sa.Connection, design: Design, deck: Deck, words: Sequence[Word]) -> str:
    survey_id = secrets.token_hex(8)
    stored = _DESIGN.dump_json(design).decode()
    db.execute(surveys.insert().values(id=survey_id, created_at=time.time(), design=stored))
    db.execute(
        survey_pictures.insert().values(survey_id=survey_id),
        [{"card": card.id, "svg": card.picture} for card in deck.cards],
    )
    db.execute(
        survey_words.insert().values(survey_id=survey_id, answers=0, reserved=0),
        [
            {"number": n, "word": word.text, "hand": word.hand and HAND_SEPARATOR.join(word.hand)}
            for n, word in enumerate(words)
        ],
    )
    return survey_id


def find_survey(db: sa.Connection, survey_id: str, lock: bool = False) -> Survey:
    """With `lock`, every other change to this survey waits until the transaction ends."""
    if survey_id.isascii() and survey_id.isalnum():
        for row in db.execute(_LOCK if lock else _FIND, {"survey": survey_id}).all():
            return Survey(row.id, row.created_at, row.closed_at, _DESIGN.validate_json(row.design))
    raise UnknownSurvey


def survey_ids(db: sa.Connection) -> Sequence[str]:
    """Oldest first."""
    return db.scalars(sa.select(surveys.c.id).order_by(surveys.c.created_at)).all()


def close_survey(db: sa.Connection, survey_id: str) -> None:
    if find_survey(db, survey_id, lock=True).is_open:
        db.execute(surveys.update().where(surveys.c.id == survey_id).values(closed_at=time.time()))


def picture_of(db: sa.Connection, survey_id: str, card: str) -> str:
    design = find_survey(db, survey_id).design
    if card not in (wording.id for wording in design.cards[design.language]):
        raise UnknownCard(f"This survey has no card {card[:40]!r}.", card=card[:40])
    this = (survey_pictures.c.survey_id == survey_id) & (survey_pictures.c.card == card)
    return str(db.scalar(sa.select(survey_pictures.c.svg).where(this)))
