"""From the authors' files to pick logs in the user's cache."""

import hashlib
import os
from collections.abc import Callable, Iterable
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from platformdirs import user_cache_path

from matchme.decks import load_deck
from matchme.tables.picklog import HAND_SEPARATOR, replacing, write_rows
from matchme_eval.errors import StudyUnavailable
from matchme_eval.logs.picks import Log
from matchme_eval.studies import STUDIES
from matchme_eval.studies.study import Files, Study, StudyLog

GITHUB = "https://raw.githubusercontent.com"
_COLUMNS = ("deck", "word", "pick", "hand", "weight", "player", "language")
_MOST_BYTES = 16 << 20
_SECONDS = 30

Source = Callable[[Study, str], bytes]
"""Gives the study's file of that name, with its hash checked."""


def log_path(log: StudyLog) -> Path:
    folder = os.environ.get("MATCHME_STUDIES") or user_cache_path("matchme") / "studies"
    return Path(folder) / f"{log.name}.csv"


def fetched_logs() -> tuple[list[Path], list[str]]:
    """The logs in the cache, and a warning for any that is not."""
    paths = [log_path(log) for study in STUDIES for log in study.logs]
    if not (found := [path for path in paths if path.is_file()]):
        raise StudyUnavailable("Name a pick log, or get the public ones with: matchme-eval fetch")
    absent = [path.stem for path in paths if path not in found]
    return found, [f"{name} is left out, since it has not been fetched." for name in absent]


def credits_for(logs: Iterable[Log]) -> list[str]:
    names = {name for log in logs for name in (log.name, log.path and log.path.stem)}
    return [study.credit for study in STUDIES if any(log.name in names for log in study.logs)]


def from_server(base: str) -> Source:
    """`base` serves files at /OWNER/REPOSITORY/COMMIT/PATH, as GitHub does."""

    def download(study: Study, name: str) -> bytes:
        url = f"{base.rstrip('/')}/{study.repository}/{study.commit}/{quote(study.folder + name)}"
        try:
            with urlopen(url, timeout=_SECONDS) as response:
                data: bytes = response.read(_MOST_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            raise StudyUnavailable(
                f"Could not download {url} ({error}). With the files at hand, use --from DIR."
            ) from None
        return _checked(study, name, url, [data])

    return download


def from_folder(folder: Path) -> Source:
    """Files are found by name at any depth, so clones of the repositories will do."""

    def read(study: Study, name: str) -> bytes:
        if not (paths := [path for path in sorted(folder.rglob(name)) if path.is_file()]):
            raise StudyUnavailable(f"There is no file named {name} under {folder}.")
        return _checked(study, name, str(paths[0]), map(Path.read_bytes, paths))

    return read


def _checked(study: Study, name: str, place: str, candidates: Iterable[bytes]) -> bytes:
    for data in candidates:
        # Git may have changed the line ends on checkout, either way.
        unix = data.replace(b"\r\n", b"\n")
        for original in (data, unix, unix.replace(b"\n", b"\r\n")):
            if hashlib.sha256(original).hexdigest() == study.sha256[name]:
                return original
    raise StudyUnavailable(
        f"{place} is not the file of commit {study.commit[:10]}: "
        f"its SHA-256 should be {study.sha256[name]}."
    )


def fetch_study(study: Study, source: Source) -> dict[Path, int]:
    """The logs written, each with its number of rows. Nothing is written unless all files check."""
    files = {name: source(study, name) for name in study.sha256}
    return {log_path(log): _write(log, files) for log in study.logs}


def _write(log: StudyLog, files: Files) -> int:
    deck, path = load_deck(log.deck), log_path(log)
    alike = {"deck": deck.id, "hand": HAND_SEPARATOR.join(log.hand), "language": log.language}
    names = {card.name.lower() for card in deck.cards}
    # A word that names a card gives its answer away.
    picks = [pick for pick in sorted(log.convert(files)) if names.isdisjoint(pick.word.split())]
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        write_rows(file, _COLUMNS, (alike | pick._asdict() for pick in picks), as_json=False)
    return len(picks)
