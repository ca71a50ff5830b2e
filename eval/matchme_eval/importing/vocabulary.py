"""The words that studies use for columns and answers, from `vocabulary.toml`."""

import re
import tomllib
from pathlib import Path

from matchme.game.text import fold, unaccented

_WRITTEN = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
_NOT_LETTERS = re.compile(r"[\W_]+")


def plain(text: str) -> str:
    """Equal for "Participant ID" and "participant_id". Text of symbols alone keeps them."""
    folded = unaccented(fold(text))
    return _NOT_LETTERS.sub("", folded) or folded


HEADINGS = {role: [*map(plain, names)] for role, names in _WRITTEN["headings"].items()}
CARD_BY_NAME = {plain(name): card for card, names in _WRITTEN["names"].items() for name in names}
SHADES = {*map(plain, _WRITTEN["shades"])}
PALE = {*_WRITTEN["pale"]}
LEAD_INS = {*_WRITTEN["lead_ins"]}
TOTALS = {*map(plain, _WRITTEN["totals"])}
_NO_ANSWER = {*map(plain, _WRITTEN["no_answer"])}
# Dashes and the like, and the codes that statistics packages give a missing value.
_GAP = re.compile(r"[-–—.?_*/\s]*|-99+")


def is_no_answer(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell.strip())) or plain(cell) in _NO_ANSWER
