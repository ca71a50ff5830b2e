"""CoDa: people rated how often an object has each of 11 colours."""

import json
from collections import Counter

from matchme_eval.studies.study import Files, Study, StudyLog, StudyPick

_COLOURS = "red orange yellow green blue purple pink brown black gray white".split()  # noqa: SIM905
_WIDEST_TIE = 3
_FEWEST_RATERS = 3


def _picks(files: Files) -> list[StudyPick]:
    """A rater's top colour is their pick. A narrow tie splits it; a wide one is no opinion."""
    objects = map(json.loads, files["objects.jsonl"].splitlines())
    words = {entry["class_id"]: entry["ngram"] for entry in objects}
    picks: list[StudyPick] = []
    raters: Counter[str] = Counter()
    for rating in map(json.loads, files["annotations.jsonl"].splitlines()):
        if not rating["included"] or rating["class_id"] not in words:
            continue
        word, highest = words[rating["class_id"]], max(rating[colour] for colour in _COLOURS)
        top = [colour for colour in _COLOURS if rating[colour] == highest]
        if len(top) <= _WIDEST_TIE:
            raters[word] += 1
            weight, rater = round(1 / len(top), 4), f"p{rating['worker_id']}"
            picks += [StudyPick(word, colour, weight, rater) for colour in top]
    return [pick for pick in picks if raters[pick.word] >= _FEWEST_RATERS]


CODA = Study(
    name="coda",
    authors="Paik, Aroca-Ouellette, Roncone and Kann 2021",
    licence="Apache-2.0",
    repository="nala-cub/coda",
    commit="581608cfc4d9b485182c6f5f40dd2ab7540cec66",
    folder="projects/coda/data/coda/",
    sha256={
        "annotations.jsonl": "3cf9c4e85264712a907cf3a2947bf34a0016483b980e11c8cef5eec3a1aa5bd0",
        "objects.jsonl": "0b36761456f6c84eebd539b2ef3643373790c6544235d81855554ed4778ca8fa",
    },
    logs=[StudyLog("objects-coda", "color", "en", _COLOURS, _picks)],
)
