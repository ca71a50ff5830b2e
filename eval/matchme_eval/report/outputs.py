"""Checks on the files that a command will write, made before a long run and not after it."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from matchme_eval.errors import BadSettings

_MANIFEST = ".matchme-eval"
"""Lists the files of a folder that are ours to replace."""
_BEGINS = {
    "report": rb'<!doctype html>\s*<html lang="en" data-report="matchme-eval">',
    "rows": rb'log,line,deck,|\{"log": ',
    "teammate": rb'\{\s*"format":\s*"matchme-community',
}


def check(outputs: Mapping[str, Path | None], inputs: Sequence[Path]) -> None:
    """A file is replaced only by a newer one of its own kind, so a slip cannot cost a log."""
    taken = {path.resolve() for path in inputs}
    for kind, path in outputs.items():
        if path is None:
            continue
        if (target := path.resolve()) in taken:
            raise BadSettings(f"{path} is named twice. Write the {kind} to a file of its own.")
        taken.add(target)
        if target.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise BadSettings(f"The {kind} cannot be a workbook. Give {path} another ending.")
        if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
            raise BadSettings(f"Cannot write {path}: its folder is missing or read-only.")
        if target.exists() and not _is_replaceable(target, kind):
            raise BadSettings(f"{path} exists and holds something else. Choose another name.")


def check_folder(folder: Path, patterns: Iterable[str]) -> None:
    """Refuses a folder in which a file of such a name is not from an earlier run."""
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise BadSettings(f"Cannot write to {folder}: {nearest} is not a folder, or is read-only.")
    ours = _manifest(folder)
    for path in (path for pattern in patterns for path in folder.glob(pattern)):
        if path.name not in ours:
            raise BadSettings(f"{path} exists and is not from matchme-eval. Choose another folder.")


def write_folder(folder: Path, files: Mapping[str, bytes], patterns: Sequence[str]) -> list[Path]:
    """A file that every run replaces goes if this one has none, lest it be taken for this run's."""
    check_folder(folder, patterns)
    folder.mkdir(parents=True, exist_ok=True)
    stale = (_manifest(folder) & {*patterns}) - files.keys()
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    (folder / _MANIFEST).write_text(
        "\n".join(sorted({*_manifest(folder), *files} - stale)), "utf-8"
    )
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return [folder / name for name in files]


def _manifest(folder: Path) -> set[str]:
    path = folder / _MANIFEST
    return set(path.read_text("utf-8").splitlines()) if path.is_file() else set()


def _is_replaceable(path: Path, kind: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(200)
    return not start or bool(re.match(_BEGINS[kind], start))
