"""The word in a question's heading, such as `What colour is a banana?` or `Pick one [banana]`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from matchme_eval.importing.options import CannotImport
from matchme_eval.importing.vocabulary import HEADINGS, LEAD_INS, plain

_NUMBERING = re.compile(r"^(Q\d+[.:)_ -]+|\d+[.)] +)(?=\S)|( - Selected Choice| \*)$", re.I)
_MARKED_WORDS = (
    re.compile(r"\[([^\[\]]+)\]$"),
    re.compile(r".[?？.。:)] [-–] (.+)$"),
    re.compile(r"[\"“«「『]([^\"“”«»「」『』]+)[\"”»」』]"),
    re.compile(r"(?<!\w)['‘](.+)['’](?!\w)"),
    re.compile(r"\S [-–] (.+)$"),
    re.compile(r"\S(?:: |：)([^:：?？]+)$"),
)
# A token is a word, or one character of a script without spaces.
_TOKEN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_]+|.")
_ASKS = re.compile(r"[?？:：¿]| \S+ \S+ ")
_TRIMMED = " _:：?？¿.。-–"


def matching(template: str, heading: str) -> str | None:
    """What stands for {} in the heading. Nothing else in a template is special."""
    before, braces, after = " ".join(re.sub(r"\{\w*\}", "{}", template).split()).partition("{}")
    if not braces:
        raise CannotImport("--question needs {} where the word stands: 'What colour is {}?'.")
    found = re.fullmatch(f"{re.escape(before)}(.+){re.escape(after)}", heading, re.I)
    return found[1].strip() if found else None


def words_in(headings: Sequence[str]) -> list[str | None]:
    """Each heading's word. None for one that is not put as most of the others are."""
    headings = [_NUMBERING.sub("", heading) for heading in headings]
    for pattern in _MARKED_WORDS:
        words = [found[1].strip() if (found := pattern.search(h)) else None for h in headings]
        if _are_enough(words):
            return words
    words = _between_shared_parts(headings)
    return words if _are_enough(words) else list(headings)


def is_question(text: str) -> bool:
    return bool(re.search(r"\w.*[?？]$", text))


def _are_enough(words: Sequence[str | None]) -> bool:
    """Most headings must have one, and not all the same, as when they quote an instruction."""
    found = [word for word in words if word]
    return 2 * len(found) > len(words) and (len(found) == 1 or len(set(found)) > 1)


def _between_shared_parts(headings: Sequence[str]) -> list[str | None]:
    tokens = [_TOKEN.findall(heading.lower()) for heading in headings]
    before = _shared_start(tokens)
    after = _shared_start([heading[::-1] for heading in tokens])[::-1]
    start, end = "".join(before), "".join(after)
    # "green apple" and "green tea" share a start that belongs to the words.
    names_a_response = any(plain(token) in HEADINGS["response"] for token in before + after)
    if not (_ASKS.search(start + end) or names_a_response):
        return [None] * len(headings)
    return [
        _without_lead_in(heading[len(start) : len(heading) - len(end)])
        if heading.lower().startswith(start) and heading.lower().endswith(end)
        else None
        for heading in headings
    ]


def _shared_start(tokens: Sequence[list[str]]) -> list[str]:
    """What the headings that begin in the commonest way have in common."""
    [(usual, count)] = Counter(tuple(heading[:3]) for heading in tokens).most_common(1)
    alike = [heading for heading in tokens if tuple(heading[:3]) == usual]
    places = zip(*(alike if 2 * count > len(tokens) > 2 else tokens), strict=False)
    return [same[0] for same in takewhile(lambda at: len(set(at)) == 1 < len(at), places)]


def _without_lead_in(text: str) -> str:
    words = text.strip(_TRIMMED).split(" ")
    # A capital marks a title, as in "The Simpsons", unless the whole heading is in capitals.
    while len(words) > 1 and (words[0].lower() if text.isupper() else words[0]) in LEAD_INS:
        del words[0]
    return " ".join(words)
