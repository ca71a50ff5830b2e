"""What we know of a study: where its files are, whom to credit, and how it becomes picks."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Files = Mapping[str, bytes]
"""A study's source files, by name."""


class StudyPick(NamedTuple):
    word: str
    pick: str
    weight: float = 1
    player: str = ""


@dataclass(frozen=True)
class StudyLog:
    name: str
    deck: str
    language: str
    hand: Sequence[str]
    """The cards that the study's options map to."""
    convert: Callable[[Files], list[StudyPick]]


@dataclass(frozen=True)
class Study:
    name: str
    authors: str
    licence: str
    repository: str
    commit: str
    folder: str
    sha256: Mapping[str, str]
    """Of each source file, by name."""
    logs: Sequence[StudyLog]
    caveat: str = ""

    @property
    def credit(self) -> str:
        names = ", ".join(log.name for log in self.logs)
        source = f"{names}: {self.authors}, {self.licence}, github.com/{self.repository}."
        return f"{source} {self.caveat}".strip()


def csv_rows(data: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
