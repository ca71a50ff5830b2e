"""A participant's way through a survey. Each function runs in the caller's transaction."""

import json
import random
import re
import secrets
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Self

import sqlalchemy as sa

from matchme.game.errors import CardNotInHand, StepTaken, TooEarly
from matchme.surveys.errors import BadParticipantId, NeedsConsent, SurveyClosed
from matchme.surveys.storage import Survey, find_survey
from matchme.tables.errors import BadToken
from matchme.tables.picklog import HAND_SEPARATOR
from matchme.tables.storage.picks import Pick, add_picks
from matchme.tables.storage.schema import survey_participants as participants
from matchme.tables.storage.schema import survey_words as words

RESERVED_SECONDS = 15 * 60
"""After this long without an answer, a participant's words are offered to others again."""

# It leaves out the braces and brackets of a placeholder that a platform has not filled in, which
# would make everyone the same person.
_PARTICIPANT_ID = re.compile(r"\w[\w .@+:=-]{0,127}")

_IS_THIS_WORD = (words.c.survey_id == sa.bindparam("survey")) & (
    words.c.number == sa.bindparam("word_number")
)
_WORD = sa.select(words.c.word, words.c.hand).where(_IS_THIS_WORD)
_COUNT = (
    words.update()
    .where(_IS_THIS_WORD)
    .values(
        answers=words.c.answers + sa.bindparam("more_answers"),
        reserved=words.c.reserved + sa.bindparam("more_reserved"),
    )
)
_IS_THIS_PERSON = (participants.c.survey_id == sa.bindparam("survey")) & (
    participants.c.player == sa.bindparam("person")
)
_PERSON = sa.select(participants).where(_IS_THIS_PERSON)
_UPDATE_PERSON = participants.update().where(_IS_THIS_PERSON)


@dataclass(frozen=True, slots=True)
class Question:
    number: int
    """From 1."""
    word: str
    hand: list[str]
    """Card ids, in the order in which to show them."""


@dataclass(frozen=True)
class Place:
    """Where one participant stands. `completion_url` comes once `question` is null."""

    answered: int
    total: int
    question: Question | None
    completion_url: str | None


@dataclass(frozen=True)
class Enrolment(Place):
    token: str


@dataclass(slots=True)
class _Person:
    player: str
    participant: str | None
    active_at: float
    reserves_words: bool
    words: list[int]
    cards: list[str]

    @classmethod
    def of(cls, row: sa.Row[Any]) -> Self:
        lists = json.loads(row.words), json.loads(row.cards)
        return cls(row.player, row.participant, row.active_at, row.reserves_words, *lists)

    @property
    def words_ahead(self) -> list[int]:
        return self.words[len(self.cards) :]


def join(
    db: sa.Connection, survey_id: str, participant: str | None, key: str | None, consent: bool
) -> Enrolment:
    """The same id, or without one the same key, is the same person."""
    survey = find_survey(db, survey_id, lock=True)
    participant = _checked_id(survey, participant)
    identity = f"id:{participant}" if participant else f"key:{key or secrets.token_hex(24)}"
    token = _hash(f"{survey.id}:{identity}")
    person = _find(db, survey, token)
    if person is None:
        if not survey.is_open:
            raise SurveyClosed
        if not consent:
            raise NeedsConsent("Taking part needs your consent.")
        person = _enrol(db, survey, token, participant)
    return Enrolment(**vars(_place(db, survey, person)), token=token)


def resume(db: sa.Connection, survey_id: str, token: str) -> Place:
    survey = find_survey(db, survey_id)
    return _place(db, survey, _holder(db, survey, token))


def answer(
    db: sa.Connection, survey_id: str, token: str, number: int, card: str, seconds: float | None
) -> Place:
    """The next place. A repeat changes nothing."""
    survey = find_survey(db, survey_id, lock=True)
    person = _holder(db, survey, token)
    if 0 < number <= len(person.cards):
        if person.cards[number - 1] != card:
            raise StepTaken(f"You have already answered word {number}.", reason="survey")
        return _place(db, survey, person)
    question = _place(db, survey, person).question
    if question is None or question.number != number:
        raise TooEarly("That is not your next word.", reason="survey")
    if card not in question.hand:
        raise CardNotInHand(f"{card[:40]!r} is not on offer.", reason="survey", card=card[:40])
    _record(db, survey, person, question, card, seconds)
    return _place(db, survey, person)


def card_order(player: str, hand: Iterable[str]) -> list[str]:
    """Random, but the same for one person throughout, so that it need not be stored."""
    return sorted(hand, key=lambda card: _hash(f"{player}:{card}"))


