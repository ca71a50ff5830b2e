"""Hues and Cues: people clicked one of the 480 cells of that game's board for a word."""

from collections import defaultdict
from functools import cache, partial
from pathlib import Path

from matchme.sheets import parse_sheet
from matchme_eval.studies.study import Files, Study, StudyLog, StudyPick, csv_rows
from matchme_eval.studies.xkcd import xkcd_colors

_ENGLISH, _SPANISH = "Words_Hues&Clues_Eng.xlsx", "Palabras_Hues&Clues.xlsx"
_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")
_ALSO_CALLED = {"lavender": "purple", "magenta": "pink"}
_NEIGHBOURS = 7
_SHORTLIST = 80


def _picks(word_list: str, files: Files) -> list[StudyPick]:
    """Each person's first click for a word, whichever language they saw it in."""
    _, *entries = parse_sheet(Path(word_list), files[word_list]).rows()
    words = {int(float(entry[0])): entry[1].lower() for _, entry in entries if entry[0]}
    clicks, card_at = csv_rows(files["HC.csv"]), _board(files["HC_RGB.csv"])
    players = {user: f"p{n}" for n, user in enumerate(sorted({row["userId"] for row in clicks}))}
    first: dict[tuple[str, str], str] = {}
    for row in clicks:
        first.setdefault((words[int(row["clueId"])], players[row["userId"]]), row["coordinate"])
    return [StudyPick(word, card_at[cell], 1, player) for (word, player), cell in first.items()]


@cache
def _board(cells: bytes) -> dict[str, str]:
    """Each cell's basic colour, by a vote of its nearest names in the xkcd colour survey."""
    import numpy as np
    from coloraide import Color

    named = []
    for name, code in xkcd_colors().items():
        noun = name.split()[-1]
        if (card := _ALSO_CALLED.get(noun, noun)) in _COLOURS:
            named.append((card, Color(code).convert("lab-d65")))
    points = np.array([colour.coords() for _, colour in named])

    board = {}
    for row in csv_rows(cells):
        cell = Color("srgb", [int(row[channel]) / 255 for channel in "RGB"]).convert("lab-d65")
        # CIEDE2000 is slow, so plain distance draws up a generous shortlist for it.
        near = np.linalg.norm(points - cell.coords(), axis=1).argsort()[:_SHORTLIST]
        ranked = sorted((cell.delta_e(named[at][1], method="2000"), named[at][0]) for at in near)
        votes: dict[str, float] = defaultdict(float)
        for distance, card in ranked[:_NEIGHBOURS]:
            votes[card] += 1 / (1 + distance)
        board[row["coordenada_x"] + row["coordenada_y"]] = max(votes, key=votes.__getitem__)
    return board


HUES_AND_CUES = Study(
    name="hues-and-cues",
    authors="Alabau-Bosque et al. 2025",
    licence="Apache-2.0",
    repository="Jorgvt/HuesAndCues",
    commit="aa05ac836271e171913e0add881d6c2ba8c30ad7",
    folder="",
    sha256={
        "HC.csv": "165d7cf42188cdab27685caf72d3920b8b2ea938e8de43835a418ea920c377fc",
        "HC_RGB.csv": "e18dcbd86a56276caedd8b93870e146b4fa83acae7de1b238fee7ff859708fe1",
        _SPANISH: "4869a3321557a0aec1c4ac713f4f0dd3d4a809f123c79837dec1545b689f03e8",
        _ENGLISH: "4dc1e396b66387cb5bde37d198ded416adbc7f9d03559e2aa33fd9fb6da4ac8a",
    },
    logs=[
        StudyLog("party-hues-en", "color", "en", _COLOURS, partial(_picks, _ENGLISH)),
        StudyLog("party-hues-es", "color", "es", _COLOURS, partial(_picks, _SPANISH)),
    ],
    caveat="Both hold the same picks, 94% of them made in Spanish.",
)
