"""Checks on the files that a command will write, made before a long run and not after it."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from matchme_eval.errors import BadSettings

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
        if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
            raise BadSettings(f"Cannot write {path}: its folder is missing or read-only.")
        if target.exists() and not _is_replaceable(target, kind):
            raise BadSettings(f"{path} exists and holds something else. Choose another name.")


def _is_replaceable(path: Path, kind: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(200)
    return not start or bool(re.match(_BEGINS[kind], start))