def _checked_id(survey: Survey, participant: str | None) -> str | None:
    participant = (participant or "").strip() or None
    if participant is None and survey.design.id_parameter:
        raise BadParticipantId("This link lacks your participant id.", reason="missing")
    if participant and not _PARTICIPANT_ID.fullmatch(participant):
        raise BadParticipantId("The participant id in this link is not valid.", reason="invalid")
    return participant


def _enrol(db: sa.Connection, survey: Survey, token: str, participant: str | None) -> _Person:
    now = time.time()
    _release_abandoned_words(db, survey, now)
    fewest_first = (
        sa.select(words.c.number)
        .where(words.c.survey_id == survey.id)
        .order_by(words.c.answers + words.c.reserved, words.c.answers, sa.func.random())
    )
    chosen = list(db.scalars(fewest_first.limit(survey.design.words_each)))
    random.shuffle(chosen)
    _count(db, survey, reserved=dict.fromkeys(chosen, 1))
    person = _Person(_player(token), participant, now, True, chosen, [])
    db.execute(
        participants.insert().values(
            survey_id=survey.id,
            player=person.player,
            participant=participant,
            consented_at=now,
            active_at=now,
            reserves_words=True,
            words=json.dumps(chosen),
            cards="[]",
        )
    )
    return person


def _release_abandoned_words(db: sa.Connection, survey: Survey, now: float) -> None:
    gone = db.execute(
        participants.update()
        .where(
            participants.c.survey_id == survey.id,
            participants.c.reserves_words == sa.true(),
            participants.c.active_at < now - RESERVED_SECONDS,
        )
        .values(reserves_words=False)
        .returning(participants)
    ).all()
    left = Counter(number for row in gone for number in _Person.of(row).words_ahead)
    _count(db, survey, reserved={number: -times for number, times in left.items()})


def _record(
    db: sa.Connection,
    survey: Survey,
    person: _Person,
    question: Question,
    card: str,
    seconds: float | None,
) -> None:
    now, design = time.time(), survey.design
    pick = Pick(
        saved_at=now,
        origin="survey",
        deck=design.deck,
        language=design.language,
        word=question.word,
        pick=card,
        hand=tuple(c.id for c in design.cards[design.language] if c.id in question.hand),
        player=person.player,
        keyed=True,
        game=survey.id,
        turn=question.number,
        seconds=round(max(0, now - person.active_at) if seconds is None else seconds, 3),
    )
    add_picks(db, [pick])
    _count(db, survey, answers=1, reserved={person.words_ahead[0]: -person.reserves_words})
    person.cards.append(card)
    changes = {
        "cards": json.dumps(person.cards),
        "active_at": now,
        "finished_at": None if person.words_ahead else now,
        "reserves_words": person.reserves_words and bool(person.words_ahead),
    }
    db.execute(_UPDATE_PERSON, {"survey": survey.id, "person": person.player, **changes})


def _count(
    db: sa.Connection, survey: Survey, reserved: Mapping[int, int], answers: int = 0
) -> None:
    """Add to the counts of the words whose numbers are the keys of `reserved`."""
    changes = [
        {"survey": survey.id, "word_number": n, "more_answers": answers, "more_reserved": more}
        for n, more in reserved.items()
    ]
    if changes:
        db.execute(_COUNT, changes)


def _place(db: sa.Connection, survey: Survey, person: _Person) -> Place:
    answered, total = len(person.cards), len(person.words)
    if not person.words_ahead:
        return Place(answered, total, None, survey.design.completion_url_for(person.participant))
    if not survey.is_open:
        raise SurveyClosed
    word = db.execute(_WORD, {"survey": survey.id, "word_number": person.words_ahead[0]}).one()
    hand = word.hand.split(HAND_SEPARATOR) if word.hand else survey.design.hand
    question = Question(answered + 1, word.word, card_order(person.player, hand))
    return Place(answered, total, question, None)


def _holder(db: sa.Connection, survey: Survey, token: str) -> _Person:
    if person := _find(db, survey, token):
        return person
    raise BadToken("That token belongs to nobody in this survey.", reason="survey")


def _find(db: sa.Connection, survey: Survey, token: str) -> _Person | None:
    row = db.execute(_PERSON, {"survey": survey.id, "person": _player(token)}).first()
    return None if row is None else _Person.of(row)


def _player(token: str) -> str:
    return _hash(token)[:24]


def _hash(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:48]
