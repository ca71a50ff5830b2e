"""Reading a deck from its folder. `docs/decks.md` describes the files."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypeVar, get_args

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from matchme.decks.pictures import drawn_picture, emoji_picture, plain_picture
from matchme.game.cards import Card, ClueMode, Deck, Side, Special, Subject, Topic, card_id_for
from matchme.game.errors import InvalidDeck, InvalidText
from matchme.game.language import Language
from matchme.game.options import TURNS
from matchme.game.text import clean_text
from matchme.languages import DEFAULT_LANGUAGE

SHIPPED = Path(__file__).resolve().parent
DECK_FILE = "deck.toml"
MAX_CARDS = 64

_LENDS_SUBJECTS = SHIPPED / "color"
_SUBJECT_FILES: dict[Side, str] = {"regular": "subjects.txt", "hard": "subjects-hard.txt"}
_MARKED_TOPIC = re.compile(r"(?P<text>.*?) *\{(?P<special>\w+)\}")
# Cells pasted from a spreadsheet have tabs between them.
_SEPARATOR = re.compile(r"\s*[|｜]\s*|\t")
_INK = "#27336b"


def _as_hex(color: str) -> str:
    """Takes any colour that CSS does."""
    if re.fullmatch("#[0-9a-fA-F]{6}", color):
        return color.lower()
    from coloraide import Color

    return Color(color).convert("srgb").to_string(hex=True, alpha=False)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, defer_build=True)


class _Face(_Table):
    name: str
    id: str = Field("", pattern=r"^\w*$")
    color: Annotated[str, AfterValidator(_as_hex)] = Field(
        "", validation_alias=AliasChoices("color", "colour")
    )
    emoji: str = Field("", max_length=16)
    picture: str = ""
    glyph: str = ""
    looks: str = ""


class _DeckFile(_Table):
    id: str = Field("", pattern="^[a-z0-9_-]{0,32}$")
    noun: str = ""
    plural: str = ""
    levels: int | None = Field(None, ge=1, le=9)
    clue_mode: ClueMode = "think"
    cards: list[_Face] = Field(min_length=TURNS, max_length=MAX_CARDS)


class _Wording(_Table):
    name: str = ""
    looks: str = ""
    aliases: tuple[str, ...] = ()
    named_by: str = ""


class _CardsFile(_Table):
    noun: str = ""
    plural: str = ""
    allowed: str = ""
    cards: dict[str, _Wording] = {}


Parsed = TypeVar("Parsed", bound=_Table)


def read_deck(folder: Path, language: Language) -> Deck:
    """Raises `InvalidDeck`, naming the file. What a language lacks is taken from the default."""
    described = _read_toml(folder / DECK_FILE, _DeckFile)
    wording_path = folder / language.id / "cards.toml"
    wording = _read_toml(wording_path, _CardsFile) if wording_path.exists() else _CardsFile()
    try:
        cards = [_card(folder, face, wording, language) for face in described.cards]
        named = wording if wording.noun else described
        noun = clean_text(named.noun or language.card_noun, "noun")
        plural = clean_text(named.plural or noun + "".join(language.plural_endings[:1]), "plural")
        allowed = _pattern(wording.allowed)
    except (InvalidText, re.error) as error:
        raise InvalidDeck(f"{folder}: {error}") from None
    _check_ids(folder, cards, wording_path, wording)
    home = next(
        place
        for place in (
            folder / language.id,
            folder / DEFAULT_LANGUAGE,
            folder,
            _LENDS_SUBJECTS / language.id,
            _LENDS_SUBJECTS / DEFAULT_LANGUAGE,
        )
        if (place / _SUBJECT_FILES["regular"]).exists()
    )
    subjects = {
        side: _read_subjects(home / name)
        for side, name in _SUBJECT_FILES.items()
        if (home / name).exists()
    }
    select = home / "subjects-select.txt"
    return Deck(
        id=described.id or card_id_for(folder.name),
        language=language,
        noun=noun,
        cards=tuple(cards),
        levels=described.levels or max(len(subject.topics) for subject in subjects["regular"]),
        clue_mode=described.clue_mode,
        subjects=subjects,
        select_subjects=_read_subjects(select) if select.exists() else (),
        allowed=allowed,
        plural=plural,
    )


def _card(folder: Path, face: _Face, wordings: _CardsFile, language: Language) -> Card:
    card_id = face.id or card_id_for(face.name)
    wording = wordings.cards.get(card_id) or _Wording()
    name = clean_text(wording.name or face.name, "card's name")
    looks = clean_text(wording.looks or face.looks or name.lower(), "card's description")
    glyph = face.glyph or face.emoji or ("▪" if face.picture and not face.color else "")
    if face.picture:
        picture = drawn_picture(
            folder / face.picture, _read_text(folder / face.picture), name, looks
        )
    elif face.emoji:
        picture = emoji_picture(face.emoji, name, looks)
    elif face.color:
        picture = plain_picture(face.color, name, looks)
    else:
        raise InvalidDeck(f"{folder / DECK_FILE}: give {name} a color, an emoji or a picture.")
    return Card(
        id=card_id,
        name=name,
        looks=looks,
        glyph=glyph and clean_text(glyph, "glyph"),
        ink=face.color or _INK,
        picture=picture,
        named_by=_pattern(wording.named_by) or _naming(name, language),
        aliases=(face.name, *wording.aliases),
    )


def _check_ids(folder: Path, cards: Sequence[Card], path: Path, wording: _CardsFile) -> None:
    ids = Counter(card.id for card in cards)
    for card in cards:
        if not card.id or ids[card.id] > 1:
            raise InvalidDeck(f"{folder / DECK_FILE}: give {card.name} an `id` of its own.")
    if strangers := wording.cards.keys() - ids.keys():
        raise InvalidDeck(f"{path}: the deck has no card {', '.join(sorted(strangers))}.")


def _pattern(lines: str) -> str:
    """A long pattern may be wrapped. Raises `re.error`."""
    pattern = "".join(line.strip() for line in lines.splitlines())
    # It will be one group of the ban, where it must not match every clue.
    if re.compile(f"(?:{pattern})").fullmatch("") and pattern:
        raise re.error(f"the pattern {pattern[:40]!r} matches an empty word")
    return pattern


def _naming(name: str, language: Language) -> str:
    """The pattern for a card's name and its plural."""
    words = " ?".join(map(re.escape, language.words(name)))
    return f"{words}(?:{'|'.join(language.plural_endings)})?" if words else "(?!)"


