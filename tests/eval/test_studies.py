"""Made-up studies in the authors' layouts, and the real ones where they are at hand.

Those are looked for in `shared/studies` beside the checkout, or in MATCHME_TEST_STUDIES. A folder
`picks` beside them may hold logs that were made from them independently.
"""

import csv
import hashlib
import io
import json
import os
import threading
from collections import Counter
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import pytest

from matchme_eval import studies
from tests.decks import COLOR
from tests.needs import missing

REAL = Path(
    os.environ.get("MATCHME_TEST_STUDIES") or Path(__file__).parents[3] / "shared/studies"
).resolve()
# Words, ceiling, and a floor on the agreement of the lexicon alone.
ON_THE_REAL_STUDIES = {
    "objects-coda": (495, 0.690, 0.55),
    "party-hues-en": (98, 0.739, 0.65),
    "party-hues-es": (100, 0.738, 0.63),
    "shapes-buchanan": (73, 0.970, 0.72),
}


def workbook(*words):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [("id", "palabra"), *enumerate(words, 1), (None, None)]:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def json_lines(rows):
    return "\n".join(map(json.dumps, rows)).encode()


def rating(thing, worker, included=True, **colours):
    ratings = dict.fromkeys(COLOR.card_ids, 0) | colours
    return {"class_id": thing, "worker_id": worker, "included": included, **ratings}


FILES = {
    "objects.jsonl": json_lines({"class_id": w, "ngram": w} for w in ("plum", "lime", "kite")),
    "annotations.jsonl": json_lines(
        [
            rating("plum", 0, purple=5, red=2),
            rating("plum", 1, purple=4, red=4),
            rating("plum", 2, red=3),
            rating("plum", 3),
            rating("plum", 4, included=False, blue=5),
            rating("kite", 0, red=5),
            *(rating("lime", n, green=5) for n in range(3)),
        ]
    ),
    "HC.csv": b"userId,clueId,coordinate\nb,1,A1\nb,1,A2\na,2,A2\n",
    "HC_RGB.csv": b"coordenada_x,coordenada_y,R,G,B\nA,1,220,20,20\nA,2,20,60,220\n",
    "Words_Hues&Clues_Eng.xlsx": workbook("BLOOD", "SEA"),
    "Palabras_Hues&Clues.xlsx": workbook("SANGRE", "MAR"),
    "top to final.csv": b"cue,feature,frequency_feature\n"
    b"coin,round,3\ncoin,circle,2\ncoin,metal,9\nfan,round,1\noval,round,9\n",
}
EXPECTED = {
    "objects-coda": [
        "plum purple 0.5 p1",
        "plum purple 1.0 p0",
        "plum red 0.5 p1",
        "plum red 1.0 p2",
    ],
    "party-hues-en": ["blood red 1 p1", "sea blue 1 p0"],
    "party-hues-es": ["mar blue 1 p0", "sangre red 1 p1"],
    "shapes-buchanan": ["coin circle 5 "],
}


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def cached():
    return {
        path.stem: [
            " ".join(r[c] for c in ("word", "pick", "weight", "player")) for r in rows_of(path)
        ]
        for path in Path("cache").glob("*")
    }


def lay_out(root, read):
    for study in studies.STUDIES:
        folder = root / study.repository / study.commit / study.folder
        folder.mkdir(parents=True)
        for name in study.sha256:
            (folder / name).write_bytes(read(name))
    return root


@pytest.fixture
def mirror(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def made_up(tmp_path, monkeypatch):
    pinned = [
        replace(
            study, sha256={name: hashlib.sha256(FILES[name]).hexdigest() for name in study.sha256}
        )
        for study in studies.STUDIES
    ]
    monkeypatch.setattr(studies, "STUDIES", pinned)
    return lay_out(tmp_path / "site", FILES.get)


def test_fetch_then_run_benchmarks_a_fresh_install(cli, figures, made_up, mirror):
    result = cli("fetch", "--mirror", mirror)
    assert "Paik" in result.stdout and "GPL-3.0" in result.stdout
    assert cached() == EXPECTED
    run = figures("run")
    assert [log["log"] for log in run["logs"]] == list(EXPECTED)
    assert run["means"][1]["logs"] == ["objects-coda", "party-hues-en"]
    assert len(run["credits"]) == 3


def test_fetch_from_a_folder(cli, made_up):
    assert cli("fetch", "--from", made_up).exit_code == 0
    assert cached() == EXPECTED


@pytest.mark.parametrize("option", ["--from", "--mirror"])
def test_a_changed_or_missing_file_costs_only_its_own_study(cli, made_up, mirror, option):
    next(made_up.rglob("HC.csv")).write_bytes(FILES["HC.csv"] + b"c,1,A1\n")
    next(made_up.rglob("objects.jsonl")).unlink()
    result = cli("fetch", option, made_up if option == "--from" else mirror)
    assert result.exit_code == 1
    assert "HC.csv is not the file" in result.stderr and "objects.jsonl" in result.stderr
    assert list(cached()) == ["shapes-buchanan"]
    assert "party-hues-en" in cli("run").stdout.partition("Warning")[2]


def test_a_checkout_with_other_line_ends_is_accepted(cli, made_up):
    for path in [*made_up.rglob("*.csv"), *made_up.rglob("*.jsonl")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("fetch", "--from", made_up).exit_code == 0
    assert cached() == EXPECTED


def test_the_default_teammate_agrees_with_the_people_of_the_real_studies(cli, figures):
    if not REAL.is_dir():
        missing(f"the public studies are not in {REAL}")
    assert cli("fetch", "--from", REAL).exit_code == 0
    logs = {log["log"]: log for log in figures("run")["logs"]}
    for name, (words, ceiling, least_agreement) in ON_THE_REAL_STUDIES.items():
        assert (logs[name]["words"], round(logs[name]["ceiling"], 3)) == (words, ceiling)
        assert logs[name]["teammates"][0]["agreement"] >= least_agreement
    players = figures("fit", "cache/party-hues-en.csv")["checks"][0]
    assert players["fitted_share_of_ceiling"] >= 0.94
    for reference in (path for path in REAL.parent.glob("picks/*.csv") if path.stem in logs):
        ours, theirs = (
            Counter((r["word"], r["pick"], r["player"], float(r["weight"])) for r in rows_of(path))
            for path in (Path("cache", reference.name), reference)
        )
        assert ours.total() == theirs.total()
        # Cells on the border between two colour names can fall either way.
        assert (ours - theirs).total() <= (2 if "hues" in reference.name else 0)
