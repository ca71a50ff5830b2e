"""What a researcher decides about a survey. It never changes once the survey exists."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, urlsplit

from matchme.game.cards import Deck
from matchme.game.text import clean_text
from matchme.surveys.errors import InvalidSurvey

Instruction = Literal["own", "others"]
"""Pick "what comes to mind", or "what others will pick"."""

WORDS_EACH = 100
MAX_WORDS_EACH = 2_000
MAX_CONSENT_LENGTH = 20_000
ID_PARAMETERS = ("participant", "PROLIFIC_PID", "workerId", "participantId")
"""Where a link may carry the participant's id: ours, Prolific's, MTurk's and Connect's."""

_PARAMETER = re.compile(r"[\w.-]{1,64}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    hand: tuple[str, ...] | None = None
    """None is the survey's hand."""


@dataclass(frozen=True, slots=True)
class CardWording:
    id: str
    name: str
    looks: str


@dataclass(frozen=True, slots=True)
class Design:
    deck: str
    language: str
    """That of the words."""
    cards: dict[str, tuple[CardWording, ...]]
    """By language. They are kept here so that a survey needs no deck folder once it exists."""
    hand: tuple[str, ...]
    words: int
    words_each: int
    instruction: Instruction
    title: str | None
    consent: str | None
    id_parameter: str | None
    """If set, nobody takes part without an id."""
    completion_url: str | None

    def completion_url_for(self, participant: str | None) -> str | None:
        if self.completion_url is None:
            return None
        return self.completion_url.replace("{participant}", quote(participant or "", safe=""))


def design_survey(
    deck: Deck,
    translations: Sequence[Deck],
    words: Sequence[Word],
    *,
    hand: Sequence[str] | None = None,
    words_each: int | None = None,
    instruction: Instruction = "own",
    title: str | None = None,
    consent: str | None = None,
    id_parameter: str | None = None,
    completion_url: str | None = None,
) -> Design:
    """Takes everything as typed, and raises a `Refusal` for what is wrong with it."""
    if words_each is not None and not 1 <= words_each <= MAX_WORDS_EACH:
        raise InvalidSurvey(f"Give each participant 1 to {MAX_WORDS_EACH:,} words.")
    if consent is not None and not 0 < len(consent.strip()) <= MAX_CONSENT_LENGTH:
        raise InvalidSurvey(f"The consent text needs 1 to {MAX_CONSENT_LENGTH:,} characters.")
    if id_parameter is not None and not _PARAMETER.fullmatch(id_parameter):
        raise InvalidSurvey("Name the link's parameter alone, such as PROLIFIC_PID.")
    if completion_url is not None and not _is_web_address(completion_url):
        raise InvalidSurvey("The completion link must be a whole https:// or http:// address.")
    return Design(
        deck=deck.id,
        language=deck.language.id,
        cards={
            edition.language.id: tuple(CardWording(c.id, c.name, c.looks) for c in edition.cards)
            for edition in (deck, *translations)
        },
        hand=deck.card_ids if hand is None else stated_hand(deck, hand),
        words=len(words),
        words_each=min(words_each or WORDS_EACH, len(words)),
        instruction=instruction,
        title=None if title is None else clean_text(title, "title"),
        consent=consent and consent.strip(),
        id_parameter=id_parameter,
        completion_url=completion_url,
    )


def stated_hand(deck: Deck, names: Sequence[str]) -> tuple[str, ...]:
    hand = deck.hand(name.strip() for name in names if name.strip())
    if len(hand) < 2:
        raise InvalidSurvey("A hand needs at least two cards to choose from.")
    return hand


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and text.isprintable()