def _read_subjects(path: Path) -> tuple[Subject, ...]:
    subjects: list[Subject] = []
    for number, line in enumerate(_read_text(path).splitlines(), 1):
        cells = _SEPARATOR.sub("|", line).strip(" |\u3000").split("|")
        if cells[0].startswith(("#", "```")) or not "".join(cells).strip(" -=:"):
            continue
        try:
            if len(cells) == 1 and len(re.findall("[,;、]", line)) > 1:
                raise InvalidDeck("Put a | between the genre and each topic.")
            genre, *topics = (clean_text(cell, "topic") for cell in cells)
            subjects.append(
                Subject(len(subjects) + 1, genre, tuple(map(_topic, topics or [genre])))
            )
        except (InvalidText, InvalidDeck) as error:
            raise InvalidDeck(f"{path}, line {number}: {error}") from None
    if not subjects:
        raise InvalidDeck(f"{path} has no subject card.")
    return tuple(subjects)


def _topic(cell: str) -> Topic:
    marked = _MARKED_TOPIC.fullmatch(cell)
    if marked is None:
        return Topic(cell)
    for special in get_args(Special):
        if marked["special"] == special:
            return Topic(marked["text"], special)
    raise InvalidDeck(f"A special topic is marked with one of {', '.join(get_args(Special))}.")


def _read_toml(path: Path, model: type[Parsed]) -> Parsed:
    try:
        return model.model_validate(tomllib.loads(_read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise InvalidDeck(f"{path}: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(step + 1 if isinstance(step, int) else step) for step in first["loc"])
        raise InvalidDeck(f"{path}: {place}: {first['msg']}.") from None


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise InvalidDeck(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise InvalidDeck(f"{path}: save it as UTF-8.") from None
