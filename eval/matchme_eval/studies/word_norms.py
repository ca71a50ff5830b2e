"""Word norms: people listed a word's features freely, and some of the features are shapes."""

from collections import Counter

from matchme_eval.studies.study import Files, Study, StudyLog, StudyPick, csv_rows

_FILE = "top to final.csv"
_FEATURES = {
    "circle": ("circle", "circular", "round"),
    "square": ("square", "rectangle", "rectangular"),
    "drop": ("drop",),
    "star": ("star", "stars"),
    "ellipse": ("ellipse", "oval"),
    "heart": ("heart",),
    "triangle": ("triangle", "triangular"),
}
_FEWEST_MENTIONS = 4


def _picks(files: Files) -> list[StudyPick]:
    """Each mention of a shape counts as one pick."""
    card_of = {feature: card for card, features in _FEATURES.items() for feature in features}
    mentions: Counter[tuple[str, str]] = Counter()
    totals: Counter[str] = Counter()
    for row in csv_rows(files[_FILE]):
        if row["feature"] in card_of and row["cue"] not in card_of:
            mentions[row["cue"], card_of[row["feature"]]] += int(row["frequency_feature"])
            totals[row["cue"]] += int(row["frequency_feature"])
    return [
        StudyPick(word, card, count)
        for (word, card), count in mentions.items()
        if totals[word] >= _FEWEST_MENTIONS
    ]


WORD_NORMS = Study(
    name="word-norms",
    authors="Buchanan, Valentine and Maxwell 2019",
    licence="GPL-3.0",
    repository="doomlab/Word-Norms-2",
    commit="ad7a771d00b5b1030c168958a28d74fc51d3e9e5",
    folder="3 parsed/",
    sha256={_FILE: "18b309e50d19287ffc8fb9fc788fc5371a6450dc0fb420ac7a610540ded6de03"},
    logs=[StudyLog("shapes-buchanan", "shape", "en", list(_FEATURES), _picks)],
    caveat="Nobody in it chose among shapes: it covers 7 of the 16 cards, and its ceiling is "
    "inflated.",
)
